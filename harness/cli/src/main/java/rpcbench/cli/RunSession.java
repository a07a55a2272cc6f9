package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.model.CapacityGoal;
import rpcbench.model.HostFacts;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.report.CapacityReport;
import rpcbench.runner.HostChecks;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.Runner;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.ShellQuoting;
import rpcbench.wire.BadInputException;
import rpcbench.wire.service.Commands;

/** Carries a run from its hosts' checks to its reports. */
final class RunSession {
    private final PreparedPlan setup;
    private final Installation installation;
    private final RunFolder folder;
    private final ParallelTasks tasks = new ParallelTasks();

    RunSession(PreparedPlan setup, Installation installation, RunFolder folder) {
        this.setup = setup;
        this.installation = installation;
        this.folder = folder;
    }

    /** The folder that was asked for, or a new one in results/runs. */
    static RunFolder folder(@Nullable Path out, String planName) {
        String stamp = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
        String name = planName.replaceAll("[^\\w-]+", "-");
        String stem = stamp + "-" + name.substring(0, Math.min(name.length(), 40));
        return RunFolder.fresh(
                out != null
                        ? out
                        : Stream.iterate(1, attempt -> attempt + 1)
                                .map(attempt -> Path.of("results", "runs", attempt == 1 ? stem : stem + "-" + attempt))
                                .filter(folder -> !Files.exists(folder))
                                .findFirst()
                                .orElseThrow());
    }

    /**
     * Returns the exit code.
     *
     * @param command the words that repeat the run
     * @param after given the analysis once the reports are written
     */
    int begin(List<String> command, boolean profile, @Nullable CapacityGoal search, Consumer<Analysis> after)
            throws IOException {
        return carryOut(
                fleet -> folder.save(new RunHeader(
                        RunHeader.FORMAT,
                        Instant.now().truncatedTo(ChronoUnit.SECONDS),
                        ShellQuoting.join(command),
                        installation.commit(),
                        installation.libraries(),
                        setup.plan(),
                        setup.profiles(),
                        profile,
                        fleet.stations().stream().map(AgentConnection::facts).toList(),
                        search,
                        setup.digests())),
                after);
    }

    int resume(RunHeader header) throws IOException {
        BadInputException.throwIfAny(setup.digests().entrySet().stream()
                .filter(file -> !file.getValue().equals(header.files().get(file.getKey())))
                .map(file -> file.getKey() + " has changed since this run began; start a new run")
                .toList());
        if (!header.commit().equals(installation.commit())
                || !header.libraries().equals(installation.libraries())) {
            System.err.printf(
                    "warning: this run began with rpcbench at %s, and this is %s; the report will name only the first%n",
                    header.commit(), installation.commit());
        }
        return carryOut(fleet -> checkSameHosts(header, fleet), analysis -> {});
    }

    /** @param begin runs once the hosts have passed their checks */
    private int carryOut(Consumer<AgentConnections> begin, Consumer<Analysis> after) throws IOException {
        try (Interruption interruption = new Interruption(tasks::cancel)) {
            try (AgentConnections fleet = new AgentConnections(setup.plan(), installation, setup.pods())) {
                fleet.open(tasks, true);
                HostChecks checkup = new HostChecks(setup, fleet, tasks);
                checkup.requireFit(System.err::println);
                fleet.stage(setup.targets(), tasks);
                folder.whileLocked(() -> {
                    begin.accept(fleet);
                    new Runner(folder, fleet, tasks, checkup.links()).run();
                });
            } catch (ParallelTasks.Cancelled stopped) {
                System.err.println("\nStopped.");
            } finally {
                folder.removeIfEmpty();
            }
            if (!folder.holdsRun()) {
                return interruption.exitWith(Commands.FAILED);
            }
            Analysis analysis = ReportCommand.rebuild(folder);
            after.accept(analysis);
            if (!analysis.isComplete()) {
                System.err.println("To finish it: "
                        + ShellQuoting.join(List.of(
                                "./rpcbench", "run", "--resume", folder.root().toString())));
            }
            boolean passes = analysis.capacities().isEmpty() || new CapacityReport(analysis).passes();
            return interruption.exitWith(
                    analysis.isComplete() && analysis.anyRequestSucceeded() && passes
                            ? Commands.DONE
                            : Commands.FAILED);
        }
    }

    /** Trials from other hardware or another Java would be merged with the stored ones as if they were alike. */
    private static void checkSameHosts(RunHeader header, AgentConnections fleet) {
        Function<HostFacts, String> kind =
                host -> host.cores() + " cores of " + host.cpuModel() + " with " + host.java();
        BadInputException.throwIfAny(fleet.stations().stream()
                .map(AgentConnection::facts)
                .filter(now -> !kind.apply(now).equals(kind.apply(header.host(now.name()))))
                .map(now -> "host %s is now %s, and this run began on %s; start a new run"
                        .formatted(now.name(), kind.apply(now), kind.apply(header.host(now.name()))))
                .toList());
    }
}
