package rpcbench.load.saved;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;

/** The lines of one result, as far as they are there. */
final class ToolOutput {
    private static final int MAX_LINE_CHARS = 4096;
    private static final Map<String, Double> MILLIS = Map.of("us", 1e-3, "ms", 1.0, "s", 1e3, "m", 6e4, "h", 3.6e6);

    private static final Pattern FAILURE_COUNT =
            Pattern.compile("(?i)\\W*(Socket errors|Non-2xx (or 3xx )?responses|Failed requests):.*[1-9]");

    private final String file;
    private final List<Integer> unreadFailures = new ArrayList<>();
    private final NavigableMap<OutputLine, Found> lines = new TreeMap<>();
    private boolean interrupted;

    private record Found(int number, MatchResult match) {}

    private ToolOutput(String file) {
        this.file = file;
    }

    /** A result ends where a line comes that could not follow its last one. */
    static List<ToolOutput> split(String file, String text) {
        List<ToolOutput> all = new ArrayList<>(List.of(new ToolOutput(file)));
        List<String> texts = text.replaceAll("\u001b\\[[\\d;?]*[a-zA-Z]", "")
                .replaceAll("[*`]|(?<!\\w)__|__(?!\\w)", "")
                .replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .lines()
                .toList();
        for (int index = 0; index < texts.size(); index++) {
            String each = texts.get(index).length() > MAX_LINE_CHARS ? "" : texts.get(index);
            ToolOutput last = all.get(all.size() - 1);
            last.interrupted |=
                    each.contains("^C") && last.has(OutputLine.AB_BANNER) && !last.has(OutputLine.AB_COMPLETE);
            boolean understood = false;
            for (OutputLine line : OutputLine.values()) {
                Matcher match = line.matcher(each);
                if (match.matches()) {
                    understood = true;
                    if (line.isWrkPercentile()
                            && last.has(OutputLine.WRK_UNCORRECTED)
                            && last.lines.lastKey() == OutputLine.WRK_UNCORRECTED) {
                        break;
                    }
                    if (!last.lines.isEmpty()
                            && (last.tool() != line.tool()
                                    || last.lines.lastKey().compareTo(line) >= 0)) {
                        all.add(new ToolOutput(file));
                    }
                    all.get(all.size() - 1).lines.put(line, new Found(index + 1, match.toMatchResult()));
                    break;
                }
            }
            if (!understood && FAILURE_COUNT.matcher(each).lookingAt()) {
                last.unreadFailures.add(index + 1);
            }
        }
        all.removeIf(output -> Set.of(OutputLine.WRK_COMMAND).containsAll(output.lines.keySet()));
        return all;
    }

    Choices.DriverKind tool() {
        return lines.firstKey().tool();
    }

    /** Its file and first line. */
    String source() {
        return file + ":" + lines.firstEntry().getValue().number();
    }

    /** The numbers of lines that seem to count failures, but are not in a form that can be read. */
    List<Integer> unreadFailures() {
        return unreadFailures;
    }

    boolean wasInterrupted() {
        return interrupted;
    }

    boolean has(OutputLine line) {
        return lines.containsKey(line);
    }

    Optional<String> text(OutputLine line, int group) {
        return Optional.ofNullable(lines.get(line)).map(found -> found.match().group(group));
    }

    /** Whole numbers have no decimals, so any mark in one is a thousands separator. */
    Optional<Long> count(OutputLine line, int group) {
        return text(line, group)
                .map(typed -> Long.parseLong(checked(line, typed, "\\d{1,15}|\\d{1,3}(\\D\\d{3}){1,4}")
                        .replaceAll("\\D", "")));
    }

    Optional<Double> figure(OutputLine line, int group) {
        return text(line, group).map(typed -> decimal(line, typed));
    }

    Optional<Double> millis(OutputLine line, int group) {
        return text(line, group)
                .map(typed -> decimal(line, typed.replaceFirst("\\h?\\p{L}+$", ""))
                        * requireNonNull(MILLIS.get(typed.replaceFirst(".*\\d\\h?", "")
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("[\u00b5\u03bc]", "u"))));
    }

    /** A figure with its unit's letter in the next group. */
    Optional<Double> bytes(OutputLine line, int group) {
        return figure(line, group)
                .map(figure -> figure
                        * Math.pow(
                                1024,
                                " KMGTP"
                                        .indexOf(text(line, group + 1)
                                                .orElseThrow()
                                                .toUpperCase(Locale.ROOT))));
    }

    /** Both tools print a decimal point. A comma is taken for one only where it cannot be a thousands separator. */
    private double decimal(OutputLine line, String typed) {
        if (typed.matches("(\\d{1,15}|\\d{1,3}([. ]\\d{3}){1,4}),\\d\\d?")) {
            return Double.parseDouble(typed.replaceAll("[. ]", "").replace(',', '.'));
        }
        return Double.parseDouble(checked(
                        line,
                        typed,
                        line == OutputLine.AB_SECONDS || line == OutputLine.AB_MEAN
                                ? "(\\d{1,15}|\\d{1,3}([^\\d.]\\d{3}){1,4}(?=\\.))(\\.\\d+)?"
                                : "(\\d{1,15}|\\d{1,3}([^\\d.]\\d{3}){1,4})(\\.\\d+)?")
                .replaceAll("[^\\d.]", ""));
    }

    private String checked(OutputLine line, String typed, String pattern) {
        if (!typed.matches(pattern)) {
            throw new BadInputException(
                    "%s:%d: %s is ambiguous or too large; write it as the tool does, with a point for decimals only"
                            .formatted(file, requireNonNull(lines.get(line)).number(), Words.quote(typed)));
        }
        return typed;
    }
}
