package rpcbench.report.measure;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.report.Gate;
import rpcbench.report.Table;

/** The gate of a load that has an objective. */
final class ObjectiveGate {
    private ObjectiveGate() {}

    static Gate of(List<TermResult> terms, boolean openLoop) {
        List<Gate.Case> cases = terms.stream()
                .map(term -> new Gate.Case(
                        term.term().text(),
                        term.isMet() ? Gate.Result.PASSED : Gate.Result.FAILED,
                        term.describe("it")))
                .toList();
        return new Gate(
                "objective",
                "The objective is " + (terms.stream().allMatch(TermResult::isMet) ? "met." : "missed."),
                Table.of(
                        "Objective",
                        "A failed request counts as infinitely slow."
                                + (openLoop ? "" : " A closed loop understates stalls; give --rate."),
                        terms,
                        List.of(
                                text("objective", term -> term.term().text()),
                                number("measured", TermResult::found),
                                text("result", term -> term.isMet() ? "met" : "MISSED"))),
                List.of(),
                cases);
    }

    /** For a load that ended before its time. It fails whatever its figures are, since the rest of the load might have differed. */
    static Gate ofUnfinished(List<TermResult> terms, String reason) {
        String why = "the load did not run to its end: " + reason;
        return new Gate(
                "objective",
                "The gate fails, because " + why + ".",
                Table.of(
                        "Objective",
                        "These figures cover only the part of the load that ran.",
                        terms,
                        List.of(text("objective", term -> term.term().text()), number("so far", TermResult::found))),
                List.of(),
                terms.stream()
                        .map(term -> new Gate.Case(term.term().text(), Gate.Result.FAILED, why))
                        .toList());
    }
}
