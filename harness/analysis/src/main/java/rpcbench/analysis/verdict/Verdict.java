package rpcbench.analysis.verdict;

import java.util.List;

/**
 * What may be claimed of a candidate against a reference: a new build against the old one, a setup against its rivals, or a rate
 * against an objective. A goal's schedule mends the doubts while it has time, and its report prints those that are left.
 *
 * @param doubts those that keep the outcome undecided; a claim has none
 */
public record Verdict(Outcome outcome, List<Doubt> doubts) {
    /** How the candidate did. */
    public enum Outcome {
        /** It is shown to be ahead. */
        BETTER,
        /** A loss that matters is ruled out. */
        GOOD_ENOUGH,
        /** It is shown to be behind. */
        WORSE,
        /** It gives other answers, so its speed says nothing. */
        DIFFERENT,
        UNDECIDED;

        public boolean passes() {
            return this == BETTER || this == GOOD_ENOUGH;
        }
    }

    /** The outcome that the figures give, unless one of the doubts could have caused it. */
    public static Verdict of(Outcome measured, List<Doubt> doubts) {
        List<Doubt> binding =
                doubts.stream().filter(doubt -> doubt.binds(measured)).toList();
        return new Verdict(binding.isEmpty() ? measured : Outcome.UNDECIDED, binding);
    }

    public static Verdict of(Outcome measured) {
        return of(measured, List.of());
    }

    public boolean has(Doubt.Kind kind) {
        return doubts.stream().anyMatch(doubt -> doubt.kind() == kind);
    }

    /** The same verdict, with the candidate and the reference exchanged. */
    public Verdict inverse() {
        return new Verdict(
                outcome == Outcome.BETTER ? Outcome.WORSE : outcome == Outcome.WORSE ? Outcome.BETTER : outcome,
                doubts);
    }
}
