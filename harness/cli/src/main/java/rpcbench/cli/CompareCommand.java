package rpcbench.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.RunComparison;
import rpcbench.core.BadInputException;
import rpcbench.model.RunFolder;
import rpcbench.process.service.Commands;
import rpcbench.report.Gate;

/** The {@code compare} command. */
@Command(
        name = "compare",
        description = "Compares two runs; exits 1 on a regression or new failures.",
        sortOptions = false)
final class CompareCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "BASE", description = "the earlier run's folder.")
    private Path base = Path.of("");

    @Parameters(index = "1", paramLabel = "NEW", description = "the later run's folder.")
    private Path next = Path.of("");

    @Mixin
    private RegressionOptions regression = new RegressionOptions();

    @Mixin
    private GateOptions gate = new GateOptions();

    @Override
    public Integer call() {
        double allowed = regression.tolerance();
        RunComparison runs = RunComparison.of(
                Goals.report(RunFolder.existing(base).read()).comparable(),
                Goals.report(RunFolder.existing(next).read()).comparable(),
                allowed);
        Gate verdict = regression.gate(runs);
        System.out.print(verdict.terminal());
        gate.write(verdict);
        if (runs.pairs().isEmpty()) {
            throw new BadInputException("the runs have no settings in common, so nothing was compared");
        }
        return verdict.passes() ? Commands.DONE : Commands.FAILED;
    }
}
