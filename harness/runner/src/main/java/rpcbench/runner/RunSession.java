package rpcbench.runner;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.load.LoadMetrics;
import rpcbench.model.HostFacts;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.hosts.ShellQuoting;
import rpcbench.runner.schedule.RunRecords;

/** Carries a run from the checks of its hosts to its last trial. It is good for one start. */
public final class RunSession {
    private final PreparedPlan prepared;
    private final GoalRunner goal;
    private final Installation installation;
    private final RunFolder folder;
    private final RunListener listener;
    private final ParallelTasks tasks = new ParallelTasks();
    private final RunLoad load = new RunLoad();
    private @Nullable RunRecords records;

    public RunSession(
            PreparedPlan prepared, GoalRunner goal, Installation installation, RunFolder folder, RunListener listener) {
        this.prepared = prepared;
        this.goal = goal;
        this.installation = installation;
        this.folder = folder;
        this.listener = listener;
    }

    /**
     * Blocks until the run is over or stopped.
     *
     * @param command the words that repeat the run
     */
    public void begin(List<String> command, boolean flameGraphs) throws IOException {
        try {
            run(hosts -> {
                RunHeader header = new RunHeader(
                        RunHeader.FORMAT,
                        Instant.now().truncatedTo(ChronoUnit.SECONDS),
                        ShellQuoting.join(command),
                        installation.commit(),
                        installation.libraries(),
                        prepared.plan(),
                        prepared.profiles(),
                        flameGraphs,
                        hosts,
                        prepared.digests(),
                        List.of());
                folder.save(header);
                return new Run(header, List.of(), List.of(), Map.of());
            });
        } catch (BadInputException | PeerException refused) {
            // Here a target is first called once the run has begun. One that is refused then leaves no run behind.
            if (goal.runsInThisProcess()
                    && records != null
                    && records.run().trials().isEmpty()) {
                folder.empty();
                folder.removeIfEmpty();
            }
            throw refused;
        }
    }

    /** Measures what the stored run lacks. Its files and hosts must be as they were. The header may extend the stored one. */
    public void resume(RunHeader header) throws IOException {
        BadInputException.throwIfAny(prepared.digests().entrySet().stream()
                .filter(file -> !file.getValue().equals(header.files().get(file.getKey())))
                .map(file -> file.getKey() + " has changed since this run began; start a new run")
                .toList());
        if (!header.commit().equals(installation.commit())
                || !header.libraries().equals(installation.libraries())) {
            listener.warning("this run began with rpcbench at %s, and this is %s; the report will name only the first"
                    .formatted(header.commit(), installation.commit()));
        }
        run(hosts -> {
            checkSameHosts(header, hosts);

            if (!header.plan().equals(folder.header().plan())) {
                folder.replace(header);
            }
            Run stored = folder.read(listener::warning);
            load.continueAfter(stored);
            return stored;
        });
    }

    /** All that has been measured; empty if the run ended before it began. */
    public Optional<Run> result() {
        return folder.holdsRun()
                ? Optional.of(folder.read(listener::warning))
                : Optional.ofNullable(records).map(RunRecords::run);
    }

    /** The totals of the measured loads up to now. Any thread may ask. */
    public LoadMetrics.Totals liveFigures() {
        return load.liveFigures().soFar();
    }

    /** Makes the run end soon, with all that it has finished on disk. Any thread may call it, and it does not block. */
    public void stop() {
        if (!load.interrupt()) {
            tasks.cancel();
        }
    }

    /** @param whenChecked gives the run so far, once the hosts have passed their checks */
    private void run(Function<List<HostFacts>, Run> whenChecked) throws IOException {
        try (AgentConnections agents = goal.runsInThisProcess()
                ? AgentConnections.inThisProcess(
                        prepared.plan(), prepared.targets().sources())
                : new AgentConnections(prepared.plan(), installation, prepared.pods(goal.measuring()))) {
            agents.open(tasks, true);
            List<LaunchRecord.Link> links = goal.runsInThisProcess() ? List.of() : checkHosts(agents);
            agents.stage(prepared.targets(), tasks);
            folder.whileLocked(() -> {
                records = new RunRecords(
                        folder,
                        whenChecked.apply(agents.hosts().stream()
                                .map(AgentConnection::facts)
                                .toList()));
                new Runner(
                                records,
                                goal.schedule(listener),
                                new Cluster(agents, tasks, RunClock.SYSTEM, load),
                                links,
                                listener)
                        .run();
            });
        } catch (ParallelTasks.Cancelled stopped) {
            listener.progress(load.stoppedBecause()
                    .map(reason -> "\nStopped, because " + reason + ".")
                    .orElse("\nStopped."));
        } finally {
            folder.removeIfEmpty();
        }
    }

    private List<LaunchRecord.Link> checkHosts(AgentConnections agents) {
        HostChecks checks = new HostChecks(prepared, agents, tasks);
        checks.requireFit(listener::warning);
        return checks.links();
    }

    /** Trials from other hardware or another Java would be merged with the stored ones as if they were alike. */
    private static void checkSameHosts(RunHeader header, List<HostFacts> hosts) {
        Function<HostFacts, String> kind =
                host -> host.cores() + " cores of " + host.cpuModel() + " with " + host.java();
        BadInputException.throwIfAny(hosts.stream()
                .filter(now -> !kind.apply(now).equals(kind.apply(header.host(now.name()))))
                .map(now -> "host %s is now %s, and this run began on %s; start a new run"
                        .formatted(now.name(), kind.apply(now), kind.apply(header.host(now.name()))))
                .toList());
    }
}
