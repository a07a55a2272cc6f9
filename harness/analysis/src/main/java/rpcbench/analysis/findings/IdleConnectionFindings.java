package rpcbench.analysis.findings;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.model.IdleConnectionCounts;

/** What idle connections show to be wrong. */
final class IdleConnectionFindings {
    private IdleConnectionFindings() {}

    static Stream<Finding> connectionsLost(Evidence cell) {
        return cell.trials().stream()
                .flatMap(trial -> trial.extras().get(IdleConnectionCounts.FIELD).stream())
                .filter(counts -> counts.open() < counts.wanted())
                .map(counts -> FindingId.CONNECTIONS_LOST.found(
                        "%s of %s idle connections were held: %s"
                                .formatted(
                                        Units.count(counts.open()),
                                        Units.count(counts.wanted()),
                                        counts.failures().entrySet().stream()
                                                .map(why -> Units.count(why.getValue()) + " " + why.getKey() + " ("
                                                        + Words.quote(counts.examples()
                                                                .getOrDefault(why.getKey(), "")) + ")")
                                                .collect(Collectors.joining(", "))),
                        cell.settings().get(Keys.SERVER).spendsWorkerPerConnection()
                                ? "this model needs a worker for each connection; raise workers, or lower idle"
                                : "lower idle, or lift the limit that the reason names"));
    }
}
