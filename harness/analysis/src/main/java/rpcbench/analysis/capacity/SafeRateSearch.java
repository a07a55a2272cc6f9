package rpcbench.analysis.capacity;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.capacity.CapacityGoal;

/**
 * Decides the next burst from those so far. Each takes long, so the search stops at a wider bracket than that of a capacity.
 *
 * @param capacity the step that confirmed the cell's capacity
 */
record SafeRateSearch(CapacityGoal goal, BurstGoal burst, Settings cell, StepResult capacity, List<BurstResult> all) {
    private static final double BURST_FACTOR = 2;
    private static final double NARROW = 1.12;

    /** Most services that recover from half their capacity do so from nearly all of it, so this share is tried second. */
    private static final double NEARLY_ALL = 0.9;

    private static final double LOWEST_SHARE = 0.03;
    private static final double SPARE_CONNECTIONS = 1.1;

    /** After this many steps that failed even before their burst, the service is taken not to serve that many connections. */
    private static final int FALSE_STARTS = 2;

    /** A service can recover from one burst by luck. */
    private static final int BURSTS_TO_CONFIRM = 3;

    /** Empty once the search is over. */
    Optional<BurstStep> next() {
        double top = capacity.rate();
        Optional<Double> low = highestRecovered().map(BurstResult::rate);
        Optional<Double> high = lowestNotRecovered().map(BurstResult::rate);
        Optional<Double> rate;
        if (low.isEmpty()) {
            rate = Optional.of(high.orElse(top) / 2).filter(half -> half >= LOWEST_SHARE * top);
        } else if (high.isEmpty()) {
            rate = Optional.of(low.get() < CapacitySearch.rounded(NEARLY_ALL * top) ? NEARLY_ALL * top : top);
        } else {
            rate = Optional.of(Math.sqrt(low.get() * high.get())).filter(between -> high.get() > NARROW * low.get());
        }
        return rate.map(CapacitySearch::rounded)
                .filter(untried -> counted().stream().noneMatch(result -> result.rate() == untried))
                .or(() -> low.filter(best -> !isConfirmed(best)))
                .map(next -> new BurstStep(next, burstRate(), connections(), burst, check()));
    }

    private boolean isConfirmed(double rate) {
        return goal.hold() == null
                || counted().stream().filter(result -> result.rate() == rate).count() >= BURSTS_TO_CONFIRM;
    }

    /** Without the first steps, if they failed before their burst. */
    List<BurstResult> counted() {
        return all.subList(falseStarts(), all.size());
    }

    /** Below every rate at which the service failed to recover, even once. */
    Optional<BurstResult> highestRecovered() {
        double failed = lowestNotRecovered().map(BurstResult::rate).orElse(Double.POSITIVE_INFINITY);
        return counted().stream()
                .filter(result -> result.rate() < failed)
                .max(Comparator.comparingDouble(BurstResult::rate));
    }

    Optional<BurstResult> lowestNotRecovered() {
        return counted().stream()
                .filter(result -> !result.recovered())
                .min(Comparator.comparingDouble(BurstResult::rate));
    }

    double burstRate() {
        return CapacitySearch.rounded(BURST_FACTOR * capacity.rate());
    }

    /**
     * Enough for each driver that no request waits for one. Independent callers do not wait for each other, and a generator that
     * made them wait would shield the service. A request is open until it has used up its attempts, or, with a long time-out,
     * until the backlog of the burst is served.
     */
    int connectionsNeeded() {
        double timeout = Units.seconds(cell.viaConsumer() ? cell.get(Keys.TIMEOUT) : cell.driverTimeout());
        double longestWait = Units.seconds(burst.length()) + capacity.meanSeconds();
        double open = timeout > BURST_FACTOR * longestWait ? longestWait : timeout * (1 + cell.get(Keys.RETRIES));
        return (int)
                Math.ceil(SPARE_CONNECTIONS * burstRate() * open / cell.get(Keys.PIPELINE) / cell.get(Keys.CONSUMERS));
    }

    int connections() {
        int ofCapacity = capacity.step().connections();
        boolean workerForEach = !cell.hasTarget()
                && !cell.viaConsumer()
                && cell.get(Keys.SERVER).spendsWorkerPerConnection();
        return !goal.fitsConnections() || workerForEach || falseStarts() == FALSE_STARTS
                ? ofCapacity
                : Math.max(ofCapacity, Math.min(CapacitySearch.MAX_CONNECTIONS, connectionsNeeded()));
    }

    private int falseStarts() {
        return (int) all.stream()
                .limit(FALSE_STARTS)
                .takeWhile(result -> !result.startedWell())
                .count();
    }

    /** Slow calls need a longer look. */
    private Duration check() {
        return Duration.ofSeconds(
                Math.max(goal.step().toSeconds(), Math.max(goal.confirmation().toSeconds() / 5, (long)
                        (4 * capacity.meanSeconds()))));
    }
}
