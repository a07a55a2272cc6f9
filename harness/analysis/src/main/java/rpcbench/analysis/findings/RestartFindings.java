package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;

import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;

/** What a planned restart of the provider shows. */
final class RestartFindings {
    private RestartFindings() {}

    static Stream<Finding> providerRestarted(Evidence cell) {
        return when(
                cell.settings().get(Keys.OUTAGE) == Choices.Outage.RESTART
                        && cell.failed(FailureKind.REFUSED) > 0
                        && cell.failures().isEmpty(),
                () -> FindingId.PROVIDER_DOWN.found(
                        "while the provider was restarted, " + BenchmarkFaults.refusals(cell),
                        "the plan restarts it on purpose (outage: restart); compare the clients by the calls that failed once it was back"));
    }
}
