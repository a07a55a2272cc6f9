package rpcbench.core.settings;

import java.io.File;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/** How one type of value is read from what a user typed, and its one stored spelling. */
public final class Syntax<T> {
    private final String label;
    private final Function<String, T> parser;
    private final Function<T, String> formatter;
    private final UnaryOperator<String> speller;

    public Syntax(String label, Function<String, T> parser, Function<T, String> formatter) {
        this(label, parser, formatter, typed -> formatter.apply(parser.apply(typed)));
    }

    private Syntax(
            String label, Function<String, T> parser, Function<T, String> formatter, UnaryOperator<String> speller) {
        this.speller = speller;
        this.label = label;
        this.parser = parser;
        this.formatter = formatter;
    }

    public static Syntax<Integer> count(int min, int max) {
        return new Syntax<>(
                "N", typed -> (int) within(typed, Units.parseCount(typed), min, max, Units::count), String::valueOf);
    }

    public static Syntax<Integer> size(int min, int max) {
        return new Syntax<>(
                "SIZE",
                typed -> (int) within(typed, Units.parseSize(typed), min, max, Units::formatSize),
                (Integer bytes) -> Units.formatSize(bytes));
    }

    public static Syntax<Duration> time(Duration min, Duration max) {
        LongFunction<String> format = nanos -> Units.formatTime(Duration.ofNanos(nanos));
        return new Syntax<>(
                "TIME",
                typed -> Duration.ofNanos(
                        within(typed, Units.parseTime(typed).toNanos(), min.toNanos(), max.toNanos(), format)),
                Units::formatTime);
    }

    /** Requests a second, with or without {@code /s}. */
    public static Syntax<Double> rate(int max) {
        Function<String, Double> parser = typed -> {
            String number = typed.strip().replaceFirst("(?i)\\s*(/s|/sec|rps)$", "");
            double rate = number.matches("\\d{0,9}\\.\\d{1,2}") ? Double.parseDouble(number) : Units.parseCount(number);
            if (rate <= 0 || rate > max) {
                throw new BadInputException(
                        Words.quote(typed) + " is out of range; allowed: 0.01 to " + Units.count(max));
            }
            return rate;
        };
        return new Syntax<>(
                "RATE",
                parser,
                rate -> BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString());
    }

    public static Syntax<Double> share() {
        return new Syntax<>("PERCENT", Units::parseShare, Units::formatShare);
    }

    public static <E extends Enum<E>> Syntax<E> choice(Class<E> type) {
        String words = Arrays.stream(type.getEnumConstants()).map(Words::of).collect(Collectors.joining("|"));
        return new Syntax<>(words, typed -> Words.parse(type, typed), Words::of);
    }

    public static Syntax<Boolean> bool() {
        List<String> words = List.of("true", "false", "yes", "no", "on", "off");
        return new Syntax<>("true|false", typed -> words.indexOf(Words.choose(typed, words)) % 2 == 0, String::valueOf);
    }

    public static Syntax<String> text(String label) {
        return new Syntax<>(
                label,
                typed -> {
                    if (typed.isBlank()) {
                        throw new BadInputException("is empty");
                    }
                    return typed.strip();
                },
                Function.identity());
    }

    /** Stored as an absolute path, so that it means the same in another working folder. */
    static Syntax<String> path() {
        return new Syntax<>(
                "PATH", typed -> new File(text("PATH").parse(typed)).getAbsolutePath(), Function.identity());
    }

    /** Also takes one word that stands for no value. */
    public Syntax<Optional<T>> or(String word) {
        return new Syntax<>(
                label + "|" + word,
                typed -> Words.normalize(typed).equals(word) ? Optional.empty() : Optional.of(parse(typed)),
                value -> value.map(formatter).orElse(word));
    }

    /** Also takes one word that stands for a particular value. */
    public Syntax<T> or(String word, T meaning) {
        return new Syntax<>(
                label + "|" + word,
                typed -> Words.normalize(typed).equals(word) ? meaning : parse(typed),
                value -> value.equals(meaning) ? word : format(value));
    }

    /** Also takes one word that leaves the value to the run. It is stored as that word, and read as the value to start from. */
    Syntax<T> orChosenLater(String word, T start) {
        return new Syntax<>(
                label + "|" + word,
                or(word, start).parser,
                formatter,
                typed -> Words.normalize(typed).equals(word) ? word : canonical(typed));
    }

    /** For words that a library writes as one: {@code round-robin} then means {@code roundrobin}. */
    Syntax<T> ignoringHyphens() {
        return new Syntax<>(label, typed -> parse(Words.normalize(typed).replace("-", "")), formatter);
    }

    /** The placeholder for a value in help text. */
    public String label() {
        return label;
    }

    public T parse(String typed) {
        return parser.apply(typed);
    }

    /** The stored spelling of what a user typed. */
    String canonical(String typed) {
        return speller.apply(typed);
    }

    public String format(T value) {
        return formatter.apply(value);
    }

    private static long within(String typed, long value, long min, long max, LongFunction<String> format) {
        if (value < min || value > max) {
            throw new BadInputException("%s is out of range; allowed: %s to %s"
                    .formatted(Words.quote(typed), format.apply(min), format.apply(max)));
        }
        return value;
    }
}
