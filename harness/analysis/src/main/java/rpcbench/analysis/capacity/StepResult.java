package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Objective;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;

/**
 * How one step of a capacity search went.
 *
 * @param missed why its rate does not count as held; empty if it does
 * @param overloaded whether the target fell behind
 * @param meanSeconds of its successful requests
 * @param turnedAway whether requests failed as they do on connections that a server does not serve
 * @param timedOut whether some requests got no reply in time, so that the service may still be working on them
 * @param stalled whether the service stopped answering all at once
 * @param stalls the length in seconds of each time that it held up all requests, in an open loop
 */
public record StepResult(
        CapacityGoal.Step step,
        List<String> missed,
        boolean overloaded,
        long ok,
        double meanSeconds,
        boolean turnedAway,
        boolean timedOut,
        boolean stalled,
        List<Double> stalls) {
    public static StepResult of(Objective objective, Settings cell, TrialRecord trial) {
        return of(objective, cell, trial.extras().get(CapacityGoal.Step.FIELD).orElseThrow(), trial);
    }

    public static StepResult of(Objective objective, Settings cell, CapacityGoal.Step step, TrialRecord trial) {
        Traffic traffic = new Traffic(trial.drivers(), Units.seconds(step.window()));
        Histogram latency = traffic.latency();
        // A loose objective can be met for a while by a queue that would go on growing.
        boolean overloaded = step.rate() != null && Backlog.grows(traffic, latency.getTotalCount(), trial.ticks());
        List<String> missed = new ArrayList<>(TermResult.missed(objective, traffic));
        if (overloaded) {
            missed.add("the backlog grew");
        }

        boolean turnedAway = traffic.errors().keySet().stream()
                .anyMatch(kind -> !Set.of(FailureKind.EXCEPTION, FailureKind.STATUS, FailureKind.BAD_REPLY)
                        .contains(kind));
        Duration timeout = cell.viaConsumer() ? cell.get(Keys.TIMEOUT) : cell.driverTimeout();
        boolean stalled = Stall.happened(step, traffic, latency, trial.ticks(), timeout);
        Double rate = step.rate();
        return new StepResult(
                step,
                missed,
                overloaded,
                traffic.requests().ok(),
                latency.getMean() / 1e9,
                turnedAway,
                traffic.errors().containsKey(FailureKind.TIMEOUT),
                stalled,
                rate == null || trial.ticks().isEmpty()
                        ? List.of()
                        : Stall.lengths(rate, latency, trial.ticks().get(0), stalled));
    }

    public boolean isMet() {
        return missed.isEmpty();
    }

    /** Of an open loop. */
    public double rate() {
        return requireNonNull(step.rate());
    }

    /** The last requests end after the window. */
    double throughput() {
        return ok / (Units.seconds(step.window()) + meanSeconds);
    }
}
