package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.capacity.CapacityGoal.Phase;

/**
 * The long windows that turn the best rate of a search into its result. That rate was picked because it passed, so it is likely
 * to have been lucky: the first window is somewhat below it. A window is long enough to meet again any stall that was seen.
 *
 * @param best the step that ended the bisection
 * @param steps those in which stalls count
 */
record Hold(CapacitySearch search, StepResult best, List<StepResult> steps) {
    /** Stalls make no window longer than this. */
    private static final Duration LONGEST = Duration.ofMinutes(5);

    /** Nor longer than this many times what was asked for, so that a short search stays short. */
    private static final int MOST_LENGTHENING = 30;

    private static final double FIRST_SHARE = 0.92;

    /** Each window that fails is followed by one at this share of its rate. */
    private static final List<Double> STEP_DOWN_SHARES = List.of(0.9, 0.85, 0.75, 0.5, 0.25);

    /** A slightly lower rate cures no stall, so after one the search skips this many of those shares. */
    private static final int SMALL_STEPS = 3;

    /** Stalls at rates up to this many times a rate count against it. Far above it, the load may be their cause. */
    private static final double NEARBY = 1.25;

    /** At a lower rate than this, a short stall delays too few requests to be recognised. */
    private static final double SHOWS_STALLS = 50;

    /** A rate that holds is searched above while the lowest that failed is over this many times as high. */
    private static final double WIDE = 1.6;

    /** Empty once there is a result, or no rate is left to try. */
    Optional<CapacityGoal.Step> next() {
        List<StepResult> windows = windows();
        if (windows.isEmpty()) {
            return Optional.of(step(FIRST_SHARE * best.rate(), 0));
        }
        StepResult last = windows.get(windows.size() - 1);
        boolean isFirstAtItsRate =
                windows.stream().filter(each -> each.rate() == last.rate()).count() == 1;
        Optional<StepResult> held = held();
        if (held.isPresent()) {
            return between(held.get().rate());
        } else if (last.isMet()) {
            return Optional.of(step(last.rate(), Units.seconds(LONGEST)))
                    .filter(longer -> isFirstAtItsRate && stallsRuleOut(last.rate()));
        } else if (isFirstAtItsRate
                && last.stalls().size() == 1
                && !Stalls.in(steps).recur()) {
            return Optional.of(step(last.rate(), 0));
        }
        long rates = windows.stream().map(StepResult::rate).distinct().count();
        return STEP_DOWN_SHARES.stream()
                .skip(rates - 1 + (stallsRuleOut(last.rate()) ? SMALL_STEPS : 0))
                .findFirst()
                .map(share -> step(lowered(last, share), 0))
                .filter(step -> requireNonNull(step.rate()) < last.rate());
    }

    /** After a large step down, a rate between the one that held and the lowest that did not. */
    private Optional<CapacityGoal.Step> between(double held) {
        return Stream.concat(
                        windows().stream(), search.in(Phase.CONFIRM).stream().filter(step -> !step.isMet()))
                .map(StepResult::rate)
                .filter(rate -> rate > held)
                .min(Double::compare)
                .filter(failed -> failed > WIDE * held)
                .map(failed -> step(Math.sqrt(held * failed), 0))
                .filter(step -> requireNonNull(step.rate()) > held);
    }

    /** The window at the highest rate that met the objective, unless the stalls that it missed rule its rate out. */
    Optional<StepResult> held() {
        return windows().stream()
                .collect(Collectors.toMap(StepResult::rate, window -> window, (earlier, later) -> later))
                .values()
                .stream()
                .filter(window ->
                        window.isMet() && verdict(window.rate()).outcome().passes())
                .max(Comparator.comparingDouble(StepResult::rate));
    }

    /** Whether the stalls ruled out the last rate that was tried. */
    boolean endedByStalls() {
        List<StepResult> windows = windows();
        return !windows.isEmpty()
                && stallsRuleOut(windows.get(windows.size() - 1).rate());
    }

    private boolean stallsRuleOut(double rate) {
        return verdict(rate).has(Doubt.Kind.STALL);
    }

    /** Of a window that met the objective at this rate. */
    private Verdict verdict(double rate) {
        double highest = Math.max(NEARBY * rate, SHOWS_STALLS);
        Stalls nearby =
                Stalls.in(steps.stream().filter(step -> step.rate() <= highest).toList());
        return Verdict.of(
                Verdict.Outcome.GOOD_ENOUGH,
                nearby.ruleOut(search.goal().objective(), search.cell().driverTimeout())
                        ? List.of(new Doubt(Doubt.Kind.STALL, Doubt.Bias.FOR_CANDIDATE, nearby.describe()))
                        : List.of());
    }

    /** A service that fell behind carries no more than it answered. One whose calls time out answers less than it could. */
    private static double lowered(StepResult failed, double share) {
        double answered = failed.overloaded() ? FIRST_SHARE * failed.throughput() / failed.rate() : 1;
        double lowest = STEP_DOWN_SHARES.get(STEP_DOWN_SHARES.size() - 1);
        return failed.rate() * Math.max(lowest, Math.min(share, answered));
    }

    private CapacityGoal.Step step(double rate, double leastSeconds) {
        double asked = Units.seconds(requireNonNull(search.goal().hold()));
        double forStalls = Math.min(
                Math.min(Units.seconds(LONGEST), MOST_LENGTHENING * asked),
                Math.max(leastSeconds, Stalls.in(steps).secondsToMeetAgain()));
        double usual = Math.max(asked, Units.seconds(best.step().window()));
        return new CapacityGoal.Step(
                Phase.HOLD,
                CapacitySearch.rounded(rate),
                best.step().connections(),
                best.step().leadIn(),
                Duration.ofSeconds((long) Math.ceil(Math.max(usual, forStalls))));
    }

    private List<StepResult> windows() {
        return search.in(Phase.HOLD);
    }
}
