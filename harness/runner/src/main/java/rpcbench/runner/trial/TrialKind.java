package rpcbench.runner.trial;

import java.util.List;
import rpcbench.model.Extras;
import rpcbench.runner.processes.RunningJvm;

/** What one kind of trial does beside sending load. An instance serves one trial, and is called in this order. */
public interface TrialKind {
    /** Load, and nothing else. */
    TrialKind STEADY = new TrialKind() {};

    /** Before the processes are prepared. */
    default void begin(TrialParticipants participants) {}

    /** The processes to sample, which must stay alive through the window. */
    default List<RunningJvm> watched(TrialParticipants participants) {
        return participants.running();
    }

    /** The drivers have opened their connections, and have sent nothing yet. */
    default void connected() {}

    /** Blocks until the last reply is in. */
    default void drive(MeasurementWindow window) {
        window.drive();
    }

    /** After the window and before the processes drain. It is also called after a failure. */
    default void end() {}

    /** Adds what this kind has measured, once the processes have drained. */
    default Extras addTo(Extras extras) {
        return extras;
    }
}
