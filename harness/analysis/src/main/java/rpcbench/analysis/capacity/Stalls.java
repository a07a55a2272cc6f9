package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;
import rpcbench.core.Units;
import rpcbench.model.Objective;

/**
 * The stalls in some steps at a set rate.
 *
 * @param lengths in seconds
 * @param seconds how long those steps lasted
 */
public record Stalls(List<Double> lengths, double seconds) {
    static Stalls in(List<StepResult> steps) {
        return new Stalls(
                steps.stream().flatMap(step -> step.stalls().stream()).toList(),
                steps.stream()
                        .mapToDouble(step -> Units.seconds(step.step().window()))
                        .sum());
    }

    /** One stall may be an accident. Two show what the service does. */
    public boolean recur() {
        return lengths.size() > 1;
    }

    /** The time in which two more are to be expected. */
    double secondsToMeetAgain() {
        return lengths.isEmpty() ? 0 : 2 * seconds / lengths.size();
    }

    /** Whether they recur, and the requests that are due during them are by themselves more than the objective allows, at any rate. */
    boolean ruleOut(Objective objective, Duration timeout) {
        return recur()
                && objective.terms().stream().anyMatch(term -> switch (term.subject()) {
                    case LATENCY -> shareWaitingOver(term.bound() / 1e3) > 1 - term.percentile() / 100;
                    case ERRORS -> shareWaitingOver(Units.seconds(timeout)) > term.bound();
                    case THROUGHPUT -> false;
                });
    }

    /** As a clause about the service. */
    public String describe() {
        return "it stalled %s in %s s of load, for up to %s s"
                .formatted(
                        lengths.size() == 1 ? "once" : lengths.size() + " times",
                        Units.count(Math.round(seconds)),
                        Units.figure(each().max().orElse(0)));
    }

    private double shareWaitingOver(double limitSeconds) {
        return each().map(length -> Math.max(0, length - limitSeconds)).sum() / seconds;
    }

    private DoubleStream each() {
        return lengths.stream().mapToDouble(Double::doubleValue);
    }
}
