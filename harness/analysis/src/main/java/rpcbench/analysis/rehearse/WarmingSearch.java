package rpcbench.analysis.rehearse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds about how many warming calls cure a start. Starts vary, so an answer needs two good starts with no more calls, and no
 * bad one with as many.
 *
 * @param guess how many calls a cold instance had been sent when the objective held
 * @param tries the starts with warming calls, in order
 */
public record WarmingSearch(long guess, List<Start> tries) {
    private static final int FEWEST_CALLS = 10;
    private static final int MOST_TRIES = 7;

    /** A good answer is only made smaller in this time, and a first one is only looked for in the next. */
    private static final double REFINING_SECONDS = 70;

    private static final double SEARCHING_SECONDS = 200;

    /** The number of calls to try next. */
    Optional<Integer> next() {
        if (tries.isEmpty()) {
            return Optional.of(roundedUp(0.6 * guess));
        }
        double spent = tries.stream().mapToDouble(Start::seconds).sum();
        int mostThatFailed = mostThatFailed(StartHealth::passes);
        List<Integer> good = good(StartHealth::passes);
        if (good.isEmpty()) {
            return Optional.of(roundedUp(2.0 * mostThatFailed))
                    .filter(calls -> tries.size() < MOST_TRIES && spent < SEARCHING_SECONDS);
        }
        boolean canHalve = mostThatFailed == 0 && good.get(0) > FEWEST_CALLS && tries.size() < MOST_TRIES;
        if (canHalve && (good.size() == 1 || spent < REFINING_SECONDS)) {
            return Optional.of(roundedUp(good.get(0) / 2.0));
        }
        // With time left, a good start that was only seen once gets its own repeat.
        boolean repeats =
                good.size() == 1 || (spent < REFINING_SECONDS && !good.get(0).equals(good.get(1)));
        return Optional.of(good.get(0)).filter(calls -> repeats && tries.size() <= MOST_TRIES);
    }

    /** A start with the fewest calls after which no call failed and the objective held. */
    public Optional<Start> cure() {
        return fewest(StartHealth::passes);
    }

    /** The same, whether or not the objective held at once. */
    public Optional<Start> withoutFailures() {
        return fewest(health -> health.failed() == 0);
    }

    public int mostTried() {
        return tries.stream().mapToInt(start -> start.setup().warmCalls()).max().orElse(0);
    }

    private Optional<Start> fewest(Predicate<StartHealth> wanted) {
        return good(wanted).stream()
                .skip(1)
                .findFirst()
                .flatMap(calls -> tries.stream()
                        .filter(start -> start.setup().warmCalls() == calls)
                        .max(Comparator.comparingDouble(start -> start.event().warmingSeconds())));
    }

    /** The calls of each good start that had more than any bad one, fewest first. */
    private List<Integer> good(Predicate<StartHealth> wanted) {
        int mostThatFailed = mostThatFailed(wanted);
        return tries.stream()
                .map(start -> start.setup().warmCalls())
                .filter(calls -> calls > mostThatFailed)
                .sorted()
                .toList();
    }

    private int mostThatFailed(Predicate<StartHealth> wanted) {
        return tries.stream()
                .filter(start -> !wanted.test(start.health()))
                .mapToInt(start -> start.setup().warmCalls())
                .max()
                .orElse(0);
    }

    /** To two digits. */
    private static int roundedUp(double calls) {
        return Math.max(
                FEWEST_CALLS,
                BigDecimal.valueOf(calls)
                        .round(new MathContext(2, RoundingMode.UP))
                        .intValue());
    }
}
