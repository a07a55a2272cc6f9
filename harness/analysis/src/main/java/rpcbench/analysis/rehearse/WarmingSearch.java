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
 * bad one with as many. A start that only just passes is not good, since the next one may not pass.
 *
 * @param guess how many calls a cold instance had been sent when the objective held
 * @param boundMillis the latency that no call should pass
 * @param tries the starts with warming calls, in order
 */
public record WarmingSearch(long guess, double boundMillis, List<Start> tries) {
    private static final int FEWEST_CALLS = 10;
    private static final int MOST_TRIES = 7;

    /** A good answer is only made smaller in this time, and a first one is only looked for in the next. */
    private static final double REFINING_SECONDS = 70;

    private static final double SEARCHING_SECONDS = 200;

    /** The share of the bound by which the first calls of a good start may still be slower than its later ones. */
    private static final double MOST_COLD = 0.1;

    /** Fewer calls are only tried after a start whose first calls were hardly slower at all. */
    private static final double WARM = 0.01;

    /** The number of calls to try next. */
    Optional<Integer> next() {
        if (tries.isEmpty()) {
            return Optional.of(roundedUp(0.6 * guess));
        }
        double spent = tries.stream().mapToDouble(Start::seconds).sum();
        int mostThatFailed = mostThatFailed(this::isGood);
        List<Integer> good = good(this::isGood);
        if (good.isEmpty()) {
            return Optional.of(roundedUp(2.0 * mostThatFailed))
                    .filter(calls -> tries.size() < MOST_TRIES && spent < SEARCHING_SECONDS);
        }
        boolean canHalve = mostThatFailed == 0 && good.get(0) > FEWEST_CALLS && tries.size() < MOST_TRIES;
        boolean refines = spent < REFINING_SECONDS
                && tries.stream()
                        .filter(start -> start.setup().warmCalls() == good.get(0))
                        .allMatch(start -> start.coldMillis() <= WARM * boundMillis);
        if (canHalve && (good.size() == 1 || refines)) {
            return Optional.of(roundedUp(good.get(0) / 2.0));
        }
        // With time left, a good start that was only seen once gets its own repeat.
        boolean repeats = good.size() == 1 || (refines && !good.get(0).equals(good.get(1)));
        return Optional.of(good.get(0)).filter(calls -> repeats && tries.size() <= MOST_TRIES);
    }

    /** A start with enough calls, after which no call failed and the objective held. */
    public Optional<Start> cure() {
        return fewest(this::isGood).or(() -> most(start -> start.health().passes()));
    }

    /** The same, whether or not the objective held at once. */
    public Optional<Start> withoutFailures() {
        return most(start -> start.health().failed() == 0);
    }

    public int mostTried() {
        return tries.stream().mapToInt(start -> start.setup().warmCalls()).max().orElse(0);
    }

    /** Whether a start passed with room to spare. */
    public boolean isGood(Start start) {
        return start.health().passes() && start.coldMillis() <= MOST_COLD * boundMillis;
    }

    private Optional<Start> fewest(Predicate<Start> wanted) {
        return good(wanted).stream().skip(1).findFirst().flatMap(this::slowestWith);
    }

    /** Where no start was good, the most calls that were tried are the safest answer. */
    private Optional<Start> most(Predicate<Start> wanted) {
        return good(wanted).stream().skip(1).max(Integer::compare).flatMap(this::slowestWith);
    }

    private Optional<Start> slowestWith(int calls) {
        return tries.stream()
                .filter(start -> start.setup().warmCalls() == calls)
                .max(Comparator.comparingDouble(start -> start.event().warmingSeconds()));
    }

    /** The calls of each good start that had more than any bad one, fewest first. */
    private List<Integer> good(Predicate<Start> wanted) {
        int mostThatFailed = mostThatFailed(wanted);
        return tries.stream()
                .map(start -> start.setup().warmCalls())
                .filter(calls -> calls > mostThatFailed)
                .sorted()
                .toList();
    }

    private int mostThatFailed(Predicate<Start> wanted) {
        return tries.stream()
                .filter(start -> !wanted.test(start))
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
