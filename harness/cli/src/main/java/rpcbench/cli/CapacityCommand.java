package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.sizing.SearchHistory;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;
import rpcbench.model.BurstGoal;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Objective;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.process.service.Commands;
import rpcbench.process.service.KeyFlags;
import rpcbench.report.CapacityReport;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code capacity} command. */
@Command(
        name = "capacity",
        description = "Finds the highest rate that meets an objective. It overloads the service on purpose.",
        sortOptions = false)
final class CapacityCommand implements Callable<Integer> {
    private static final Syntax<Duration> WINDOW = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(1));

    private static final Syntax<Duration> BURST = Syntax.time(Duration.ofMillis(100), Duration.ofMinutes(10));

    private final TargetFlags flags = new TargetFlags(new KeyFlags()
            .addAs(Keys.CONCURRENCY, "-c", "--concurrency")
            .add(Keys.ARRIVAL, Keys.PIPELINE, Keys.RETRIES, Keys.ABORT_ON)
            .addAs(Keys.DRIVER_THREADS, "--threads")
            .add(Keys.KEEP_ALIVE));

    @Parameters(arity = "0..1", paramLabel = "URL|PLAN", description = "a URL as load takes it, or a plan.")
    private @Nullable String subject;

    @Option(
            names = "--slo",
            required = true,
            paramLabel = "OBJECTIVE",
            description = "such as 'p99<20ms,errors<0.1%%'.")
    private String slo = "";

    @Option(
            names = "--target-rate",
            paramLabel = "RATE",
            description = "recommend the smallest setup that holds this rate.")
    private @Nullable String targetRate;

    @Option(
            names = "--survive",
            paramLabel = "TIME",
            description =
                    "also find the safe rate: the highest from which the service recovers after a burst of this length, at twice its capacity.")
    private @Nullable String survive;

    @Option(
            names = "--recover",
            paramLabel = "TIME",
            description = "how soon after that burst the objective must hold again. Default: 20s.")
    private @Nullable String recover;

    @Option(names = "--step", paramLabel = "TIME", description = "the window of each step. Default: 2s.")
    private String step = "2s";

    @Option(names = "--confirm", paramLabel = "TIME", description = "the window that confirms a rate. Default: 10s.")
    private String confirmation = "10s";

    @Option(names = "--json", paramLabel = "FILE", description = "also write the measurement at the rate found.")
    private @Nullable OutputFile json;

    @Option(names = "--out", paramLabel = "DIR", description = "the run folder. Default: a new one in results/runs.")
    private @Nullable Path out;

    @Mixin
    private WatchOptions watch = new WatchOptions();

    @Mixin
    private PlanChanges changes = new PlanChanges();

    static CommandLine create() {
        CapacityCommand command = new CapacityCommand();
        return command.flags.attachTo(command);
    }

    @Override
    public Integer call() throws IOException {
        Objective objective = Commands.flag("--slo", Objective.SYNTAX, slo);
        if (objective.terms().stream().anyMatch(term -> term.subject() == Objective.Subject.THROUGHPUT)) {
            throw new BadInputException(
                    "--slo: throughput is what capacity looks for; to ask for a rate, give --target-rate");
        }
        BurstGoal burst = burst();
        Installation installation = Installation.current();
        List<String> command = new ArrayList<>(List.of("./rpcbench", "capacity"));
        PreparedPlan setup = setup(installation, command);
        boolean fits = !flags.settings().has(Keys.CONCURRENCY)
                && setup.plan().cells().stream()
                        .allMatch(cell -> cell.text(Keys.CONCURRENCY).equals(Keys.CONCURRENCY.fallback()));
        CapacityGoal search = new CapacityGoal(
                objective,
                targetRate == null ? null : Commands.flag("--target-rate", Syntax.rate(Integer.MAX_VALUE), targetRate),
                Commands.flag("--step", WINDOW, step),
                Commands.flag("--confirm", WINDOW, confirmation),
                fits,
                burst);
        flags.settings()
                .keys()
                .forEach(key -> command.addAll(List.of(
                        key.equals(Keys.DRIVER_THREADS) ? "--threads" : "--" + key.name(),
                        flags.settings().text(key))));
        command.addAll(List.of("--slo", objective.toString(), "--step", step, "--confirm", confirmation));
        Optional.ofNullable(targetRate).ifPresent(rate -> command.addAll(List.of("--target-rate", rate)));
        if (burst != null) {
            command.addAll(
                    List.of("--survive", BURST.format(burst.length()), "--recover", WINDOW.format(burst.recover())));
        }
        System.err.println("This search overloads the service on purpose"
                + (burst == null ? "." : ", and then sends it bursts at twice its capacity."));
        command.addAll(watch.repeat());
        command.addAll(changes.repeat(setup.plan().seed()));
        return new TerminalRun(
                        setup,
                        installation,
                        TerminalRun.folder(out, setup.plan().name()))
                .begin(
                        command,
                        watch.profile(),
                        header -> header.with(search),
                        analysis -> OutputFile.write(json, new CapacityReport(analysis)::json));
    }

    private @Nullable BurstGoal burst() {
        if (survive == null && recover != null) {
            throw new BadInputException("--recover needs --survive, the length of the burst to recover from");
        }
        return survive == null
                ? null
                : new BurstGoal(
                        Commands.flag("--survive", BURST, survive),
                        Commands.flag("--recover", WINDOW, Objects.requireNonNullElse(recover, "20s")));
    }

    /** The search sets each step's rate and length, so the plan's own are replaced. The rate is set only so that the key arrival is not dropped. */
    private PreparedPlan setup(Installation installation, List<String> command) {
        List<String> own = new ArrayList<>(
                List.of("rate=1", "stages=none", "forks=1", "rounds=" + SearchHistory.MAX_TRIALS, "duration=3s"));
        Path file = Path.of("");
        PlanReader reader;
        if (subject == null || subject.contains("://")) {
            Target target = flags.target(subject, TargetFiles.onDisk());
            command.addAll(flags.repeat(target));
            reader = PlanReader.of("capacity", watch.addTo(target), flags.settings())
                    .change(List.of("warmup-cap=20s"), null);
        } else if (flags.options().options().isEmpty() && !watch.namesAService()) {
            command.add(subject);
            file = installation.plan(subject);
            reader = PlanReader.of(file);
            flags.settings()
                    .keys()
                    .forEach(key -> own.add(key.name() + "=" + flags.settings().text(key)));
        } else {
            throw new BadInputException("with a plan, describe the service under target: in it, and not by flags");
        }
        Plan plan = changes.applyTo(reader).change(own, null).plan();
        plan.dropped().forEach(System.err::println);
        if (plan.cells().stream().anyMatch(cell -> cell.get(Keys.OUTAGE) != Choices.Outage.NONE)) {
            throw new BadInputException("a provider with an outage has no capacity to find");
        } else if (survive != null
                && plan.cells().stream()
                        .anyMatch(cell -> cell.get(Keys.ABORT_ON).isPresent())) {
            throw new BadInputException(
                    "abort-on would end each step during its burst, so it cannot be used with --survive");
        }
        return PreparedPlan.of(
                installation,
                new Plan(
                        plan.name(),
                        plan.cells().stream()
                                .map(cell -> cell.only(key -> !key.equals(Keys.RATE)))
                                .toList(),
                        plan.dropped(),
                        1,
                        plan.rounds(),
                        plan.duration(),
                        null,
                        plan.warmup(),
                        plan.warmupCap(),
                        plan.seed(),
                        plan.hosts(),
                        plan.targets()),
                reader.targets(),
                file);
    }
}
