package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.Objective;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code load} command. */
@Command(name = "load", description = "Drives one service with the built-in generator.", sortOptions = false)
final class LoadCommand extends MeasuringCommand {
    private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

    @Parameters(
            arity = "0..1",
            paramLabel = "URL|COMMAND",
            description =
                    "http(s)://, ws(s)://, grpc://, thrift://, dubbo://, tri://, zookeeper:// or nacos://, or a command that starts the service on {{port}}. Without a method, Thrift, Dubbo and Triple get a provider's echo.")
    private @Nullable String argument;

    @Option(names = "--once", description = "send one request, and print its decoded reply.")
    private boolean once;

    @Option(
            names = "--slo",
            paramLabel = "OBJECTIVE",
            description = "exit 1 unless this holds, such as 'p99<20ms,errors<0.1%%'.")
    private @Nullable String slo;

    @Mixin
    private WindowFlags window = new WindowFlags();

    @Override
    PreparedPlan plan(Installation installation) {
        Objective objective = slo == null ? null : Commands.flag("--slo", Objective.SYNTAX, slo);
        Target target = service.target(argument);
        Settings given = service.settings();
        refuseIf(objective == null && !outputs.files.gate.isEmpty(), "--markdown and --junit need --slo");
        refuseIf(given.has(Keys.ARRIVAL) && !given.isOpenLoop(), "--arrival needs --rate or --stages");
        refuseIf(
                given.get(Keys.STAGES).isPresent()
                        && (window.isGiven() || given.get(Keys.RATE).isPresent()),
                "--stages sets the rate and the length of the load; it takes no -d, -n or --rate");
        refuseIf(
                once && (window.isGiven() || slo != null || given.isOpenLoop() || warmup != null),
                "--once sends one request; it takes no -d, -n, --rate, --stages, --warmup or --slo");
        refuseIf(
                once
                        && (target.has(TargetKey.PID)
                                || target.has(TargetKey.METRICS)
                                || profile
                                || outputs.namesFolder()),
                "--once takes no --pid, --metrics, --profile or --out");
        // A service that has just been started is cold. One that is running is taken as it is.
        boolean warms = target.has(TargetKey.COMMAND) && !once;
        List<String> defaults = new ArrayList<>(List.of("rounds=1", "warmup=" + (warms ? "auto" : "0s")));
        if (once && !given.has(Keys.TIMEOUT)) {
            // The first call of a cold service can take longer than its real callers wait.
            defaults.add("timeout=" + Keys.TIMEOUT.fallback());
        }
        PlanReader reader = reader("load", List.of(target), defaults);
        Plan plan = window.applyTo(reader.plan());
        refuseIf(
                plan.cells().size() > 1 || plan.trialsPerCell() > 1,
                "load makes one trial of one load; for several values or rounds, give the same arguments to run");
        if (once) {
            plan = plan.withWindow(null, 1);
        } else if (plan.duration() == null && plan.requests() == null) {
            plan = plan.withWindow(
                    plan.cells().get(0).get(Keys.STAGES).map(Stages::length).orElse(DEFAULT_DURATION), null);
        }
        return PreparedPlan.of(
                installation,
                plan.with(new MeasureGoal(objective, once, profile).asGoal()),
                reader.targets(),
                Path.of(""));
    }

    @Override
    boolean needsFolder() {
        return profile;
    }

    /** The load itself is profiled, so that the service gets no request beyond those that were asked for. */
    @Override
    boolean profilesAfterwards() {
        return false;
    }
}
