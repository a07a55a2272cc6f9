package rpcbench.runner;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.load.Driver;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Extras;
import rpcbench.model.HostRecord;
import rpcbench.model.ProcessRecord;
import rpcbench.model.TrialRecord;
import rpcbench.wire.FailureKind;

/**
 * What a trial measured.
 *
 * @param jitMillis the total compile time so far of each JVM that took part, the generators' included
 */
record TrialOutcome(
        long startMillis,
        List<Driver.Output> outputs,
        List<ProcessRecord> processes,
        List<HostRecord> hosts,
        Map<String, Long> jitMillis,
        Extras extras) {
    TrialOutcome with(List<Extras.Footprint> footprints) {
        return new TrialOutcome(
                startMillis,
                outputs,
                processes,
                hosts,
                jitMillis,
                new Extras(extras.step(), extras.restart(), extras.held(), footprints, extras.cutShort()));
    }

    TrialRecord record(int cell, int fork, int round, int launch, CapacityGoal.@Nullable Step step) {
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
                new Extras(step, extras.restart(), extras.held(), extras.footprints(), extras.cutShort()));
    }

    boolean timedOut() {
        return outputs.stream().anyMatch(output -> output.result().errors().containsKey(FailureKind.TIMEOUT));
    }

    double throughput() {
        return outputs.stream()
                .mapToDouble(output -> output.result().throughput())
                .sum();
    }
}
