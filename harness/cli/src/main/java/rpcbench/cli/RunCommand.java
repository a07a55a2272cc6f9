package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.plan.Targets;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The {@code run} command. */
@Command(name = "run", description = "Carries out a plan, and reports which configuration wins.", sortOptions = false)
final class RunCommand extends MeasuringCommand {
    static final String DEFAULT_PLAN = "quick";

    /** All that goes with {@code --resume}. */
    private static final Set<String> OF_RESUMING =
            Set.of("--resume", "--set", "--json", "--junit", "--markdown", "--metrics-port", "--metrics-bind");

    @Parameters(
            arity = "0..1",
            paramLabel = "PLAN|URL|COMMAND",
            description = "a file, a bundled plan's name, or a service as load takes it. Default: quick.")
    private @Nullable String argument;

    @Option(
            names = "--resume",
            paramLabel = "DIR",
            description =
                    "finish a run that was stopped or had failures. With --set budget=TIME or --set rounds=N, extend it.")
    private @Nullable Path resume;

    @Mixin
    private WindowFlags window = new WindowFlags();

    @Override
    PreparedPlan plan(Installation installation) {
        boolean isService = service.isService(argument);
        Path file = isService ? Path.of("") : installation.plan(Objects.requireNonNullElse(argument, DEFAULT_PLAN));
        PlanReader reader =
                isService ? reader("run", List.of(service.target(argument)), List.of()) : reader(file, List.of());
        Plan plan = RehearseCommand.askedForBy(reader).orElseGet(() -> window.applyTo(reader.plan()));
        refuseIf(profile && reader.rehearsal().isPresent(), RehearseCommand.NO_PROFILE);
        return PreparedPlan.of(installation, plan, reader.targets(), file);
    }

    @Override
    public Integer call() throws IOException {
        if (resume == null) {
            return super.call();
        }
        refuseIf(
                argument != null
                        || service.commandLine().getParseResult().matchedOptions().stream()
                                .anyMatch(flag -> !OF_RESUMING.contains(flag.longestName())),
                "--resume takes the plan from the run folder, and no other change but --set budget=TIME or --set rounds=N");
        RunFolder folder = RunFolder.existing(resume);
        RunHeader header = folder.header();
        GoalRunner runner = Goals.runner(header.plan());
        for (String change : changes.overrides()) {
            header = header.with(runner.extended(change));
        }
        PreparedPlan prepared = new PreparedPlan(header.plan(), header.profiles(), Targets.of(header.plan()));
        return new TerminalRun(prepared.checked(), Installation.current(), folder, outputs).resume(header);
    }
}
