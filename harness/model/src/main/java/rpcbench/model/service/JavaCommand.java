package rpcbench.model.service;

import java.util.Optional;
import java.util.regex.Pattern;

/** Adds options to a shell command that starts a JVM by itself, and not through a script. */
public final class JavaCommand {
    /** The word that starts a JVM, with the variables that are set before it. */
    private static final Pattern JAVA =
            Pattern.compile("(?:^|&&|;)\\s*(?:(?:exec|\\w+=\\S*)\\s+)*(?:[^\\s;&]*/)?java['\"]?(?=\\s)");

    private JavaCommand() {}

    /** They go right after its last {@code java}. Empty if it has none. */
    public static Optional<String> withOptions(String command, String options) {
        return JAVA.matcher(command)
                .results()
                .reduce((earlier, later) -> later)
                .map(java -> new StringBuilder(command)
                        .insert(java.end(), " " + options)
                        .toString());
    }
}
