package rpcbench.cli;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rpcbench.analysis.Analysis;
import rpcbench.model.RunFolder;
import rpcbench.report.Reports;

/** The {@code report} command. */
@Command(name = "report", description = "Rebuilds a run's reports from its folder.")
final class ReportCommand implements Runnable {
    @Parameters(paramLabel = "DIR", description = "the run folder.")
    private Path folder = Path.of("");

    @Override
    public void run() {
        rebuild(RunFolder.existing(folder));
    }

    /** Writes the report files, and prints the table and the page's path. */
    static Analysis rebuild(RunFolder folder) {
        Analysis analysis = Analysis.of(folder.read(damage -> System.err.println("warning: " + damage)));
        System.out.print(Reports.write(analysis, folder::write));
        System.out.println("\nReport: "
                + folder.root().resolve(Reports.PAGE).toAbsolutePath().normalize());
        return analysis;
    }
}
