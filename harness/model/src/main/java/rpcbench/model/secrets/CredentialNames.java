package rpcbench.model.secrets;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Decides from its name whether a value is a credential. */
public final class CredentialNames {
    /** Splits at punctuation, at digits and where camel case starts a word. */
    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");

    /** Counts anywhere in a name. The last choice is "password" in Chinese. */
    private static final Pattern CREDENTIAL = Pattern.compile(
            ".*(passwords?|passwd|passphrase|passcode|secrets?|token|credentials?|(api|access|secret|private|app)key|\u5bc6\u7801)");

    /** Counts only as the last word. */
    private static final Pattern CREDENTIAL_IF_LAST = Pattern.compile(
            "(db|store|key|require|user|admin|root)?pass|.*pwd|pw|pin|otp|jwt|(master)?auth|authorization|cookie|signature"
                    + "|j?sessionid|salt");

    /** A first word that makes the name a switch or a limit, as in --no-password. */
    private static final Pattern SWITCH =
            Pattern.compile("no|use|ask|skip|enable|disable|require|allow|show|prompt|with|without|max|min|num");

    /** A last word that says something about a credential, as in --password-file. */
    private static final Pattern ABOUT = Pattern.compile(
            "files?|path|dir|folder|location|url|uri|endpoint|host|port|name|type|header|param|prefix|env|var|stdin"
                    + "|enabled|required|mode|policy|format|encoder|encoding|algorithm|class|provider|store|issuer"
                    + "|audience|bucket|count|size|length|limit|rate|ttl|timeout|expiry|expiration|validity|interval");

    /** A word before "key" that makes it a key of a map or a table. */
    private static final Pattern LOOKUP = Pattern.compile(
            "cache|partition|routing|sort|primary|foreign|hash|shard|sharding|row|group|idempotency|public|message"
                    + "|lookup|map|order|search|query|redis|hot|unique|object|item|product|biz|business");

    private static final Pattern FIGURE = Pattern.compile("[\\d.,:+-]+(e[+-]?\\d+)?\\s?[a-z%]{0,2}");

    /** A switch's value, a path or JSON pointer, or the definition of a variable. */
    private static final Pattern HOLDS_NO_SECRET = Pattern.compile("(?i:true|false|null|none|uuid|now)?|\\*+"
            + "|(\\.{0,2}|~)(/([A-Za-z_.-]++\\d?|\\d++))++|env:\\w+|sequence(:\\d*)?|(random|zipf):[\\d.+-]+");

    private CredentialNames() {}

    /** The name may be a flag, a property, a variable, a header or a field. */
    public static boolean isCredential(String name, String value) {
        if (name.matches("(OLD)?PWD") && value.startsWith("/")) {
            return false;
        }
        List<String> words = words(name);
        if (words.isEmpty() || SWITCH.matcher(words.get(0)).matches()) {
            return false;
        }
        String last = words.get(words.size() - 1);
        boolean named = CREDENTIAL.matcher(last).matches()
                || CREDENTIAL_IF_LAST.matcher(last).matches()
                || (last.equals("key")
                        && words.size() > 1
                        && !LOOKUP.matcher(words.get(words.size() - 2)).matches())
                || (words.stream().anyMatch(CREDENTIAL.asMatchPredicate())
                        && !ABOUT.matcher(last).matches()
                        && !isFigure(value));
        return named && !HOLDS_NO_SECRET.matcher(value.strip()).matches();
    }

    /** A number, perhaps with a unit, or a numeric address. */
    static boolean isFigure(String value) {
        return FIGURE.matcher(value).matches();
    }

    private static List<String> words(String name) {
        return BETWEEN_WORDS
                .splitAsStream(name.startsWith("-D") ? name.substring(2) : name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }
}
