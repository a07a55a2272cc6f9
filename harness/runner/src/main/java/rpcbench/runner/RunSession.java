package rpcbench.runner;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import rpcbench.core.BadInputException;
import rpcbench.model.HostFacts;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.hosts.ShellQuoting;

/** Carries a run from the checks of its hosts to its last trial. It is good for one start. */
public final class RunSession {
    private final PreparedPlan prepared;
    private final Installation installation;
    private final RunFolder folder;
    private final RunListener listener;
    private final ParallelTasks tasks = new ParallelTasks();
    private final RunLoad load = new RunLoad();

    public RunSession(PreparedPlan prepared, Installation installation, RunFolder folder, RunListener listener) {
        this.prepared = prepared;
        this.installation = installation;
        this.folder = folder;
        this.listener = listener;
    }

    /**
     * Blocks until the run is over or stopped.
     *
     * @param command the words that repeat the run
     * @param study adds to the header whatever the run's schedule needs
     */
    public void begin(List<String> command, boolean flameGraphs, UnaryOperator<RunHeader> study) throws IOException {
        run(hosts -> folder.save(study.apply(new RunHeader(
                RunHeader.FORMAT,
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                ShellQuoting.join(command),
                installation.commit(),
                installation.libraries(),
                prepared.plan(),
                prepared.profiles(),
                flameGraphs,
                hosts,
                null,
                prepared.digests()))));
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
            load.continueAfter(folder.read(damaged -> {}));
            if (!header.plan().equals(folder.header().plan())) {
                folder.replace(header);
            }
        });
    }

    /** Whether a generator ended the run, as it does for {@code abort-on}. */
    public boolean loadWasStopped() {
        return load.stoppedBecause().isPresent();
    }

    /** Makes the run end soon, with all that it has finished on disk. Any thread may call it, and it does not block. */
    public void stop() {
        tasks.cancel();
    }

    /** @param whenChecked runs once the hosts have passed their checks */
    private void run(Consumer<List<HostFacts>> whenChecked) throws IOException {
        try (AgentConnections agents = new AgentConnections(prepared.plan(), installation, prepared.pods())) {
            agents.open(tasks, true);
            HostChecks checks = new HostChecks(prepared, agents, tasks);
            checks.requireFit(listener::warning);
            agents.stage(prepared.targets(), tasks);
            folder.whileLocked(() -> {
                whenChecked.accept(checks.facts().values().stream().toList());
                new Runner(folder, new Cluster(agents, tasks, RunClock.SYSTEM, load), checks.links(), listener).run();
            });
        } catch (ParallelTasks.Cancelled stopped) {
            listener.progress(load.stoppedBecause()
                    .map(reason -> "\nStopped, because " + reason + ".")
                    .orElse("\nStopped."));
        } finally {
            folder.removeIfEmpty();
        }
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
