package rpcbench.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.model.Objective;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code capacity} command. */
@Command(
        name = "capacity",
        description = "Finds the highest rate that meets an objective. It overloads the service on purpose.",
        sortOptions = false)
final class CapacityCommand extends MeasuringCommand {
    private static final Syntax<Duration> WINDOW = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(1));
    private static final Syntax<Duration> BURST = Syntax.time(Duration.ofMillis(100), Duration.ofMinutes(10));

    /** The window that ends the bisection, and that in which one of our own providers must hold the result. */
    private static final Duration SHORT = Duration.ofSeconds(10);

    private static final Duration HOLD_OF_OWN_SERVICE = Duration.ofMinutes(1);

    @Parameters(arity = "0..1", paramLabel = "URL|COMMAND|PLAN", description = "a service as load takes it, or a plan.")
    private @Nullable String argument;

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

    @Option(
            names = "--confirm",
            paramLabel = "TIME",
            description =
                    "how long the result must hold; stalls make it longer. Default: 1m for your own service, and otherwise 10s.")
    private @Nullable String confirmation;

    CapacityCommand() {
        super(Keys.RATE, Keys.STAGES);
    }

    @Override
    PreparedPlan plan(Installation installation) {
        Objective objective = Commands.flag("--slo", Objective.SYNTAX, slo);
        refuseIf(
                objective.terms().stream().anyMatch(term -> term.subject() == Objective.Subject.THROUGHPUT),
                "--slo: throughput is what capacity looks for; to ask for a rate, give --target-rate");
        BurstGoal burst = burst();
        boolean isService = argument == null || service.isService(argument);
        Path file = isService ? Path.of("") : installation.plan(requireNonNull(argument));
        PlanReader reader =
                isService ? reader("capacity", List.of(service.target(argument)), List.of()) : reader(file, List.of());
        Plan plan = reader.planWithoutRate();
        refuseIf(
                plan.cells().stream().anyMatch(cell -> cell.get(Keys.OUTAGE) != Choices.Outage.NONE),
                "a provider with an outage has no capacity to find");
        refuseIf(
                burst != null
                        && plan.cells().stream()
                                .anyMatch(cell -> cell.get(Keys.ABORT_ON).isPresent()),
                "abort-on would end each step during its burst, so it cannot be used with --survive");
        Duration usualHold = plan.targets().isEmpty() ? SHORT : HOLD_OF_OWN_SERVICE;
        Duration hold = confirmation == null ? usualHold : Commands.flag("--confirm", WINDOW, confirmation);
        CapacityGoal goal = new CapacityGoal(
                objective,
                targetRate == null ? null : Commands.flag("--target-rate", Syntax.rate(Integer.MAX_VALUE), targetRate),
                Commands.flag("--step", WINDOW, step),
                Collections.min(List.of(SHORT, hold)),
                hold,
                plan.warmup() == null ? plan.warmupCap() : null,
                plan.cells().stream().allMatch(this::leavesConnectionsToSearch),
                burst);
        return PreparedPlan.of(installation, plan.with(goal.asGoal()), reader.targets(), file);
    }

    /** A plan's default of 10 counts as no choice. */
    private boolean leavesConnectionsToSearch(Settings cell) {
        return Concurrency.isAuto(cell)
                || (!service.settings().has(Keys.CONCURRENCY)
                        && cell.text(Keys.CONCURRENCY).equals(Keys.CONCURRENCY.fallback()));
    }

    private @Nullable BurstGoal burst() {
        refuseIf(
                survive == null && recover != null,
                "--recover needs --survive, the length of the burst to recover from");
        return survive == null
                ? null
                : new BurstGoal(
                        Commands.flag("--survive", BURST, survive),
                        Commands.flag("--recover", WINDOW, Objects.requireNonNullElse(recover, "20s")));
    }
}
