package rpcbench.model.service;

import java.util.regex.Pattern;

/** How a variable is written in a request: its name between double braces. */
public final class Placeholders {
    /** The first group is the name, perhaps with spaces around it. */
    public static final Pattern PATTERN = Pattern.compile("\\{\\{([^{}\"\\r\\n]{1,200})}}");

    private Placeholders() {}

    static boolean areDeclaredBy(Target target) {
        return target.has(TargetKey.VARS) || target.has(TargetKey.CSV) || target.has(TargetKey.CAPTURE);
    }

    /** Whether a value is only a placeholder, perhaps after a word such as Bearer, and so holds no credential itself. */
    static boolean isOnlyPlaceholder(String value) {
        return value.matches("(?i)\\s*((bearer|basic|token)\\s+)?" + PATTERN.pattern() + "\\s*");
    }
}
