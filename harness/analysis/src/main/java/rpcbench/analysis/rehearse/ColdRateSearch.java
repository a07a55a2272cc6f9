package rpcbench.analysis.rehearse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds about what rate a cold instance can take.
 *
 * @param rate the one that it cannot
 * @param tries the starts at lower rates, in order
 */
public record ColdRateSearch(double rate, List<Start> tries) {
    private static final int MOST_STEPS_DOWN = 3;
    private static final double REFINING_SECONDS = 45;

    /** The search ends when the rate that failed is within this factor of the one that held. */
    private static final double CLOSE = 1.5;

    /** Below this, a start gets too few calls to judge it by. */
    private static final double LOWEST_RATE = 2;

    Optional<Double> next() {
        double lowestBad = lowestBad(StartHealth::passes);
        Optional<Double> best = cure();
        if (best.isEmpty()) {
            return Optional.of(rounded(lowestBad / (tries.isEmpty() ? 2 : 4)))
                    .filter(lower -> tries.size() < MOST_STEPS_DOWN && lower >= LOWEST_RATE);
        }
        return best.filter(good -> lowestBad > CLOSE * good
                        && tries.stream().mapToDouble(Start::seconds).sum() < REFINING_SECONDS)
                .map(good -> rounded(Math.sqrt(good * lowestBad)));
    }

    /** The highest rate at which no call failed and the objective held. */
    public Optional<Double> cure() {
        return highest(StartHealth::passes);
    }

    /** The same, whether or not the objective held at once. */
    public Optional<Double> withoutFailures() {
        return highest(health -> health.failed() == 0);
    }

    public double lowestTried() {
        return lowestBad(health -> false);
    }

    private Optional<Double> highest(Predicate<StartHealth> wanted) {
        double lowestBad = lowestBad(wanted);
        return tries.stream()
                .map(start -> start.setup().rate())
                .filter(tried -> tried < lowestBad)
                .max(Double::compare);
    }

    private double lowestBad(Predicate<StartHealth> wanted) {
        return tries.stream()
                .filter(start -> !wanted.test(start.health()))
                .mapToDouble(start -> start.setup().rate())
                .min()
                .orElse(rate);
    }

    private static double rounded(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(2, RoundingMode.DOWN))
                .doubleValue();
    }
}
