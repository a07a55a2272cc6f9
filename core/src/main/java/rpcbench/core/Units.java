package rpcbench.core;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sizes, times and counts as people type them, and the one spelling that each is stored in. */
public final class Units {
    /** The longest time that any setting takes. */
    public static final Duration MAX_TIME = Duration.ofDays(7);

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*(\\p{L}*)");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([,_ \\u00a0\\u202f]\\d{3})+(?!\\d)");
    private static final long KIB = 1024;
    private static final Map<String, Long> BYTES =
            units(Map.of(" b byte bytes", 1L, "k kb kib", KIB, "m mb mib", KIB * KIB, "g gb gib", KIB * KIB * KIB));
    private static final Map<String, Long> NANOS = units(Map.of(
            "ns", 1L,
            "us \u00b5s \u03bcs micros microsecond microseconds", 1_000L,
            "ms msec msecs millis millisecond milliseconds", 1_000_000L,
            "s sec secs second seconds", 1_000_000_000L,
            "m min mins minute minutes", 60_000_000_000L,
            "h hr hrs hour hours", 3_600_000_000_000L));

    private Units() {}

    public static long parseSize(String typed) {
        return amount(typed, BYTES, "a size, such as 512b, 100k or 1m");
    }

    public static Duration parseTime(String typed) {
        if (typed.strip().equals("0")) {
            return Duration.ZERO;
        }
        Duration time = Duration.ofNanos(amount(typed, NANOS, "a time with its unit, such as 300ms, 5s or 2m"));
        if (time.compareTo(MAX_TIME) > 0) {
            throw new BadInputException(Words.quote(typed) + " is past the limit of " + formatTime(MAX_TIME));
        }
        return time;
    }

    /** Takes no {@code k}: it would mean 1,000 to some users and 1,024 to others. */
    public static long parseCount(String typed) {
        return amount(typed, Map.of("", 1L), "a whole number, such as 10000");
    }

    /** A percentage, as a share from 0 to 1. Without its sign, 0.1 could mean either. */
    public static double parseShare(String typed) {
        Matcher percent =
                Pattern.compile("(\\d{1,3}(?:\\.\\d{1,6})?|\\.\\d{1,6})\\h*%").matcher(typed.strip());
        if (!percent.matches() || Double.parseDouble(percent.group(1)) > 100) {
            throw new BadInputException(Words.quote(typed) + " is not a percentage from 0% to 100%, such as 0.1%");
        }
        return new BigDecimal(percent.group(1)).movePointLeft(2).doubleValue();
    }

    public static String formatShare(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }

    public static String formatSize(long bytes) {
        if (bytes > 0 && bytes % (KIB * KIB) == 0) {
            return bytes / (KIB * KIB) + "m";
        }
        return bytes > 0 && bytes % KIB == 0 ? bytes / KIB + "k" : bytes + "b";
    }

    public static String formatTime(Duration time) {
        long nanos = time.toNanos();
        String unit = Stream.of("s", "ms", "us")
                .filter(each -> nanos % requireNonNull(NANOS.get(each)) == 0)
                .findFirst()
                .orElse("ns");
        return nanos / requireNonNull(NANOS.get(unit)) + unit;
    }

    public static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    /** A figure for people: grouped, with at least three significant digits. */
    public static String figure(double value) {
        double size = Math.abs(value);
        if (size < 0.0005) {
            return "0";
        } else if (size >= 99.95) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        return String.format(Locale.ROOT, size >= 9.995 ? "%.1f" : size >= 0.9995 ? "%.2f" : "%.3f", value);
    }

    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Such as "1 cell" or "2 cells". */
    public static String plural(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    private static long amount(String typed, Map<String, Long> units, String expected) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        Matcher grouped = GROUPED.matcher(text);
        if (grouped.lookingAt()) {
            text = grouped.group().replaceAll("\\D", "") + text.substring(grouped.end());
        }
        Matcher amount = AMOUNT.matcher(text);
        Long unit = amount.matches() ? units.get(amount.group(2)) : null;
        if (unit == null) {
            throw new BadInputException(Words.quote(typed) + " is not " + expected);
        }
        if (units.size() == 1 && amount.group(1).matches("\\d+\\.\\d{3}")) {
            throw new BadInputException(
                    Words.quote(typed) + " is ambiguous: the point may mark thousands or decimals; write digits only");
        }
        try {
            return new BigDecimal(amount.group(1))
                    .multiply(BigDecimal.valueOf(unit))
                    .longValueExact();
        } catch (ArithmeticException tooLargeOrFractional) {
            throw new BadInputException(Words.quote(typed) + " is too large or too fine for " + expected);
        }
    }

    private static Map<String, Long> units(Map<String, Long> spellings) {
        Map<String, Long> units = new HashMap<>();
        spellings.forEach(
                (names, unit) -> Pattern.compile(" ").splitAsStream(names).forEach(name -> units.put(name, unit)));
        return Map.copyOf(units);
    }
}
