package rpcbench.analysis.studies;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;

/** Every study of one cell. */
public record Studies(
        @Nullable Prediction queueing,
        @Nullable SlowTail slowTail,
        @Nullable Recovery recovery,
        @Nullable Holding idleConnections,
        @Nullable List<Trend> trends) {
    public static Studies of(Evidence cell) {
        if (cell.trials().isEmpty() || cell.run().header().isImported()) {
            return new Studies(null, null, null, null, null);
        }
        List<Trend> trends = Trend.of(cell);
        return new Studies(
                Prediction.of(cell),
                SlowTail.of(cell),
                Recovery.of(cell),
                Holding.of(cell),
                trends.isEmpty() ? null : trends);
    }
}
