package rpcbench.analysis.findings;

import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;

/** Says when the generator ended a trial of a run before its time. A lone {@code load} says that in its summary. */
final class StoppedLoad {
    private StoppedLoad() {}

    static Stream<Finding> find(Evidence cell) {
        return cell.trials().stream()
                .flatMap(trial -> trial.drivers().stream())
                .flatMap(result -> result.stoppedBecause().stream())
                .limit(1)
                .map(reason -> FindingId.LOAD_STOPPED.found(
                        "the run was stopped, because " + reason,
                        "the figures cover only the load up to then; remove the cause before you resume the run"));
    }
}
