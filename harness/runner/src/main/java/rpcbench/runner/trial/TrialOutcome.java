package rpcbench.runner.trial;

import java.util.List;
import java.util.Map;
import rpcbench.core.FailureKind;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.HostRecord;
import rpcbench.model.ProcessRecord;
import rpcbench.model.TrialRecord;

/**
 * What a trial measured.
 *
 * @param jitMillis the total compile time so far of each JVM that took part, the generators' included
 */
public record TrialOutcome(
        long startMillis,
        List<Driver.Output> outputs,
        List<ProcessRecord> processes,
        List<HostRecord> hosts,
        Map<String, Long> jitMillis) {

    public TrialRecord record(int cell, int fork, int round, int launch, Extras extras) {
        return new TrialRecord(
                cell,
                fork,
                round,
                launch,
                startMillis,
                null,
                outputs.stream().map(Driver.Output::result).toList(),
                outputs.stream().map(Driver.Output::ticks).toList(),
                processes,
                hosts,
                extras);
    }

    public boolean timedOut() {
        return outputs.stream().anyMatch(output -> output.result().errors().containsKey(FailureKind.TIMEOUT));
    }

    public double throughput() {
        return outputs.stream()
                .mapToDouble(output -> output.result().throughput())
                .sum();
    }
}
