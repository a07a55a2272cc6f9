package rpcbench.load.record;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.model.calls.Replay;
import rpcbench.model.secrets.CredentialNames;
import rpcbench.model.service.Target;

/** Puts a variable in place of each value whose name says that it is a credential. */
final class CredentialVariables {
    private static final int MAX_KNOWN_NAMES = 10_000;
    private static final String NAME = "(?<name>[\\p{L}\\d_.%\\[\\]-]{1,100}+)";
    private static final Field HEADER = new Field("", "(?s)^" + NAME + "\\s*[:=]\\s*(?<value>.+)");
    private static final Field PARAMETER = new Field("=", "(?:^|[?&;])" + NAME + "=(?<value>[^&;\\s\"<]++)");
    private static final Field JSON_NUMBER = new Field("\"", "\"" + NAME + "\"\\s*:\\s*(?<value>\\d{4,}+)(?![.eE])");

    /** JSON, also within a JSON string; an XML element; a part of a multipart form; and a parameter. */
    private static final List<Field> IN_DATA = List.of(
            new Field("\"", "\"" + NAME + "\"\\s*:\\s*\"(?<value>(?:[^\"\\\\]++|\\\\.)++)\""),
            new Field(
                    "\\\"",
                    "\\\\\"" + NAME + "\\\\\"\\s*:\\s*\\\\\"(?<value>(?:[^\"\\\\]++|\\\\{3}\"|\\\\{2})++)\\\\\""),
            new Field("</", "<(?:\\w++:)?" + NAME + "(?:\\s[^<>]*+)?>(?<value>[^<]++)</"),
            new Field("name=\"", "name=\"" + NAME + "\"\\r\\n(?:[^\\r\\n]++\\r\\n)*+\\r\\n(?<value>[^\\r\\n]++)"),
            PARAMETER);

    private final Map<String, String> used = new ConcurrentSkipListMap<>();

    /** Most names are no credential's whatever their value is, and asking again for each call would be slow. */
    private final Map<String, Boolean> suspect = new HashMap<>();

    /** @param marker text that every match contains. Looking for it first is much quicker than the pattern */
    private record Field(String marker, Pattern pattern) {
        Field(String marker, String pattern) {
            this(marker, Pattern.compile(pattern));
        }
    }

    Map<String, String> used() {
        return used;
    }

    static boolean areIn(String data) {
        CredentialVariables variables = new CredentialVariables();
        variables.replaceInData(data);
        return !variables.used.isEmpty();
    }

    Target replaceIn(Target call) {
        return call.map((key, text) -> switch (key) {
            case HEADERS, ATTACHMENTS -> replace(replace(text, HEADER, false), PARAMETER, false);
            case PATH -> replace(text, PARAMETER, false);
            case DATA -> replaceInData(text);
            default -> text;
        });
    }

    private String replaceInData(String text) {
        String data = replace(text, JSON_NUMBER, true);
        for (Field field : IN_DATA) {
            data = replace(data, field, false);
        }
        return data;
    }

    private String replace(String text, Field field, boolean addsQuotes) {
        if (!text.contains(field.marker())) {
            return text;
        }
        StringBuilder replaced = new StringBuilder();
        int copied = 0;
        Matcher found = field.pattern().matcher(text);
        while (found.find()) {
            String name = found.group("name");
            if (isSuspect(name) && CredentialNames.isCredential(name, found.group("value"))) {
                String placeholder = "{{" + variable(name) + "}}";
                replaced.append(text, copied, found.start("value"))
                        .append(addsQuotes ? '"' + placeholder + '"' : placeholder);
                copied = found.end("value");
            }
        }
        return copied == 0 ? text : replaced.append(text, copied, text.length()).toString();
    }

    private boolean isSuspect(String name) {
        if (suspect.size() > MAX_KNOWN_NAMES) {
            suspect.clear();
        }
        return suspect.computeIfAbsent(name, unseen -> CredentialNames.isCredential(name, "any value"));
    }

    private String variable(String name) {
        String word = name.replaceAll("(?<=[a-z])(?=[A-Z])|[^A-Za-z\\d]+", "_").replaceAll("^_|_$", "");
        String variable = Replay.CREDENTIAL_PREFIX + (word.isEmpty() ? "password" : word.toLowerCase(Locale.ROOT));
        used.put(variable, Replay.environmentName(variable));
        return variable;
    }
}
