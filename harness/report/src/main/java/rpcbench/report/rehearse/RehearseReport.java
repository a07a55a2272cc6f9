package rpcbench.report.rehearse;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Start;
import rpcbench.analysis.rehearse.Stop;
import rpcbench.core.Units;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/**
 * Says what each event of a release costs the callers. It passes if no start and no stop loses calls or breaks the objective.
 *
 * @param analysis of the starts alone, since the other trials are meant to go wrong
 */
public record RehearseReport(Analysis analysis, List<Rehearsal> rehearsals) implements GoalReport, StudyReport {
    public static RehearseReport of(Run run) {
        List<Rehearsal> rehearsals = IntStream.range(
                        0, run.header().plan().cells().size())
                .mapToObj(cell -> new Rehearsal(run, cell))
                .toList();
        List<TrialRecord> shown = Stream.concat(
                        rehearsals.stream()
                                .flatMap(each -> each.starts().stream())
                                .map(Start::trial),
                        run.trials().stream().filter(trial -> trial.failure() != null))
                .toList();
        return new RehearseReport(Analysis.unranked(run.withTrials(shown)), rehearsals);
    }

    @Override
    public String method() {
        return "a rehearsal";
    }

    @Override
    public String trials() {
        return "as under each event, with one instance at a time; the table of cells covers the starts";
    }

    @Override
    public List<StudyReport> studies() {
        return List.of(this);
    }

    @Override
    public Optional<String> warning() {
        return Optional.of("Take care: the rehearsal did not finish.").filter(text -> !isComplete());
    }

    @Override
    public boolean isComplete() {
        return rehearsals.stream().allMatch(each -> each.nextStart().isEmpty());
    }

    @Override
    public List<Headline> headlines() {
        Stream<Headline> failures = rehearsals.stream()
                .flatMap(
                        each -> each.failure().stream()
                                .map(
                                        failure -> new Headline(
                                                named(each, "Did every instance run?"),
                                                "An instance failed: " + failure,
                                                List.of(
                                                        "Its log is in the run folder. Any other answer covers only the instances before it."))));
        return Stream.concat(failures, answers().stream()).toList();
    }

    private List<Headline> answers() {
        if (rehearsals.stream().allMatch(each -> each.starts().isEmpty())) {
            return List.of(new Headline(
                    "What does a release cost its callers?", "Not known: no start was measured.", List.of()));
        } else if (rehearsals.size() == 1) {
            return events(best()).stream().map(EventReport::headline).toList();
        }
        Stream<Headline> ofBest = events(best()).stream()
                .map(EventReport::headline)
                .map(own -> new Headline(
                        named(best(), own.question()), own.statement(), own.details(), own.tables(), own.snippets()));
        return Stream.concat(Stream.of(comparison()), ofBest).toList();
    }

