package rpcbench.analysis.rehearse;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.rehearse.DelayEvent;

/** Judges a load while one delay is tried, and after the delay has ended. */
public record DelayCheck(ObjectiveCheck check, DelayEvent.Setup setup, double rate, Duration timeout) {
    /** A queue that grows counts as breaking the objective if it would within this many times the length of the try. */
    private static final int LOOK_AHEAD = 8;

    /** So many bad calls, beyond those that the objective allows, are no pause of the machine. */
    private static final double CLEARLY_BAD_SHARE = 0.15;

    /** How long the delay lasts if the objective holds. */
    public double seconds() {
        double least = switch (setup.purpose()) {
            case SEARCH -> 4;
            case CONFIRM -> 15;
            case OVERLOAD -> 6;
        };
        return Math.max(ObjectiveCheck.secondsFor(200, rate, least, 2 * least), 2 * setup.millis() / 1e3);
    }

    /** Empty while that is not known yet. */
    public Optional<DelayEvent.Outcome> outcome(CallTimeline soFar) {
        int length = CallTimeline.slicesIn(seconds());
        List<CallTally> slices = soFar.between(0, length);
        CallTally all = CallTally.sum(slices);
        boolean clearlyBad = isClearlyBad(all, Math.max((double) all.calls(), rate * seconds()));
        if (clearlyBad
                && (setup.purpose() != DelayEvent.Purpose.OVERLOAD
                        || soFar.slices().size() >= length)) {
            return Optional.of(DelayEvent.Outcome.BROKE);
        } else if (soFar.settled() < length) {
            return Optional.empty();
        }
        double ahead = latencyAhead(slices) / check.tightestMillis().orElse((double) timeout.toMillis());
        return Optional.of(
                ahead > 3
                        ? DelayEvent.Outcome.BROKE
                        : ahead > 1 || !check.holds(all) ? DelayEvent.Outcome.MISSED : DelayEvent.Outcome.HELD);
    }

    /** The time from the slice in which the delay ended until the objective held again. Empty until it has stayed for a while. */
    public Optional<Double> recoverySeconds(CallTimeline soFar, int endOfDelay) {
        double least = setup.purpose() == DelayEvent.Purpose.OVERLOAD ? 5 : 1.5;
        int stay = CallTimeline.slicesIn(ObjectiveCheck.secondsFor(30, rate, least, 10));
        List<CallTally> after = soFar.between(endOfDelay, soFar.settled());
        int holdsFrom = check.holdsFrom(after, stay);
        return Optional.of(CallTimeline.secondsOf(holdsFrom)).filter(seconds -> after.size() - holdsFrom >= stay);
    }

    private boolean isClearlyBad(CallTally tally, double calls) {
        long spared = Math.round(CLEARLY_BAD_SHARE * calls);
        long sparedSlow = Math.max(0, spared - tally.failed());
        return !check.holdsAmong(
                new CallTally(
                        tally.calls(),
                        tally.ok(),
                        Math.max(0, tally.failed() - spared),
                        tally.slow().stream()
                                .map(slow -> Math.max(0, slow - sparedSlow))
                                .toList(),
                        0,
                        0),
                calls);
    }

    /** Where the mean latency is heading if it rose from each third of the try to the next; otherwise 0. */
    private static double latencyAhead(List<CallTally> slices) {
        double[] means = IntStream.range(0, 3)
                .mapToDouble(third -> CallTally.sum(
                                slices.subList(third * slices.size() / 3, (third + 1) * slices.size() / 3))
                        .meanMillis())
                .toArray();
        double rise = Math.min(means[1] - means[0], means[2] - means[1]);
        return rise > 0.1 * means[0] ? means[2] + 3 * LOOK_AHEAD * rise : 0;
    }
}
