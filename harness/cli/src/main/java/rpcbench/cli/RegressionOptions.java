package rpcbench.cli;

import picocli.CommandLine.Option;
import rpcbench.analysis.RunComparison;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Syntax;
import rpcbench.process.service.Commands;
import rpcbench.report.ComparisonGate;
import rpcbench.report.Gate;

/** The flags that say when a comparison of two versions fails a build. */
final class RegressionOptions {
    @Option(
            names = "--max-regression",
            paramLabel = "PERCENT",
            description = "the loss that is no regression. Default: 5%%.")
    private String tolerance = "5%";

    @Option(
            names = "--fail-on-undecided",
            description = "exit 1 if a regression is neither shown nor ruled out, as versus does by default.")
    private boolean failOnUndecided;

    @Option(names = "--no-fail-on-undecided", description = "exit 0 then.")
    private boolean passOnUndecided;

    /** As a share, such as 0.05. */
    double tolerance() {
        return Commands.flag("--max-regression", Syntax.share(), tolerance);
    }

    boolean failsOnUndecided() {
        if (failOnUndecided && passOnUndecided) {
            throw new BadInputException("give --fail-on-undecided or --no-fail-on-undecided, not both");
        }
        return !passOnUndecided;
    }

    /** Two stored runs cannot be measured on, so by default an undecided cell fails only if its measured loss is past the limit. */
    Gate gate(RunComparison runs) {
        Gate gate = ComparisonGate.of(runs, failsOnUndecided());
        return failOnUndecided ? gate.failingUndecided() : gate;
    }
}