    @Override
    public List<Section> sections() {
        return rehearsals.stream()
                .flatMap(each -> events(each).stream().map(event -> {
                    Section own = event.section();
                    Table table = own.table();
                    return new Section(
                            event.statement(),
                            new Table(
                                    named(each, table.title()),
                                    table.note(),
                                    table.heading(),
                                    table.numeric(),
                                    table.rows(),
                                    table.shades()),
                            own.charts());
                }))
                .toList();
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    /** The rules look for the limits of a steady load, which a start is not. */
    @Override
    public List<Finding> findings(CellResult cell, List<Finding> found) {
        return found.stream()
                .filter(finding -> EnumSet.of(
                                FindingId.WRONG_PROTOCOL,
                                FindingId.LOAD_STOPPED,
                                FindingId.OOM,
                                FindingId.GENERATOR_CPU,
                                FindingId.PORTS,
                                FindingId.OPEN_FILES)
                        .contains(finding.id()))
                .toList();
    }

    @Override
    public Gate gate() {
        List<Gate.Case> cases = new ArrayList<>();
        for (Rehearsal each : rehearsals) {
            if (!each.starts().isEmpty()) {
                cases.add(check(
                        each, new StartReport(each), each.startPasses() ? Gate.Result.PASSED : Gate.Result.FAILED));
            }
            if (!each.stops().isEmpty()) {
                cases.add(
                        check(each, new StopReport(each), each.stopPasses() ? Gate.Result.PASSED : Gate.Result.FAILED));
            }
        }
        List<Headline> answers = headlines();
        return new Gate(
                "rehearse",
                answers.stream()
                        .limit(rehearsals.size() == 1 ? answers.size() : 1)
                        .map(Headline::statement)
                        .collect(Collectors.joining(" ")),
                table(),
                answers.get(0).details(),
                cases);
    }

    /** Of several cells, those of the best. */
    @Override
    public Map<String, Object> fields() {
        return RehearseJson.of(best());
    }

    @Override
    public Map<String, Object> fieldsOf(CellResult cell) {
        return RehearseJson.of(rehearsals.get(cell.index()));
    }

    private static List<EventReport> events(Rehearsal rehearsal) {
        List<EventReport> events = new ArrayList<>();
        if (!rehearsal.starts().isEmpty()) {
            events.add(new StartReport(rehearsal));
        }
        if (!rehearsal.stops().isEmpty()) {
            events.add(new StopReport(rehearsal));
        }
        rehearsal.dependencies().forEach(search -> events.add(new DependencyReport(rehearsal, search)));
        return events;
    }

    private Gate.Case check(Rehearsal rehearsal, EventReport event, Gate.Result result) {
        return new Gate.Case(
                named(rehearsal, event.name() + " under " + rehearsal.goal().objective()), result, event.statement());
    }

    private static boolean passes(Rehearsal rehearsal) {
        return rehearsal.failure().isEmpty()
                && !rehearsal.stops().isEmpty()
                && rehearsal.startPasses()
                && rehearsal.stopPasses();
    }

    /** The one that passes, or else loses the fewest calls; and of those, the first to be healthy. */
    private Rehearsal best() {
        return Collections.min(
                rehearsals,
                Comparator.<Rehearsal, Boolean>comparing(each -> each.stops().isEmpty())
                        .thenComparing(each -> each.starts().isEmpty())
                        .thenComparing(each -> each.failure().isPresent())
                        .thenComparing(each -> !passes(each))
                        .thenComparingDouble(each -> each.meanFailedAtStart() + each.meanLostAtStop())
                        .thenComparingDouble(each ->
                                each.starts().isEmpty() ? 0 : healthy(each).mean()));
    }

    private Headline comparison() {
        List<String> passing = rehearsals.stream()
                .filter(RehearseReport::passes)
                .map(this::label)
                .toList();
        Rehearsal best = best();
        List<String> asSoon = rehearsals.stream()
                .filter(each -> passes(each)
                        && !each.equals(best)
                        && healthy(each).min() <= healthy(best).max())
                .map(this::label)
                .toList();
        String statement = passing.isEmpty()
                ? isComplete()
                        ? "None starts and stops cleanly. " + label(best) + " lost the fewest calls."
                        : "None has started and stopped cleanly so far, but not all were rehearsed to the end."
                : Text.allOf(passing) + (passing.size() == 1 ? " starts and stops" : " start and stop")
                        + " with no lost call, and within the objective.";
        return new Headline(
                "Which setup is safe to release?",
                statement,
                List.of(
                        passing.size() < 2
                                ? ""
                                : asSoon.isEmpty() && best.starts().size() > 2
                                        ? label(best) + " was healthy first in every start."
                                        : "These starts do not show which of them is healthy first.",
                        rehearsals.stream().anyMatch(each -> passes(each) && new StopReport(each).hadTooFewCalls())
                                ? "Hardly any call was under way at some stops, so those are not shown to be graceful."
                                : ""),
                List.of(table()),
                Map.of());
    }

    private Table table() {
        return Table.of(
                "Starts and stops",
                "Each figure is a mean, with its range. Times of a start count from when the command was run.",
                rehearsals.stream().filter(each -> !each.stops().isEmpty()).toList(),
                List.of(
                        text("cell", this::label),
                        number(
                                "listens",
                                each -> Range.of(
                                                each.starts(),
                                                start -> start.event().listeningSeconds())
                                        .seconds()),
                        number(
                                "healthy",
                                each -> Double.isFinite(healthy(each).max())
                                        ? healthy(each).seconds()
                                        : "not seen"),
                        number(
                                "start fails",
                                each -> Range.of(
                                                each.starts(),
                                                start -> start.health().failed())
                                        .calls()),
                        number(
                                "warming calls",
                                each -> new StartReport(each)
                                        .warmed()
                                        .map(start -> Units.count(start.setup().warmCalls()))
                                        .orElse("")),
                        number(
                                "stop loses",
                                each -> Range.of(each.stops(), Stop::lost).calls())));
    }

    private static Range healthy(Rehearsal rehearsal) {
        return Range.of(rehearsal.starts(), start -> start.healthySeconds().orElse(Double.POSITIVE_INFINITY));
    }

    private String named(Rehearsal rehearsal, String text) {
        return rehearsals.size() == 1 ? text : label(rehearsal) + ": " + text;
    }

    private String label(Rehearsal rehearsal) {
        return analysis.cells().get(rehearsal.cell()).label();
    }
}
