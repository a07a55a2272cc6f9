package rpcbench.analysis.rehearse;

import java.util.Optional;
import java.util.stream.IntStream;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.TrialRecord;
import rpcbench.model.rehearse.StopEvent;

/**
 * One stop of an instance, analysed.
 *
 * @param lost the calls that failed after the signal, without those that the service would have failed anyway
 * @param tooSlow whether the calls that ended after the signal broke an objective that had held until then
 */
public record Stop(TrialRecord trial, StopEvent event, CallTimeline timeline, long lost, boolean tooSlow) {
    static Optional<Stop> of(TrialRecord trial, ObjectiveCheck check, double rate) {
        return trial.extras().get(StopEvent.FIELD).map(event -> {
            CallTimeline timeline = trial.extras().get(CallTimeline.FIELD).orElseThrow();
            CallTally all = CallTally.sum(timeline.slices());
            CallTally after = timeline.afterSignal();
            CallTally before = new CallTally(
                    all.calls() - after.calls(),
                    all.ok() - after.ok(),
                    all.failed() - after.failed(),
                    IntStream.range(0, all.slow().size())
                            .mapToObj(bound -> all.slowerThan(bound) - after.slowerThan(bound))
                            .toList(),
                    0,
                    0);
            double window = rate * CallTimeline.secondsOf(StartHealth.windowSlices(rate));
            return new Stop(
                    trial,
                    event,
                    timeline,
                    ObjectiveCheck.excessFailures(after, before),
                    check.holds(before) && !check.holdsAmong(after, Math.max(window, (double) after.calls())));
        });
    }

    /** The calls that it had to finish. */
    public long underWay() {
        return timeline.afterSignal().calls();
    }

    public boolean passes() {
        return lost == 0 && !tooSlow;
    }
}
