package rpcbench.report.imported;

import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.model.Run;
import rpcbench.report.Answer;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.HostsReport;
import rpcbench.report.LoadSweepReport;
import rpcbench.report.Reports;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;

/** Shows saved output as it is, and names no winner. */
public record ImportReport(Analysis analysis) implements GoalReport {
    public static ImportReport of(Run run) {
        return new ImportReport(Analysis.unranked(run));
    }

    @Override
    public String method() {
        return "imported from saved output";
    }

    @Override
    public List<StudyReport> studies() {
        return List.of(new Highest(analysis), new LoadSweepReport(analysis, false), new HostsReport(analysis));
    }

    @Override
    public Gate gate() {
        return new Gate("import", Reports.headlines(this).get(0).statement(), Table.NONE, List.of(), List.of());
    }

    private record Highest(Analysis analysis) implements StudyReport {
        @Override
        public List<Headline> headlines() {
            return List.of(new Answer(analysis)
                    .highest("A single saved result has no error estimate, so this names no winner."));
        }

        @Override
        public List<Section> sections() {
            return List.of();
        }
    }
}
