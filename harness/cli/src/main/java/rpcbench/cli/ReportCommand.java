package rpcbench.cli;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import rpcbench.model.RunFolder;

/** The {@code report} command. */
@Command(name = "report", description = "Rebuilds a run's reports from its folder.")
final class ReportCommand implements Runnable {
    @Parameters(paramLabel = "DIR", description = "the run folder.")
    private Path root = Path.of("");

    @Mixin
    private ResultFiles files = new ResultFiles();

    @Override
    public void run() {
        RunFolder folder = RunFolder.existing(root);
        files.publish(Goals.report(folder.read(damage -> System.err.println("warning: " + damage))), folder);
    }
}
