package rpcbench.core.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/** When to stop a load that harms its target, such as {@code errors>5%,p99>2s}. Any one term is enough. */
public record AbortRule(List<Term> terms) {
    public static final Syntax<AbortRule> SYNTAX = new Syntax<>("TERMS", AbortRule::parse, AbortRule::toString);

    private static final Pattern TERM = Pattern.compile("(p\\d{1,2}(?:\\.\\d{1,3})?|p999|max|errors?)\\s*>(=?)(.+)");
    private static final Syntax<Duration> LATENCY = Syntax.time(Duration.ofNanos(1000), Duration.ofMinutes(30));

    /**
     * A limit on the share of bad requests. {@code p99>2s} is met when over 1% of them take longer than 2 s.
     *
     * @param slowerThan the latency that makes a request bad; null if a failure does
     */
    public record Term(String text, @Nullable Duration slowerThan, double share, boolean inclusive) {
        public boolean isMet(long bad, long all) {
            double found = (double) bad / all;
            return bad > 0 && (inclusive ? found >= share : found > share);
        }
    }

    public static AbortRule parse(String typed) {
        return new AbortRule(Arrays.stream(typed.split(",(?!\\d)", -1))
                .map(AbortRule::parseTerm)
                .toList());
    }

    @Override
    public String toString() {
        return terms.stream().map(Term::text).collect(Collectors.joining(","));
    }

    private static Term parseTerm(String typed) {
        Matcher term = TERM.matcher(typed.strip().toLowerCase(Locale.ROOT));
        if (!term.matches() || term.group(1).matches("p[0.]+")) {
            throw new BadInputException(Words.quote(typed.strip())
                    + " is not a term such as errors>5%, p99>2s or max>10s; in a shell, put the terms in quotes");
        }
        String name = term.group(1);
        String text = term.group().replaceAll("\\s", "");
        boolean inclusive = !term.group(2).isEmpty();
        if (name.startsWith("error")) {
            double share = Units.parseShare(term.group(3));
            if (share >= 1 && !inclusive) {
                throw new BadInputException(Words.quote(text) + " can never be met");
            }
            return new Term(text, null, share, inclusive);
        }
        double percentile =
                name.equals("max") ? 100 : name.equals("p999") ? 99.9 : Double.parseDouble(name.substring(1));
        return new Term(text, LATENCY.parse(term.group(3)), Math.round((100 - percentile) * 1000) / 1e5, false);
    }
}
