package rpcbench.analysis.rehearse;

import java.util.List;
import java.util.Optional;
import rpcbench.model.CallTally;
import rpcbench.model.Objective;

/** Holds the calls of a timeline against an objective. As everywhere, a failed call counts as infinitely slow. */
public record ObjectiveCheck(Objective objective) {
    /** Bad calls with no more than this many good slices between them belong to one bad spell. */
    private static final int GAP_SLICES = 3;

    /** What the generator must count slow calls by. */
    public List<Double> boundsMillis() {
        return latencyTerms().stream().map(Objective.Term::bound).toList();
    }

    public Optional<Double> tightestMillis() {
        return boundsMillis().stream().min(Double::compare);
    }

    /** The seconds in which this rate gives enough calls to judge by, within limits. */
    static double secondsFor(int calls, double rate, double least, double most) {
        return Math.max(least, Math.min(most, calls / rate));
    }

    public boolean holds(CallTally tally) {
        return holdsAmong(tally, (double) tally.calls());
    }

    /** Whether the objective would hold if the tally's bad calls were the only ones among this many. */
    boolean holdsAmong(CallTally tally, double calls) {
        List<Objective.Term> latencies = latencyTerms();
        return calls == 0
                || objective.terms().stream()
                        .allMatch(term -> term.subject() == Objective.Subject.LATENCY
                                ? tally.slowerThan(latencies.indexOf(term)) + tally.failed()
                                        <= calls * (100 - term.percentile()) / 100 + 1e-9
                                : term.allows(tally.failed() / calls));
    }

    /**
     * The slice from which the objective holds in every window of that many slices. It is 0 if no window breaks it, and
     * otherwise the end of the last bad spell.
     */
    public int holdsFrom(List<CallTally> slices, int window) {
        for (int from = Math.max(0, slices.size() - window); from >= 0; from--) {
            if (!holds(CallTally.sum(slices.subList(from, Math.min(slices.size(), from + window))))) {
                return endOfBadSpell(slices, from);
            }
        }
        return 0;
    }

    /** How many of a tally's failures are more than a service explains that always fails some calls, as the second tally shows. */
    static long excessFailures(CallTally tally, CallTally usual) {
        double expected = usual.calls() == 0 ? 0 : (double) tally.calls() * usual.failed() / usual.calls();
        double variance = usual.calls() == 0 ? 0 : expected * (1 + (double) tally.calls() / usual.calls());
        return tally.failed() <= expected + 3 * Math.sqrt(variance) ? 0 : Math.round(tally.failed() - expected);
    }

    private int endOfBadSpell(List<CallTally> slices, int from) {
        int end = from;
        for (int index = from; index < slices.size() && (end == from || index - end <= GAP_SLICES); index++) {
            end = holds(slices.get(index)) ? end : index + 1;
        }
        return end;
    }

    private List<Objective.Term> latencyTerms() {
        return objective.terms().stream()
                .filter(term -> term.subject() == Objective.Subject.LATENCY)
                .toList();
    }
}
