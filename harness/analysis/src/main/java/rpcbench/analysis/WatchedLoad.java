package rpcbench.analysis;

import java.util.List;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.findings.Findings;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.Role;
import rpcbench.model.watch.ServiceWatch;

/** A lone {@code load} during which the service was watched. */
public record WatchedLoad(Measurement measurement, ResourceCost provider, ServiceSummary service) {
    public static WatchedLoad of(Settings settings, LoadResult result, ServiceWatch watch) {
        Evidence evidence = new Evidence(settings, result, List.of(watch));
        return new WatchedLoad(
                Measurement.of(settings, evidence.traffic(), Findings.of(evidence, List.of())),
                ResourceCost.of(evidence, Role.PROVIDER),
                ServiceSummary.of(evidence).orElseThrow());
    }
}
