package rpcbench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.core.Units;
import rpcbench.model.Role;

/** The sentences that any report may open with: a cell's result, its limit, and the reasons for care. */
public final class Answer {
    private final Analysis analysis;

    public Answer(Analysis analysis) {
        this.analysis = analysis;
    }

    /** Whether the server was watched during the cell's trials, so that its limits could have been seen. */
    static boolean wasObserved(CellResult cell) {
        return cell.isMeasured() && !cell.evidence().jvms(Role.PROVIDER).isEmpty();
    }

    /** What one cell carried, and what held it there. */
    public static String result(CellResult cell) {
        return (carried(cell) + " " + limit(cell)).strip();
    }

    public static String carried(CellResult cell) {
        long failed = cell.allRequests().failed();
        String p99 = Text.latency(cell.total(), Percentiles::p99);
        return cell.label() + " carried " + Text.rate(cell) + (p99.isEmpty() ? "" : " at a p99 of " + p99 + " ms")
                + (failed == 0 ? "" : ", with " + Units.plural(failed, "failed request")) + ".";
    }

    /** Empty where there is nothing to say. */
    public static String limit(CellResult cell) {
        List<Finding> limits = cell.findings(FindingId.Kind.LIMIT);
        if (!limits.isEmpty()) {
            return ("Limited by " + Text.ids(limits) + ". "
                            + Glossary.meaning(limits.get(0).id()))
                    .strip();
        } else if (!cell.evidence().traffic().stated().isEmpty()
                || cell.settings().isOpenLoop()
                || !cell.isClean()) {
            return "";
        }
        return wasObserved(cell)
                ? "No limit was found: nothing that rpcbench watches was full."
                : "The server was not watched from the inside, so what limits it is not known.";
    }

    /** Empty if no cell failed or is in doubt. */
    Optional<String> warning() {
        Map<String, Predicate<CellResult>> reasons = new LinkedHashMap<>();
        reasons.put("failed", cell -> cell.status() == CellResult.Status.FAILED);
        reasons.put("did not finish", cell -> cell.status() == CellResult.Status.INCOMPLETE);
        reasons.put(
                "had failed requests",
                cell -> cell.status() != CellResult.Status.FAILED
                        && cell.allRequests().failed() > 0);
        Arrays.stream(FindingId.values())
                .filter(id -> id.kind() == FindingId.Kind.DOUBT)
                .forEach(id -> reasons.put("had the warning " + id, cell -> cell.has(id)));
        List<String> counts = new ArrayList<>();
        reasons.forEach((reason, applies) -> {
            long count = analysis.cells().stream().filter(applies).count();
            if (count > 0) {
                counts.add(Text.share(count, analysis.cells().size(), "cell") + " " + reason);
            }
        });
        return counts.isEmpty() ? Optional.empty() : Optional.of("Take care: " + String.join("; ", counts) + ".");
    }

    /** The headline of a run that names no winner. The argument says why it names none. */
    public Headline highest(String why) {
        boolean single = analysis.cells().size() == 1;

        return analysis.cells().stream()
                .filter(CellResult::isMeasured)
                .max(Comparator.comparing(CellResult::isClean)
                        .thenComparingDouble(cell -> cell.total().throughput()))
                .map(cell -> cell.total().anySucceeded()
                        ? new Headline(
                                single ? "How much did it carry?" : "Which cell carried the most?",
                                carried(cell),
                                List.of(single ? "" : why, limit(cell)))
                        : new Headline(
                                "How much did it carry?",
                                "Nothing: no request succeeded.",
                                List.of("The findings say why.")))
                .orElse(new Headline(
                        "How much did it carry?", "No trial has finished, so there is no result.", List.of()));
    }
}
