package rpcbench.report;

import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.TrialRecord;

/**
 * A report's content, before it has a format.
 *
 * @param answer its opening paragraphs
 * @param cases one for each cell, in the order of the main table
 */
public record Document(
        String title,
        String brief,
        List<String> answer,
        List<String> notes,
        Table cells,
        List<Table> details,
        List<Case> cases,
        List<Table> conditions) {
    /**
     * What was found in one cell.
     *
     * @param failures why trials failed, with log lines
     * @param flameGraphs paths within the run folder
     */
    public record Case(
            String label, boolean limitFound, List<Finding> findings, List<String> failures, List<String> flameGraphs) {
        public boolean isAlarming() {
            return !failures.isEmpty()
                    || findings.stream().anyMatch(finding -> finding.id().kind() == FindingId.Kind.FAULT);
        }

        public String summary() {
            return findings.isEmpty() ? "no limit found" : Text.ids(findings);
        }
    }

    static Document of(Analysis analysis) {
        Tables tables = new Tables(analysis);
        Conditions conditions = new Conditions(analysis);
        List<Case> cases = tables.ranked().stream()
                .filter(cell -> cell.isMeasured() || cell.status() == CellResult.Status.FAILED)
                .map(cell -> new Case(
                        cell.label(),
                        !cell.findings(FindingId.Kind.LIMIT).isEmpty(),
                        cell.total().findings(),
                        cell.evidence().failures().stream()
                                .map(TrialRecord.Failure::message)
                                .toList(),
                        analysis.run().flameGraphs().getOrDefault(cell.index(), List.of())))
                .toList();
        return new Document(
                analysis.run().header().plan().name(),
                conditions.brief(),
                Answer.of(analysis),
                conditions.notes(),
                tables.cells(),
                tables.details(),
                cases,
                conditions.tables());
    }
}
