package rpcbench.analysis.rehearse;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.Objective;
import rpcbench.model.TrialRecord;

/** Made-up calls, counted as the generator counts them against one bound. */
final class Timelines {
    static final double BOUND_MILLIS = 500;
    static final ObjectiveCheck CHECK = new ObjectiveCheck(Objective.parse("p99<500ms"));
    static final double RATE = 200;
    static final int CALLS_A_SLICE = 20;
    static final TrialRecord TRIAL = new TrialRecord(0, 1, 1, 1, 0, null, List.of(), List.of(), List.of(), List.of());

    private Timelines() {}

    static CallTally call(double millis) {
        return new CallTally(1, 1, 0, List.of(millis > BOUND_MILLIS ? 1L : 0L), millis, millis);
    }

    /** Slices at the usual rate, in each of which that many calls failed and that many were slow. */
    static List<CallTally> seconds(double seconds, long failed, long slow) {
        return Collections.nCopies(
                CallTimeline.slicesIn(seconds),
                new CallTally(CALLS_A_SLICE, CALLS_A_SLICE - failed, failed, List.of(slow), 0, 0));
    }

    static List<CallTally> then(List<CallTally> first, List<CallTally> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
