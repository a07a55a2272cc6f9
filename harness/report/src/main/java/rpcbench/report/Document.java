package rpcbench.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
 * @param highlights the tables that stand beside the main one, and that a terminal shows too
 * @param snippets settings to paste, by what they are for
 */
public record Document(
        String title,
        String brief,
        List<String> answer,
        List<String> notes,
        Table cells,
        List<Table> details,
        List<Case> cases,
        List<Table> conditions,
        List<Table> highlights,
        Map<String, String> snippets) {
    public Document(
            String title,
            String brief,
            List<String> answer,
            List<String> notes,
            Table cells,
            List<Table> details,
            List<Case> cases,
            List<Table> conditions) {
        this(title, brief, answer, notes, cells, details, cases, conditions, List.of(), Map.of());
    }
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
                .filter(cell -> (cell.isMeasured()
                                && (!analysis.run().header().isImported()
                                        || !cell.total().findings().isEmpty()))
                        || cell.status() == CellResult.Status.FAILED)
                .map(cell -> new Case(
                        cell.label(),
                        findings(analysis, cell).stream()
                                .anyMatch(finding -> finding.id().kind() == FindingId.Kind.LIMIT),
                        findings(analysis, cell),
                        cell.evidence().failures().stream()
                                .map(TrialRecord.Failure::message)
                                .toList(),
                        analysis.run().flameGraphs().getOrDefault(cell.index(), List.of())))
                .toList();
        StudyTables studies = new StudyTables(analysis);
        Optional<CapacityReport> capacity =
                analysis.capacities().stream().findAny().map(any -> new CapacityReport(analysis));
        return new Document(
                analysis.run().header().plan().name(),
                conditions.brief(),
                Answer.of(analysis, capacity.map(CapacityReport::answer), studies.sentences()),
                conditions.notes(),
                capacity.map(CapacityReport::table).orElseGet(tables::cells),
                Stream.concat(capacity.map(CapacityReport::steps).stream(), tables.details().stream())
                        .filter(table -> !table.rows().isEmpty())
                        .toList(),
                cases,
                conditions.tables(),
                Stream.of(
                                capacity.stream().map(any -> tables.cells()),
                                studies.all().stream(),
                                tables.highlights().stream())
                        .flatMap(each -> each)
                        .toList(),
                capacity.map(CapacityReport::snippets).orElse(Map.of()));
    }

    /** What limits a capacity shows in the steps past it, and not in the one that stands for the cell. */
    private static List<Finding> findings(Analysis analysis, CellResult cell) {
        return analysis.capacities().isEmpty()
                ? cell.total().findings()
                : Stream.concat(
                                analysis.capacities().get(cell.index()).limits().stream(),
                                cell.total().findings().stream()
                                        .filter(finding -> finding.id().kind() != FindingId.Kind.LIMIT))
                        .toList();
    }
}
