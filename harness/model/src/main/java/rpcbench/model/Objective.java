package rpcbench.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Syntax;

/** What a service must achieve, such as {@code p99<20ms,errors<0.1%}. */
public record Objective(List<Term> terms) {
    public static final Syntax<Objective> SYNTAX = new Syntax<>("OBJECTIVE", Objective::parse, Objective::toString);

    private static final Pattern TERM =
            Pattern.compile("(p\\d{1,2}(?:\\.\\d{1,3})?|p999|max|errors?|throughput)\\s*([<>]=?)(.+)");

    /** What a term bounds. */
    public enum Subject {
        LATENCY,
        ERRORS,
        THROUGHPUT
    }

    /**
     * One condition.
     *
     * @param percentile of a latency; 100 is the maximum
     * @param bound milliseconds, a share of the requests, or requests a second
     */
    public record Term(String text, Subject subject, double percentile, double bound, boolean inclusive) {
        public boolean allows(double value) {
            return value == bound ? inclusive : value < bound != (subject == Subject.THROUGHPUT);
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Objective parse(String typed) {
        return new Objective(
                Arrays.stream(typed.split(",(?!\\d)", -1)).map(Objective::term).toList());
    }

    @JsonValue
    @Override
    public String toString() {
        return terms.stream().map(Term::text).collect(Collectors.joining(","));
    }

    private static Term term(String typed) {
        Matcher term = TERM.matcher(typed.strip().toLowerCase(Locale.ROOT));
        if (!term.matches()
                || term.group(2).startsWith(">") != term.group(1).equals("throughput")
                || term.group(1).matches("p[0.]+")) {
            throw new BadInputException(
                    Words.quote(typed) + " is not a term such as p99<20ms, max<1s, errors<0.1% or throughput>500");
        }
        String name = term.group(1);
        String text = term.group().replaceAll("\\s", "");
        boolean inclusive = term.group(2).endsWith("=");
        if (name.startsWith("error")) {
            double share = Units.parseShare(term.group(3));
            return new Term(text, Subject.ERRORS, 0, share, inclusive || share == 0);
        } else if (name.equals("throughput")) {
            return new Term(
                    text, Subject.THROUGHPUT, 0, Syntax.rate(Integer.MAX_VALUE).parse(term.group(3)), inclusive);
        }
        double percentile =
                name.equals("max") ? 100 : name.equals("p999") ? 99.9 : Double.parseDouble(name.substring(1));
        return new Term(
                text,
                Subject.LATENCY,
                percentile,
                Syntax.time(Duration.ofNanos(1000), Duration.ofMinutes(30))
                                .parse(term.group(3))
                                .toNanos()
                        / 1e6,
                inclusive);
    }

    public Optional<Term> firstLatency() {
        return terms.stream().filter(term -> term.subject() == Subject.LATENCY).findFirst();
    }
}
