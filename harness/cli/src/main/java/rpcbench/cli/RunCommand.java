package rpcbench.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.Targets;
import rpcbench.process.service.Commands;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.RunExtension;
import rpcbench.runner.hosts.Installation;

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

    @Option(
            names = "--resume",
            paramLabel = "DIR",
            description =
                    "finish a run that was stopped or had failures. With --set budget=TIME or --set rounds=N, extend it.")
    private @Nullable Path resume;

    @Override
    public Integer call() throws IOException {
        Installation installation = Installation.current();
        if (resume != null) {
            if (planOptions.namesAFile() || out != null || dryRun || profile) {
                throw new BadInputException(
                        "--resume takes the plan from the run folder, and no other argument but --set budget=TIME or --set rounds=N");
            }
            RunFolder folder = RunFolder.existing(resume);
            RunHeader header = RunExtension.apply(folder.header(), planOptions.overrides());
            if (header.isImported()) {
                throw new BadInputException(resume + " was imported, and has nothing left to run");
            }
            return new TerminalRun(
                            new PreparedPlan(header.plan(), header.profiles(), Targets.of(header.plan())).checked(),
                            installation,
                            folder)
                    .resume(header);
        }
        PreparedPlan setup = planOptions.read(installation);
        if (dryRun) {
            System.out.print(DryRun.describe(setup));
            return Commands.DONE;
        }
        RunFolder folder = TerminalRun.folder(out, setup.plan().name());
        System.err.println(DryRun.summary(setup));
        List<String> command = Stream.concat(
                        planOptions.repeat(setup.plan().seed()).stream(),
                        Stream.of("--profile").filter(flag -> profile))
                .toList();
        return new TerminalRun(setup, installation, folder).begin(command, profile, header -> header, analysis -> {});
    }
}
