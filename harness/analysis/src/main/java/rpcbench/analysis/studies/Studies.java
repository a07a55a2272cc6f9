package rpcbench.analysis.studies;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;

/** Every study of one cell. */
public record Studies(
        @Nullable TimeoutPrediction queueing,
        @Nullable SlowTail slowTail,
        @Nullable RestartRecovery recovery,
        @Nullable IdleConnectionCost idleConnections,
        @Nullable List<SoakTrend> trends) {
    public static Studies of(Evidence cell) {
        if (cell.trials().isEmpty() || cell.run().header().isImported()) {
            return new Studies(null, null, null, null, null);
        }
        List<SoakTrend> trends = SoakTrend.of(cell);
        return new Studies(
                TimeoutPrediction.of(cell),
                SlowTail.of(cell),
                RestartRecovery.of(cell),
                IdleConnectionCost.of(cell),
                trends.isEmpty() ? null : trends);
    }
}
