package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rpcbench.analysis.choose.ServerSizing;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;
import rpcbench.model.choose.ChooseGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code choose} command. */
@Command(
        name = "choose",
        description = "Chooses a server, its workers and its queue for your own numbers, and checks it at your rate.",
        sortOptions = false)
final class ChooseCommand extends MeasuringCommand {
    /** The small JVM profile has room for this much in flight. */
    private static final long SMALL_HEAP_BYTES = 24L << 20;

    @Option(names = "--cpu", paramLabel = "TIME", description = "the CPU time of one call, such as 300us. Default: 0s.")
    private @Nullable String cpu;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "how long one call waits, as for a database. Default: 0s.")
    private @Nullable String waiting;

    @Option(
            names = {"-c", "--connections"},
            paramLabel = "N",
            description = "how many connections the callers keep to one provider. Default: 100.")
    private String connections = "100";

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description = "the calls a second that one provider must hold. Default: 60%% of what the winner can carry.")
    private @Nullable String rate;

    @Option(
            names = "--cores",
            paramLabel = "N",
            description = "the cores to size the workers for. Default: this machine's.")
    private String cores = String.valueOf(Runtime.getRuntime().availableProcessors());

    ChooseCommand() {
        super(ServiceFlags.ofEcho(List.of(Keys.RTT, Keys.DRIVER_THREADS)));
    }

    @Override
    PreparedPlan plan(Installation installation) {
        refuseIf(
                cpu == null && waiting == null,
                "give --cpu, --wait or both: what one call costs decides which server suits it");
        ServerSizing sizing = new ServerSizing(
                Commands.flag(
                        "--cpu",
                        Syntax.time(Duration.ZERO, Duration.ofSeconds(1)),
                        Objects.requireNonNullElse(cpu, "0s")),
                Commands.flag(
                        "--wait",
                        Syntax.time(Duration.ZERO, Duration.ofMinutes(1)),
                        Objects.requireNonNullElse(waiting, "0s")),
                Commands.flag("--connections", Syntax.count(1, 20_000), connections),
                rate == null ? null : Commands.flag("--rate", Syntax.rate(10_000_000), rate),
                Commands.flag("--cores", Syntax.count(1, 1024), cores),
                service.settings().get(Keys.TIMEOUT));
        refuseIf(
                sizing.rate() != null
                        && sizing.rate()
                                        * Units.seconds(sizing.cpu()
                                                .plus(sizing.waiting())
                                                .plus(service.settings().get(Keys.RTT)))
                                >= sizing.connections(),
                "%s cannot carry %s calls/s of that length, since each has one call in flight; raise --connections"
                        .formatted(Units.plural(sizing.connections(), "connection"), rate));
        List<String> keys = new ArrayList<>(sizing.keys());
        keys.addAll(List.of("path=direct", "budget=70s"));
        if ((long) sizing.connections() * service.settings().get(Keys.PAYLOAD) <= SMALL_HEAP_BYTES) {
            keys.add("provider-jvm=small");
        }
        PlanReader reader = reader("choose", List.of(), keys);
        Plan plan = reader.plan();
        plan = plan.withCells(
                plan.cells().stream().map(sizing::adjusted).distinct().toList());
        List<Rivals> questions = Rivals.of(plan);
        refuseIf(
                questions.size() > 1
                        || plan.cells().size() < 2
                        || questions.get(0).byLatency(),
                "choose races several servers under one load; to vary the load or to set its rate in a plan, use run");
        return PreparedPlan.of(
                installation,
                plan.with(new ChooseGoal(sizing.rate(), sizing.explanation()).asGoal()),
                reader.targets(),
                Path.of(""));
    }
}
