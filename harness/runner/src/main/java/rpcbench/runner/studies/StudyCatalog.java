package rpcbench.runner.studies;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Plan;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.race.RaceSchedule;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.FixedRoundsWithTurns;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.TrialKind;

/** The one list of schedules and kinds of trial. An instance serves one run. */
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

    public Schedule schedule() {

        Plan plan = records.plan();
        return search(records.header())
                .orElseGet(() -> plan.isRace()
                        ? new RaceSchedule()
                        : plan.decision().shortTurns() ? new FixedRoundsWithTurns() : new FixedRounds());
    }

    /** False for a search, which chooses its own rates and lengths. */
    public static boolean followsThePlan(RunHeader header) {
        return search(header).isEmpty();
    }

    private static Optional<Schedule> search(RunHeader header) {
        return SafeRateSchedule.of(header).or(() -> CapacitySchedule.of(header));
    }

    public TrialKind kindOf(WindowTrial trial, int launch) {
        TrialKind kind = RestartTrial.of(trial)
                .or(() -> SafeRateSchedule.kindOf(trial))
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
