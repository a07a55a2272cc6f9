package rpcbench.analysis.rehearse;

import java.util.Optional;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.TrialRecord;
import rpcbench.model.rehearse.StartEvent;

/** One start of an instance, analysed. */
public record Start(TrialRecord trial, StartEvent event, CallTimeline timeline, StartHealth health) {
    static Optional<Start> of(TrialRecord trial, ObjectiveCheck check) {
        return trial.extras().get(StartEvent.FIELD).map(event -> {
            CallTimeline timeline = trial.extras().get(CallTimeline.FIELD).orElseThrow();
            return new Start(
                    trial,
                    event,
                    timeline,
                    StartHealth.of(check, timeline.slices(), event.setup().rate(), event.rampSeconds()));
        });
    }

    public StartEvent.Setup setup() {
        return event.setup();
    }

    /** From its first call until the objective held, or until the load ended if it never did. */
    public double unhealthySeconds() {
        return CallTimeline.secondsOf(
                health.stays() ? health.holdsFrom() : timeline.slices().size());
    }

    /** From when its command was run. Empty if the objective never held. */
    public Optional<Double> healthySeconds() {
        return Optional.of(event.firstCallSeconds() + unhealthySeconds()).filter(seconds -> health.stays());
    }

    /** How many calls were due before the objective held. */
    long callsUntilHealthy() {
        return CallTally.sum(timeline.between(0, CallTimeline.slicesIn(unhealthySeconds())))
                .calls();
    }

    /** How much slower its first second of calls was than twice its last seconds, on average. It is 0 for an instance that was warm. */
    double coldMillis() {
        int end = timeline.slices().size();
        CallTally first = CallTally.sum(timeline.between(0, CallTimeline.SLICES_A_SECOND));
        CallTally last = CallTally.sum(timeline.between(end - StartHealth.windowSlices(setup().rate()), end));
        return Math.max(0, first.meanMillis() - 2 * last.meanMillis());
    }

    /** What it took of the run's time. */
    double seconds() {
        return event.firstCallSeconds()
                + CallTimeline.secondsOf(timeline.slices().size());
    }
}
