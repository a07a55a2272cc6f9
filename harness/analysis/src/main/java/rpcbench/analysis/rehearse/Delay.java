package rpcbench.analysis.rehearse;

import java.util.Optional;
import rpcbench.model.CallTimeline;
import rpcbench.model.TrialRecord;
import rpcbench.model.rehearse.DelayEvent;

/** One try of a delay. */
public record Delay(TrialRecord trial, DelayEvent event) {
    static Optional<Delay> of(TrialRecord trial) {
        return trial.extras().get(DelayEvent.FIELD).map(event -> new Delay(trial, event));
    }

    public CallTimeline timeline() {
        return trial.extras().get(CallTimeline.FIELD).orElseThrow();
    }

    public double millis() {
        return event.setup().millis();
    }

    public boolean held() {
        return event.outcome() == DelayEvent.Outcome.HELD;
    }

    /** Whether the instance met the objective at the end. */
    public boolean recovered() {
        return event.recoverySeconds() != null;
    }

    boolean isFor(DelayEvent.Purpose purpose) {
        return event.setup().purpose() == purpose;
    }
}
