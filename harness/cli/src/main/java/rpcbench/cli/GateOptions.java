package rpcbench.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.report.Gate;

/** Where a gate's result goes. */
final class GateOptions {
    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            description = "also write the verdict as Markdown, for a pull request.")
    private @Nullable OutputFile markdown;

    @Option(names = "--junit", paramLabel = "FILE", description = "also write it as JUnit XML.")
    private @Nullable OutputFile junit;

    boolean isEmpty() {
        return markdown == null && junit == null;
    }

    void write(Gate gate) {
        OutputFile.write(markdown, gate::markdown);
        OutputFile.write(junit, gate::junit);
    }
}
