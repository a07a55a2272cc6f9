package rpcbench.report;

import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;

/**
 * What one kind of study adds to a report. Each is made for every run, and adds nothing to a run that it does not fit.
 * To add one, implement this and list it in {@link #ofCells}: the terminal, Markdown and the page then show it.
 */
public interface StudyReport {
    /** The studies that look at each cell by itself, in the order that a report shows them. */
    static List<StudyReport> ofCells(Analysis analysis) {
        return List.of(
                new TimeoutReport(analysis),
                new SlowTailReport(analysis),
                new RestartReport(analysis),
                new IdleConnectionReport(analysis),
                new SoakReport(analysis),
                new ServiceReport(analysis),
                new MethodMixReport(analysis),
                new HostsReport(analysis));
    }

    /** They stand before the table of cells if the study has a headline, and otherwise after it. One that has neither rows nor charts is left out. */
    List<Section> sections();

    /** They open the report. */
    default List<Headline> headlines() {
        return List.of();
    }

    /** Sentences that qualify the headlines, and stand right after them. */
    default List<String> cautions() {
        return List.of();
    }

    /** Tables for reference, which a terminal leaves out. */
    default List<Table> details() {
        return List.of();
    }

    /** Whether this run's cells must not be ranked by their throughput or latency. */
    default boolean replacesRanking() {
        return false;
    }

    /** The findings to show for a cell, given those of its trials. */
    default List<Finding> findings(CellResult cell, List<Finding> found) {
        return found;
    }
}
