package rpcbench.runner.studies;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.TrialKind;

/** The one list of the kinds of trial. An instance serves one run. */
public final class StudyCatalog {
    private final RunRecords records;
    private final Cluster cluster;
    private final Consumer<String> warnings;
    private final Map<String, Extras.Footprint> idleFootprints = new HashMap<>();

    public StudyCatalog(RunRecords records, Cluster cluster, Consumer<String> warnings) {
        this.records = records;
        this.cluster = cluster;
        this.warnings = warnings;
    }

    public TrialKind kindOf(WindowTrial trial, int launch, Schedule schedule) {
        TrialKind kind = RestartTrial.of(trial)
                .or(() -> schedule.kindOf(trial))
                .or(() -> SoakTrial.of(trial, launch, records.journal(trial), cluster, warnings))
                .orElse(TrialKind.STEADY);
        return WatchedServiceTrial.around(
                IdleConnectionsTrial.around(kind, trial, cluster, idleFootprints), records.plan());
    }

    /** The flags that a JVM needs beyond its profile, as lines of an argument file. */
    public static String jvmFlags(Settings settings) {
        return IdleConnectionsTrial.jvmFlags(settings);
    }
}
