package rpcbench.report.capacity;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.analysis.capacity.SearchHistory;
import rpcbench.analysis.capacity.Stalls;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.sizing.Demand;
import rpcbench.core.Units;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.Snippets;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** The result of a capacity search, in words, tables and a chart. */
final class CapacityAnswer implements StudyReport {
    private final CapacityAnalysis search;

    private final CapacityGoal goal;
    private final List<Capacity> ranked;

    CapacityAnswer(CapacityAnalysis search) {
        this.search = search;
        goal = search.goal();
        ranked = search.ranked();
    }

    @Override
    public List<Headline> headlines() {
        List<String> answer = answer();
        List<String> opening = List.of(answer.get(0).split("(?<=\\.) (?=[A-Z])", 2));
        return List.of(new Headline(
                "How much load can it carry?",
                opening.get(0),
                Stream.concat(opening.stream().skip(1), answer.stream().skip(1)).toList(),
                List.of(),
                snippets()));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(table(), new CapacitySteps(search).chart()));
    }

    @Override
    public List<Table> details() {
        return List.of(new CapacitySteps(search).table());
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    /** What limits a capacity shows in the steps above it, and not in the step whose figures the cell has. */
    @Override
    public List<Finding> findings(CellResult cell, List<Finding> found) {
        return Stream.concat(
                        search.capacities().get(cell.index()).limits().stream(),
                        found.stream().filter(finding -> finding.id().kind() != FindingId.Kind.LIMIT))
                .toList();
    }

    List<String> answer() {
        List<String> paragraphs = new ArrayList<>(List.of(sentence(ranked.get(0))));
        if (ranked.size() > 1 && ranked.get(0).rate() > 0) {
            List<String> alike = ranked.stream()
                    .skip(1)
                    .filter(cell -> cell.above() != null
                            && cell.above().result().rate() > ranked.get(0).rate())
                    .map(search::label)
                    .toList();
            paragraphs.add("That is the highest of " + Units.plural(ranked.size(), "cell")
                    + (alike.isEmpty() ? "" : ", though its bracket overlaps that of " + String.join(", ", alike))
                    + ". Each was searched once, and a machine's speed drifts, so close rates decide nothing.");
        }
        ranked.stream().flatMap(this::interruptions).forEach(paragraphs::add);
        Double wanted = goal.targetRate();
        if (wanted != null) {
            paragraphs.add(recommended()
                    .map(cell -> "For %s calls/s, the smallest setup that holds it is %s, at %s of its %s."
                            .formatted(
                                    Units.figure(wanted),
                                    search.label(cell),
                                    Units.percent(wanted / cell.dependableRate()),
                                    goal.survive() == null ? "capacity" : "safe rate"))
                    .orElse("No setup was seen to hold " + Units.figure(wanted)
                            + (goal.survive() == null ? " calls/s." : " calls/s through a burst.")
                            + (search.best().dependableRate() == 0
                                    ? ""
                                    : " It would take %s of the best, with no head-room."
                                            .formatted(Units.count(Demand.machines(
                                                    wanted, search.best().dependableRate(), 1))))));
        }
        return paragraphs;
    }

    /** Settings to paste, by what they are for. */
    Map<String, String> snippets() {
        return recommended()
                .filter(cell -> !cell.settings().hasTarget())
                .map(cell -> Snippets.of(cell.settings()))
                .orElse(Map.of());
    }

    Table table() {
        return Table.of(
                "Capacity",
                "Calls a second under " + goal.objective() + ". The capacity lies between the two rates.",
                ranked,
                List.of(
                        text("cell", search::label),
                        number(
                                "holds",
                                cell -> cell.found() != null
                                        ? Units.figure(cell.rate())
                                        : cell.hasResult() ? "no rate" : "unfinished"),
                        number(
                                "fails at",
                                cell -> cell.above() == null
                                        ? ""
                                        : Units.figure(cell.above().result().rate())),
                        text(
                                "because",
                                cell -> cell.above() == null
                                        ? ""
                                        : String.join(
                                                ", ", cell.above().result().missed())),
                        number(
                                "connections",
                                cell -> cell.shown()
                                        .map(step ->
                                                Units.count(step.result().step().connections()))
                                        .orElse("")),
                        text("limited by", this::limits),
                        text(
                                "a floor",
                                cell -> cell.found() == null
                                        ? ""
                                        : cell.floors().isEmpty() ? "no" : "yes")));
    }

    private Optional<Capacity> recommended() {
        return Optional.ofNullable(goal.targetRate()).flatMap(rate -> Capacity.smallestHolding(rate, ranked));
    }

    private String sentence(Capacity cell) {
        StepResult above = cell.above() == null ? null : cell.above().result();
        if (!cell.hasResult()) {
            return cell.gaveUp()
                    ? "The search was given up, so there is no result."
                    : "The search is not over, so there is no result.";
        } else if (cell.endedByStalls()) {
            return "No rate meets %s, because of stalls: %s. The requests that are due during the stalls are more than the objective allows, and a lower rate did not end them."
                    .formatted(goal.objective(), cell.stalls().orElseThrow().describe());
        } else if (cell.found() == null) {
            return "No rate meets " + goal.objective()
                    + (above == null
                            ? ": no request succeeded."
                            : ": even at %s calls/s, %s."
                                    .formatted(Units.figure(above.rate()), String.join(", and ", above.missed())));
        }
        return "%s holds %s calls/s under %s, confirmed over %s s%s. Limited by: %s.%s"
                .formatted(
                        search.label(cell),
                        Units.figure(cell.rate()),
                        goal.objective(),
                        Text.whole(Units.seconds(cell.heldFor())),
                        above == null ? "" : "; at " + Units.figure(above.rate()) + " it does not",
                        limits(cell),
                        cell.floors().isEmpty()
                                ? ""
                                : " This is a floor: " + String.join(", and ", cell.floors()) + ".");
    }

    private Stream<String> interruptions(Capacity cell) {
        List<String> sentences = new ArrayList<>();
        if (cell.gaveUp()) {
            sentences.add("After %s, %s did not answer in time again within %s, so no more load was sent."
                    .formatted(
                            name(cell.steps().get(cell.steps().size() - 1).result()),
                            search.label(cell),
                            Units.formatTime(SearchHistory.PATIENCE)));
        }
        if (cell.beganCold()) {
            sentences.add(
                    "%s was still getting faster when its warm-up ran out of time, so it may carry more once it is warm."
                            .formatted(search.label(cell)));
        }
        Optional<Stalls> stalls =
                cell.stalls().filter(met -> met.recur() || cell.outages().isEmpty());
        stalls.filter(met -> !cell.endedByStalls())
                .ifPresent(met -> sentences.add(
                        "%s is not steady: %s. The last window was made long enough to meet such a stall again."
                                .formatted(search.label(cell), met.describe())));
        List<String> repeated = cell.outages().stream()
                .filter(outage ->
                        !outage.equals(cell.steps().get(cell.steps().size() - 1).result()))
                .map(CapacityAnswer::name)
                .toList();
        if (!repeated.isEmpty() && stalls.isEmpty()) {
            sentences.add(
                    "There was an outage: %s stopped answering during %s. The search waited for it and repeated the step, so the result leaves the outage out."
                            .formatted(search.label(cell), String.join(" and ", repeated)));
        }
        return sentences.stream();
    }

    private static String name(StepResult result) {
        return result.step().rate() == null
                ? "the probe with " + Units.plural(result.step().connections(), "connection")
                : "the step at " + Units.figure(result.rate()) + " calls/s";
    }

    private String limits(Capacity cell) {
        if (!cell.limits().isEmpty() || cell.above() == null) {
            return Text.ids(cell.limits());
        }
        return cell.settings().hasTarget() ? "the target itself" : "nothing that was full";
    }
}
