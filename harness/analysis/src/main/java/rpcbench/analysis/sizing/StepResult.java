package rpcbench.analysis.sizing;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.hipparchus.stat.descriptive.rank.Median;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.model.CapacityGoal;
import rpcbench.model.LoadResult;
import rpcbench.model.Objective;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;

/**
 * How one step of a capacity search went.
 *
 * @param missed why its rate does not count as held; empty if it does
 * @param overloaded whether the target fell behind, which no noise explains
 * @param meanSeconds of its successful requests
 * @param turnedAway whether requests failed as they do on connections that a server does not serve
 */
public record StepResult(
        CapacityGoal.Step step,
        List<String> missed,
        boolean overloaded,
        long ok,
        double meanSeconds,
        boolean turnedAway) {
    /** In a queue that is fed 1% more than it serves, latency grows by 1% of the time that passes. */
    private static final double GROWING = 0.01;

    private static final double NOTICEABLY_SLOWER = 1.1;
    private static final double FAR_BEHIND = 0.9;

    public static StepResult of(Objective objective, TrialRecord trial) {
        CapacityGoal.Step step = trial.extras().get(CapacityGoal.Step.FIELD).orElseThrow();
        Traffic traffic = new Traffic(trial.drivers(), Units.seconds(step.window()));
        Histogram latency = traffic.latency();
        // A loose objective can be met for a while by a queue that would go on growing.
        boolean overloaded = step.rate() != null
                && (traffic.errors().containsKey(FailureKind.UNSENT)
                        || traffic.total(LoadResult::okInWindow) + 3 * Math.sqrt((double) latency.getTotalCount())
                                < FAR_BEHIND * latency.getTotalCount()
                        || trial.ticks().stream().anyMatch(StepResult::latencyGrows));
        List<String> missed = Stream.concat(
                        TermResult.of(objective, traffic).stream()
                                .filter(term -> !term.isMet())
                                .map(term -> term.term().text() + " was " + term.found()),
                        Stream.of("the backlog grew").filter(reason -> overloaded))
                .toList();
        boolean turnedAway = traffic.errors().keySet().stream()
                .anyMatch(kind -> !Set.of(FailureKind.EXCEPTION, FailureKind.STATUS, FailureKind.BAD_REPLY)
                        .contains(kind));
        return new StepResult(step, missed, overloaded, traffic.requests().ok(), latency.getMean() / 1e9, turnedAway);
    }

    public boolean isMet() {
        return missed.isEmpty();
    }

    /** Of an open loop. */
    public double rate() {
        return requireNonNull(step.rate());
    }

    /** Of a closed loop, whose last requests end after its window. */
    double throughput() {
        return ok / (Units.seconds(step.window()) + meanSeconds);
    }

    /** By the median slope between pairs of seconds, which one stall does not move. */
    private static boolean latencyGrows(List<Tick> all) {
        List<Tick> ticks = all.stream().filter(tick -> tick.ok() > 0).toList();
        int half = (ticks.size() + 1) / 2;
        List<List<Tick>> pairs = IntStream.range(half, ticks.size())
                .mapToObj(later -> List.of(ticks.get(later - half), ticks.get(later)))
                .toList();
        ToDoubleFunction<ToDoubleFunction<List<Tick>>> median = figure ->
                new Median().evaluate(pairs.stream().mapToDouble(figure).toArray());
        return !pairs.isEmpty()
                && median.applyAsDouble(pair -> (pair.get(1).p50Millis()
                                        - pair.get(0).p50Millis())
                                / 1e3
                                / (pair.get(1).elapsedSeconds() - pair.get(0).elapsedSeconds()))
                        > GROWING
                && median.applyAsDouble(
                                pair -> pair.get(1).p50Millis() / pair.get(0).p50Millis())
                        > NOTICEABLY_SLOWER;
    }
}
