package rpcbench.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.model.RunFolder;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Reports;

/** The files that hold a run's result for other programs. */
final class ResultFiles {
    @Option(names = "--json", paramLabel = "FILE", description = "also write the result as JSON.")
    private @Nullable OutputFile json;

    @Mixin
    GateOptions gate = new GateOptions();

    /** Writes the folder's reports and the files that were asked for, prints the result, and returns the verdict. */
    Gate publish(GoalReport report, RunFolder folder) {
        if (folder.holdsRun()) {
            Reports.files(report).forEach(folder::write);
        }
        System.out.print(report.terminal());
        report.remark().ifPresent(System.err::println);
        if (folder.holdsRun()) {
            System.out.println("\nReport: "
                    + folder.root().resolve(Reports.PAGE).toAbsolutePath().normalize());
        }
        OutputFile.write(json, report::json);
        Gate verdict = report.verdict();
        gate.write(verdict);
        return verdict;
    }
}
