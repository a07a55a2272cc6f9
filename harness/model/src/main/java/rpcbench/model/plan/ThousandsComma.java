package rpcbench.model.plan;

import java.util.Optional;
import java.util.regex.Pattern;

/** In a list of values a comma is a separator, but in {@code 1,500} the user may have meant one number. */
final class ThousandsComma {
    private static final Pattern PAIR = Pattern.compile("(?<![\\d.])(\\d{1,3}),([1-9]\\d\\d)(?!\\d)");

    /** Neighbours in a real list, such as 64,256, are usually closer together than this. */
    private static final int SUSPICIOUS_STEP = 10;

    private ThousandsComma() {}

    static Optional<String> warning(String key, String typed) {
        return PAIR.matcher(typed)
                .results()
                .filter(pair -> Integer.parseInt(pair.group(2)) >= SUSPICIOUS_STEP * Integer.parseInt(pair.group(1)))
                .findFirst()
                .map(pair ->
                        "%1$s %2$s,%3$s is read as two values, %2$s and %3$s; for one value write %2$s%3$s, or for two put a space after the comma"
                                .formatted(key, pair.group(1), pair.group(2)));
    }
}
