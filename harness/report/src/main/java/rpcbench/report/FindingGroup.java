package rpcbench.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Words;

/**
 * One finding, with all the cells that share it, so that a report says it once.
 *
 * @param where how many of the run's cells have it, in words
 * @param cases one for each piece of advice
 */
public record FindingGroup(FindingId id, String where, List<Case> cases) {
    /** The cells that get the same advice. */
    public record Case(String advice, List<Sighting> sightings) {
        /** The first cell's evidence stands for them all. */
        public String example() {
            Sighting first = sightings.get(0);
            return (sightings.size() == 1 ? "With " : "For example, with ") + first.cell() + ": " + first.evidence()
                    + ".";
        }

        public List<Sighting> others() {
            return sightings.subList(1, sightings.size());
        }
    }

    public record Sighting(String cell, String evidence) {}

    /** Faults first, then limits, then doubts. */
    static List<FindingGroup> of(List<CellResult> cells, Function<CellResult, List<Finding>> findings) {
        Map<FindingId, Map<String, List<Sighting>>> byId = new EnumMap<>(FindingId.class);
        cells.forEach(cell -> findings.apply(cell)
                .forEach(finding -> byId.computeIfAbsent(finding.id(), id -> new LinkedHashMap<>())
                        .computeIfAbsent(finding.advice(), advice -> new ArrayList<>())
                        .add(new Sighting(cell.label(), finding.evidence()))));
        List<FindingId.Kind> order = List.of(FindingId.Kind.FAULT, FindingId.Kind.LIMIT, FindingId.Kind.DOUBT);
        return byId.entrySet().stream()
                .map(group -> new FindingGroup(
                        group.getKey(),
                        "in "
                                + Text.share(
                                        group.getValue().values().stream()
                                                .mapToInt(List::size)
                                                .sum(),
                                        cells.size(),
                                        "cell"),
                        group.getValue().entrySet().stream()
                                .map(advice -> new Case(advice.getKey(), advice.getValue()))
                                .toList()))
                .sorted(Comparator.comparing(group -> order.indexOf(group.id().kind())))
                .toList();
    }

    public String kind() {
        return Words.of(id.kind());
    }

    public String meaning() {
        return Glossary.meaning(id);
    }
}
