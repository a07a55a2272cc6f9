package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Key;
import rpcbench.model.RunFolder;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** A command that makes load. It only writes a plan: the flags that all such commands share, and the run itself, are here. */
abstract class MeasuringCommand implements Callable<Integer> {
    /** The service, its requests and their load. */
    final ServiceFlags service;

    @Mixin
    PlanChanges changes = new PlanChanges();

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "how long to send load before any is measured, or auto for until it is warm.")
    @Nullable
    String warmup;

    @Option(
            names = "--profile",
            description =
                    "add a flame graph of each JVM to the run folder. A service that is already running needs --pid.")
    boolean profile;

    @Option(names = "--dry-run", description = "say what would be done and how long it would take, and start nothing.")
    boolean dryRun;

    @Mixin
    RunOutputs outputs = new RunOutputs();

    /** @param leftOut the load keys that the command sets itself, and so has no flags for */
    MeasuringCommand(Key<?>... leftOut) {
        this(ServiceFlags.withLoad(List.of(leftOut)));
    }

    MeasuringCommand(ServiceFlags service) {
        this.service = service;
    }

    /** The plan that the flags describe, with its goal. */
    abstract PreparedPlan plan(Installation installation);

    /** Whether the run is stored although no {@code --out} is given. */
    boolean needsFolder() {
        return true;
    }

    @Override
    public Integer call() throws IOException {
        Installation installation = Installation.current();
        PreparedPlan prepared = plan(installation);
        Plan plan = prepared.plan();
        plan.dropped().forEach(System.err::println);
        if (dryRun) {
            System.out.print(DryRun.describe(prepared.checked()));
            return Commands.DONE;
        }
        boolean inThisProcess = Goals.runner(plan).runsInThisProcess();
        // A generator in this process reads the target's files at once, and they need not be read twice.
        if (!inThisProcess || outputs.namesFolder()) {
            var unused = prepared.checked();
        }
        RunFolder folder = outputs.namesFolder() || needsFolder() ? outputs.folder(plan.name()) : RunFolder.none();
        if (needsFolder()) {
            System.err.println(DryRun.summary(plan));
        }
        return new TerminalRun(prepared, installation, folder, outputs)
                .begin(RepeatCommand.of(service.commandLine(), plan.seed()), profilesAfterwards());
    }

    /** Whether each cell gets one more trial, for its flame graph. */
    boolean profilesAfterwards() {
        return profile;
    }

    /**
     * Reads a plan that is made of flags alone.
     *
     * @param defaults the command's own plan keys, as {@code KEY=VALUE}. The flags replace them
     */
    final PlanReader reader(String name, List<Target> targets, List<String> defaults) {
        refuseIf(
                profile
                        && targets.stream()
                                .anyMatch(target -> !target.has(TargetKey.PID) && !target.has(TargetKey.COMMAND)),
                "--profile needs --pid");
        return service.checked(changes.read(name, targets, service.settings(), keys(defaults)), changes.changesHosts());
    }

    /** Reads a plan file or a bundled plan. The flags for the load replace its keys. */
    final PlanReader reader(Path file, List<String> defaults) {
        refuseIf(
                service.describesAService(), "with a plan, describe the service under target: in it, and not by flags");
        List<String> keys = keys(defaults);
        service.settings()
                .keys()
                .forEach(key -> keys.add(key.name() + "=" + service.settings().text(key)));
        return changes.read(file, keys);
    }

    static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new BadInputException(message);
        }
    }

    private List<String> keys(List<String> defaults) {
        List<String> keys = new ArrayList<>(defaults);
        if (warmup != null) {
            Commands.flag("--warmup", PlanReader.WARMUP, warmup);
            keys.add("warmup=" + warmup);
        }
        return keys;
    }
}
