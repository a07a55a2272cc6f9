package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.model.Objective;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.rehearse.RehearseGoal;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.TargetKey;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code rehearse} command. */
@Command(
        name = "rehearse",
        description = "Rehearses a release under load: a cold start, a slow dependency and a stop.",
        sortOptions = false)
final class RehearseCommand extends MeasuringCommand {
    static final String NO_PROFILE = "--profile needs an instance that keeps running; use it with load";

    private static final int DEFAULT_STARTS = 3;

    @Parameters(
            paramLabel = "COMMAND|PLAN",
            description = "what starts the service on {{port}}, or a plan with launch:.")
    private String argument = "";

    @Option(names = "--slo", paramLabel = "OBJECTIVE", description = "such as 'p99<500ms,errors<0.1%%'.")
    private @Nullable String slo;

    @Option(
            names = "--dependency",
            paramLabel = "NAME=HOST:PORT",
            description = "a server to slow down. {{NAME}} in the command is the address to call it at.")
    private List<String> dependencies = new ArrayList<>();

    @Option(
            names = "--ready",
            paramLabel = "URL",
            description = "a readiness probe. The load waits until it passes, and not only until the port opens.")
    private @Nullable String ready;

    @Option(names = "--warm-calls", paramLabel = "N", description = "calls to warm each instance with. Default: 0.")
    private String warmCalls = "0";

    @Option(names = "--starts", paramLabel = "N", description = "how often to start and stop the service. Default: 3.")
    private String starts = String.valueOf(DEFAULT_STARTS);

    RehearseCommand() {
        super(Keys.STAGES, Keys.ABORT_ON);
    }

    @Override
    PreparedPlan plan(Installation installation) {
        refuseIf(profile, NO_PROFILE);
        refuseIf(
                ServiceFlags.isUrl(argument),
                "rehearse starts and stops the service itself: give its command, and the URL as --url 'http://127.0.0.1:{{port}}/'");
        List<String> launch = Stream.concat(
                        dependencies.stream().map(dependency -> TargetKey.DEPENDENCIES + "=" + dependency),
                        Stream.ofNullable(ready).map(url -> TargetKey.READY + "=" + url))
                .toList();
        boolean isService = service.isService(argument);
        Path file = isService ? Path.of("") : installation.plan(argument);
        PlanReader reader =
                isService ? reader("rehearse", List.of(service.target(argument)), launch) : reader(file, launch);
        Objective objective = Optional.ofNullable(slo)
                .map(typed -> Commands.flag("--slo", Objective.SYNTAX, typed))
                .or(() -> objectiveOf(reader))
                .orElseThrow(
                        () -> new BadInputException("--slo is missing: what must hold, such as --slo 'p99<500ms'"));
        RehearseGoal goal = new RehearseGoal(
                objective,
                Commands.flag("--starts", Syntax.count(1, 20), starts),
                Commands.flag("--warm-calls", Syntax.count(0, 10_000_000), warmCalls));
        return PreparedPlan.of(installation, plan(reader, goal), reader.targets(), file);
    }

    /** The rehearsal that a plan asks for with its key {@code rehearse}, if it has that. */
    static Optional<Plan> askedForBy(PlanReader reader) {
        return objectiveOf(reader).map(objective -> plan(reader, new RehearseGoal(objective, DEFAULT_STARTS, 0)));
    }

    private static Optional<Objective> objectiveOf(PlanReader reader) {
        return reader.rehearsal().map(typed -> Commands.flag("rehearse", Objective.SYNTAX, typed));
    }

    private static Plan plan(PlanReader reader, RehearseGoal goal) {
        refuseIf(
                goal.objective().terms().stream().anyMatch(term -> term.subject() == Objective.Subject.THROUGHPUT),
                "--slo: a rehearsal keeps to its rate, so the objective takes no throughput");
        Plan plan = reader.planAtItsRate();
        for (Settings cell : plan.cells()) {
            refuseIf(
                    ServiceCommand.of(plan.targets(), cell).isEmpty(),
                    "a rehearsal starts and stops the service itself, so its plan needs launch:");
            refuseIf(cell.get(Keys.RATE).isEmpty(), "--rate is missing: the calls a second that one instance gets");
            refuseIf(cell.get(Keys.RATE).orElseThrow() < 1, "--rate: a rehearsal needs at least 1 call a second");
            refuseIf(
                    cell.get(Keys.CONSUMERS) > 1 || cell.get(Keys.DRIVER) != Choices.DriverKind.BUILTIN,
                    "a rehearsal's load comes from one built-in generator; leave out consumers and driver");
        }
        return plan.with(goal.asGoal());
    }
}
