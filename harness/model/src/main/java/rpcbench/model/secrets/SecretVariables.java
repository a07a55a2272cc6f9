package rpcbench.model.secrets;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;

/**
 * Puts the name of an environment variable in each secret's place, so that a stored plan or a printed command can run
 * again, and fills such names in. Thread-safe.
 */
public final class SecretVariables {
    /** The prefix sets these apart from the variables that a user's own command reads. */
    public static final Pattern REFERENCE = Pattern.compile("\\$\\{(RPCBENCH_\\w+)}");

    private static final Pattern ASSIGNMENT = Pattern.compile("([\\w.-]+)=");
    private static final Pattern SHELL_VARIABLE = Pattern.compile("\\$\\{?(\\w+)");

    private final Scrubber scrubber;
    private final Map<String, String> environment;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> storedByTyped = new HashMap<>();
    private final Set<String> storedCommands = new HashSet<>();

    SecretVariables(Scrubber scrubber, Map<String, String> environment) {
        this.scrubber = scrubber;
        this.environment = environment;
    }

    /** What stands for the value. Two values of one name get two variables, the second with _2 at its end. */
    public synchronized String reference(String name, String typed) {
        if (typed.isBlank() || REFERENCE.matcher(typed.strip()).matches()) {
            return typed;
        }
        String value = fill(typed);
        String words = name.replaceFirst("^-D", "")
                .replaceAll("(?<=[a-z])(?=[A-Z])|[^A-Za-z\\d]+", "_")
                .replaceAll("^_|_$", "")
                .toUpperCase(Locale.ROOT);
        String stem = "RPCBENCH_" + (words.isEmpty() ? "SECRET" : words);
        String variable = stem;
        for (int n = 2;
                !values.getOrDefault(variable, environment.getOrDefault(variable, value))
                        .equals(value);
                n++) {
            variable = stem + "_" + n;
        }
        values.put(variable, value);
        scrubber.learn(name, value);
        return "${" + variable + "}";
    }

    /** For text that no shell reads. */
    public String conceal(String text) {
        scrubber.learnNamed(text);
        return Span.replace(text, scrubber.credentialsIn(text), span -> reference(span.name(), span.in(text)));
    }

    /** For a shell command, which means the same as before once the variables are set. */
    public synchronized String concealCommand(String typed) {
        List<ShellWord> words = ShellWord.split(typed);
        // A first pass learns and names them in order. A value may also stand unnamed in an earlier word.
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).text();
            for (Span span : credentialsIn(words, i)) {
                scrubber.learnCredential(span.name(), span.in(word));
                reference(span.name(), span.in(word));
            }
        }
        StringBuilder command = new StringBuilder(typed);
        for (int i = words.size() - 1; i >= 0; i--) {
            ShellWord word = words.get(i);
            List<Span> spans = credentialsIn(words, i);
            for (int j = spans.size() - 1; j >= 0; j--) {
                Span span = spans.get(j);
                word.replace(command, span, reference(span.name(), span.in(word.text())));
            }
        }
        storedCommands.add(command.toString());
        return remember(typed, command.toString());
    }

    /** Returns the stored form, which {@link #concealArgument} will then use too. */
    public synchronized String remember(String typed, String stored) {
        if (!typed.equals(stored)) {
            storedByTyped.put(typed, stored);
        }
        return stored;
    }

    /** For one argument of rpcbench's own command line. */
    public synchronized String concealArgument(String typed) {
        String word = storedByTyped.getOrDefault(typed, typed);
        if (isCommand(word)) {
            return word;
        }
        for (Map.Entry<String, String> known : storedByTyped.entrySet()) {
            word = word.replaceAll(
                    "(?<=[=,])" + Pattern.quote(known.getKey()) + "(?=,|$)",
                    Matcher.quoteReplacement(known.getValue()));
        }
        return conceal(word);
    }

    /** Whether it is a service's command, whose own shell fills its variables in. */
    public synchronized boolean isCommand(String concealed) {
        return storedCommands.contains(concealed);
    }

    /** Refuses a variable that is not set. */
    public String fill(String text) {
        Map<String, String> named = valuesIn(text);
        return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(named.get(found.group(1))));
    }

    /** The value of each variable that the text names. Refuses all those that are not set, together. */
    public synchronized Map<String, String> valuesIn(String text) {
        Map<String, String> named = new LinkedHashMap<>();
        REFERENCE
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .forEach(name -> named.put(name, values.getOrDefault(name, environment.getOrDefault(name, ""))));
        BadInputException.throwIfAny(named.keySet().stream()
                .filter(name -> "".equals(named.get(name)))
                .map(name -> "the environment variable " + name
                        + " is not set; a run stores no credential, so export it with the value that it stands for")
                .toList());
        named.forEach(scrubber::learn);
        return named;
    }

    /** In one word, which may be the value of the flag before it, or may hold flags of its own, as JAVA_OPTS does. */
    private List<Span> credentialsIn(List<ShellWord> words, int index) {
        ShellWord word = words.get(index);
        String text = word.text();
        String before = index == 0 ? "" : words.get(index - 1).text();
        List<Span> found = new ArrayList<>();
        Matcher assignment = ASSIGNMENT.matcher(text);
        if (before.matches("-[\\w.-]+") && !text.startsWith("-") && CredentialNames.isCredential(before, text)) {
            found.add(new Span(before, 0, text.length()));
        } else if (assignment.lookingAt()
                && CredentialNames.isCredential(assignment.group(1), text.substring(assignment.end()))) {
            found.add(new Span(assignment.group(1), assignment.end(), text.length()));
        } else if (before.matches("-u|--user") && text.matches("(?s)(?!\\d+:)[\\w.@-]+:.+")) {
            found.add(new Span("password", text.indexOf(':') + 1, text.length()));
        }
        found.forEach(span -> learnVariable(span.name(), span.in(text)));
        found.addAll(scrubber.credentialsIn(text));
        return Span.merged(found.stream()
                .map(span -> new Span(span.name(), span.start(), word.endOfLiteral(span.start(), span.end())))
                .filter(span -> span.end() > span.start())
                .toList());
    }

    /** A service that was given a variable as its password may log the value. */
    private void learnVariable(String name, String value) {
        Matcher variable = SHELL_VARIABLE.matcher(value);
        if (variable.lookingAt()) {
            scrubber.learnCredential(name, environment.getOrDefault(variable.group(1), ""));
        }
    }
}
