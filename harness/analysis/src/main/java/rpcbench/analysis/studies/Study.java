package rpcbench.analysis.studies;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rpcbench.analysis.evidence.Evidence;

/**
 * One analysis that only some cells are fit for. To add a study, write the record of its result and list it here.
 *
 * @param name the field of a cell in {@code summary.json} that holds the result
 * @param analysis gives nothing for a cell that the study does not fit
 */
public record Study<T>(String name, Function<Evidence, Optional<T>> analysis) {
    public static final Study<TimeoutPrediction> QUEUEING =
            new Study<>("queueing", cell -> Optional.ofNullable(TimeoutPrediction.of(cell)));
    public static final Study<SlowTail> SLOW_TAIL =
            new Study<>("slow_tail", cell -> Optional.ofNullable(SlowTail.of(cell)));
    public static final Study<RestartRecovery> RECOVERY =
            new Study<>("recovery", cell -> Optional.ofNullable(RestartRecovery.of(cell)));
    public static final Study<IdleConnectionCost> IDLE_CONNECTIONS =
            new Study<>("idle_connections", cell -> Optional.ofNullable(IdleConnectionCost.of(cell)));
    public static final Study<List<SoakTrend>> TRENDS =
            new Study<>("trends", cell -> Optional.of(SoakTrend.of(cell)).filter(trends -> !trends.isEmpty()));

    public static final Study<ServiceSummary> SERVICE = new Study<>("service", ServiceSummary::of);

    static final List<Study<?>> ALL = List.of(QUEUEING, SLOW_TAIL, RECOVERY, IDLE_CONNECTIONS, TRENDS, SERVICE);
}
