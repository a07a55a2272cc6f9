package rpcbench.report;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.model.TrialRecord;

/**
 * A report's content, before it has a format.
 *
 * @param brief one line on what ran, and where
 * @param headlines the answers that it opens with
 * @param cautions how the answers were measured, and why to doubt them
 * @param notes what a reader must know to read the tables correctly
 * @param leading the sections that support a headline, which stand before the table of cells
 * @param ranked whether the cells may be ranked by throughput or latency
 * @param following the other sections
 * @param details tables for reference, which a terminal leaves out
 */
public record Document(
        String title,
        String brief,
        List<Headline> headlines,
        List<String> cautions,
        List<String> notes,
        List<Section> leading,
        boolean ranked,
        Table cells,
        List<Section> following,
        List<FindingGroup> findings,
        List<Attachment> failures,
        List<Attachment> flameGraphs,
        List<Table> details,
        Glossary glossary) {
    /** What belongs to one cell: why a trial failed, or the path of a flame graph within the run folder. */
    public record Attachment(String cell, String text) {}

    static Document of(GoalReport report) {
        Analysis analysis = report.analysis();
        List<StudyReport> studies = report.studies();
        boolean ranked = studies.stream().noneMatch(StudyReport::replacesRanking);
        Function<CellResult, List<Finding>> findings = cell -> findings(studies, cell);
        CellTables tables = new CellTables(analysis);
        List<CellResult> cells = tables.ranked();
        List<FindingGroup> groups = FindingGroup.of(cells, findings);
        Conditions conditions = new Conditions(analysis);

        List<ReplyWarning> replies = ReplyWarning.of(analysis);
        return new Document(
                analysis.run().header().plan().name(),
                conditions.brief(report.method()),
                Stream.concat(ReplyWarning.headline(replies).stream(), headlines(analysis, studies).stream())
                        .toList(),
                Stream.of(
                                replies.stream()
                                        .filter(warning -> !warning.leads())
                                        .map(ReplyWarning::text),
                                studies.stream().flatMap(study -> study.cautions().stream()),
                                report.warning().stream())
                        .flatMap(each -> each)
                        .toList(),
                conditions.notes(),
                sections(studies.stream().filter(study -> !study.headlines().isEmpty())),
                ranked,
                tables.cells(findings, ranked),
                sections(studies.stream().filter(study -> study.headlines().isEmpty())),
                groups,
                attachments(
                        cells,
                        cell -> cell.evidence().failures().stream()
                                .map(TrialRecord.Failure::message)
                                .distinct()
                                .toList()),
                attachments(cells, cell -> analysis.run().flameGraphs().getOrDefault(cell.index(), List.of())),
                withFigures(Stream.of(
                                studies.stream().flatMap(study -> study.details().stream()),
                                Stream.of(PairTable.of(analysis), tables.costs()),
                                conditions.tables(report::trials).stream())
                        .flatMap(each -> each)),
                new Glossary(analysis.run().header().plan().cells(), groups));
    }

    static List<Headline> headlines(Analysis analysis, List<StudyReport> studies) {
        List<Headline> own =
                studies.stream().flatMap(study -> study.headlines().stream()).toList();
        return own.isEmpty()
                ? List.of(new Answer(analysis)
                        .highest("No two cells could be compared under the same load, so this is no recommendation."))
                : own;
    }

    /** The opening of the report as plain paragraphs. */
    List<String> answer() {
        return Stream.concat(headlines.stream().map(Headline::paragraph), cautions.stream())
                .toList();
    }

    private static List<Section> sections(Stream<StudyReport> studies) {
        return studies.flatMap(study -> study.sections().stream())
                .filter(section -> !section.isEmpty())
                .toList();
    }

    private static List<Finding> findings(List<StudyReport> studies, CellResult cell) {
        List<Finding> found = cell.total().findings();
        for (StudyReport study : studies) {
            found = study.findings(cell, found);
        }
        return found;
    }

    private static List<Attachment> attachments(List<CellResult> cells, Function<CellResult, List<String>> texts) {
        return cells.stream()
                .flatMap(cell -> texts.apply(cell).stream().map(text -> new Attachment(cell.label(), text)))
                .toList();
    }

    private static List<Table> withFigures(Stream<Table> tables) {
        return tables.filter(table -> table.heading().size() > 1).toList();
    }
}
