package rpcbench.cli;

import picocli.CommandLine.Option;
import rpcbench.core.settings.Syntax;
import rpcbench.process.service.Commands;

/** The flags that say when a comparison of two versions fails a build. */
final class RegressionOptions {
    @Option(
            names = "--max-regression",
            paramLabel = "PERCENT",
            description = "the loss that is no regression. Default: 5%%.")
    private String tolerance = "5%";

    @Option(names = "--fail-on-undecided", description = "also exit 1 if a regression is neither shown nor ruled out.")
    private boolean failOnUndecided;

    /** As a share, such as 0.05. */
    double tolerance() {
        return Commands.flag("--max-regression", Syntax.share(), tolerance);
    }

    boolean failsOnUndecided() {
        return failOnUndecided;
    }
}
