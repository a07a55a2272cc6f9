package rpcbench.analysis.tune;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.tune.Stage;

/** Compares the speed of a stage's two cells, from the windows that they have had so far. */
public sealed interface SpeedComparison permits ThroughputComparison, CapacityComparison {
    /** A gain counts only if its whole interval lies above this. */
    double LEAST_GAIN = 0.03;

    /** One trial to run. */
    record Window(int cell, CapacityGoal.Step step) {}

    /**
     * How the candidate did.
     *
     * @param interval of its figure over the reference's
     * @param reason empty if the outcome says it all
     */
    record Result(Outcome outcome, @Nullable Interval interval, String reason) {}

    /** Empty once it is over. */
    Optional<Window> next();

    /** Only once it is over, and only for a stage of two cells. */
    Result result();

    /** The side with what this stage has measured of it. */
    Stage.Side measured(Stage.Side side);

    /** The trials that the cell's figure comes from. */
    List<TrialRecord> counted(int cell);

    /** Trials in which the cell had all the load that it could take, so that its limit shows. */
    List<TrialRecord> saturated(int cell);
}
