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
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.analysis.Analysis;
import rpcbench.cli.hosts.Fleet;
import rpcbench.cli.hosts.Installation;
import rpcbench.cli.hosts.Shell;
import rpcbench.cli.hosts.Station;
import rpcbench.cli.hosts.Tasks;
import rpcbench.cli.run.Checkup;
import rpcbench.cli.run.Runner;
import rpcbench.cli.run.Setup;
import rpcbench.model.HostFacts;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Plan;
import rpcbench.wire.BadInputException;
import rpcbench.wire.service.Commands;

/** The {@code run} command. */
@Command(name = "run", description = "Carries out a plan, and reports which configuration wins.", sortOptions = false)
final class RunCommand implements Callable<Integer> {
    @Mixin
    private PlanOptions planOptions = new PlanOptions();

    @Option(names = "--out", paramLabel = "DIR", description = "the run folder. Default: a new one in results/runs.")
    private @Nullable Path out;

    @Option(names = "--dry-run", description = "list the cells and the time they will take, and start nothing.")
    private boolean dryRun;

    @Option(names = "--profile", description = "add a flame graph for each cell, from an extra trial.")
    private boolean profile;

    @Option(names = "--resume", paramLabel = "DIR", description = "finish a run that was stopped or had failures.")
    private @Nullable Path resume;

    private final Tasks tasks = new Tasks();

    @Override
    public Integer call() throws IOException {
        Installation installation = Installation.current();
        if (resume != null) {
            if (!planOptions.isEmpty() || out != null || dryRun || profile) {
                throw new BadInputException("--resume takes the plan from the run folder, and no other argument");
            }
            RunFolder folder = RunFolder.existing(resume);
            RunHeader header = folder.read().header();
            return carryOut(
                    new Setup(header.plan(), header.profiles()),
                    installation,
                    folder,
                    fleet -> checkSameHosts(header, fleet));
        }
        Setup setup = planOptions.read(installation);
        if (dryRun) {
            System.out.print(DryRun.describe(setup));
            return Commands.DONE;
        }
        RunFolder folder = RunFolder.fresh(out == null ? defaultFolder(setup.plan()) : out);
        System.err.println(DryRun.summary(setup));
        return carryOut(setup, installation, folder, fleet -> folder.save(header(setup, installation, fleet)));
    }

    /** @param begin runs once the hosts have passed their checks */
    private int carryOut(Setup setup, Installation installation, RunFolder folder, Consumer<Fleet> begin)
            throws IOException {
        try (Interruption interruption = new Interruption(tasks::cancel)) {
            try (Fleet fleet = new Fleet(setup.plan(), installation, setup.pods())) {
                fleet.open(tasks, true);
                Checkup checkup = new Checkup(setup, fleet, tasks);
                checkup.requireFit(System.err::println);
                folder.whileLocked(() -> {
                    begin.accept(fleet);
                    new Runner(folder, fleet, tasks, checkup.links()).run();
                });
            } catch (Tasks.Cancelled stopped) {
                System.err.println("\nStopped.");
            } finally {
                folder.removeIfEmpty();
            }
            if (!folder.holdsRun()) {
                return interruption.exitWith(Commands.FAILED);
            }
            Analysis analysis = ReportCommand.rebuild(folder);
            if (!analysis.isComplete()) {
                System.err.println("To finish it: "
                        + Shell.join(List.of(
                                "./rpcbench", "run", "--resume", folder.root().toString())));
            }
            return interruption.exitWith(
                    analysis.isComplete() && analysis.anyRequestSucceeded() ? Commands.DONE : Commands.FAILED);
        }
    }

    private RunHeader header(Setup setup, Installation installation, Fleet fleet) {
        return new RunHeader(
                RunHeader.FORMAT,
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                Shell.join(planOptions.repeat(setup.plan().seed())) + (profile ? " --profile" : ""),
                installation.commit(),
                installation.libraries(),
                setup.plan(),
                setup.profiles(),
                profile,
                fleet.stations().stream().map(Station::facts).toList());
    }

    /** Trials from other hardware or another Java would be merged with the stored ones as if they were alike. */
    private static void checkSameHosts(RunHeader header, Fleet fleet) {
        Function<HostFacts, String> kind =
                host -> host.cores() + " cores of " + host.cpuModel() + " with " + host.java();
        BadInputException.throwIfAny(fleet.stations().stream()
                .map(Station::facts)
                .filter(now -> !kind.apply(now).equals(kind.apply(header.host(now.name()))))
                .map(now -> "host %s is now %s, and this run began on %s; start a new run"
                        .formatted(now.name(), kind.apply(now), kind.apply(header.host(now.name()))))
                .toList());
    }

    private static Path defaultFolder(Plan plan) {
        String stamp = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
        String name = plan.name().replaceAll("[^\\w-]+", "-");
        String stem = stamp + "-" + name.substring(0, Math.min(name.length(), 40));
        return Stream.iterate(1, attempt -> attempt + 1)
                .map(attempt -> Path.of("results", "runs", attempt == 1 ? stem : stem + "-" + attempt))
                .filter(folder -> !Files.exists(folder))
                .findFirst()
                .orElseThrow();
    }
}
