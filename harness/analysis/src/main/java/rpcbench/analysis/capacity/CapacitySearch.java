package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Workload;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.capacity.CapacityGoal.Phase;

/** Decides the next step of one cell's capacity search from those so far, so that a stopped search can go on. */
public record CapacitySearch(CapacityGoal goal, Settings cell, List<StepResult> results) {
    static final int MAX_CONNECTIONS = Concurrency.LIMIT;

    /** After this many steps the search confirms the best rate so far, however wide its bracket is. */
    private static final int MAX_STEPS = 48;

    private static final int MORE_CONNECTIONS = 4;

    private static final double GAIN = 1.1;
    private static final double NARROW = 1.04;
    private static final double MIN_RATE = 0.2;
    private static final double MAX_RATE = 10_000_000;

    /** Each confirmation that fails is followed by one at this share of its rate. */
    private static final List<Double> STEP_DOWN_SHARES = List.of(0.96, 0.92, 0.85, 0.7, 0.5, 0.25);

    private static final List<Double> CURVE = List.of(0.25, 0.5, 0.75, 0.9, 1.3);

    /** Empty once the search is over. */
    public Optional<CapacityGoal.Step> next() {
        List<StepResult> probes = in(Phase.PROBE);
        if (probes.isEmpty()) {
            return Optional.of(probe(Concurrency.atStart(cell)));
        } else if (probes.size() == results.size() && moreConnectionsMayHelp(probes)) {
            return Optional.of(probe(MORE_CONNECTIONS * last(probes).step().connections()));
        } else if (ceiling() == 0) {
            return Optional.empty();
        }
        return confirmed().map(found -> curve(found.rate())).orElseGet(this::narrow);
    }

    /** The highest rate that met the objective in the longer trial. */
    public Optional<StepResult> confirmed() {
        return in(Phase.CONFIRM).stream().filter(StepResult::isMet).findFirst();
    }

    /** The lowest rate that the search found not to be held. */
    public Optional<StepResult> lowestMiss() {
        return latestAtEachRate().filter(result -> !result.isMet()).min(Comparator.comparingDouble(StepResult::rate));
    }

    /** To three digits, and within the rates that the generator takes. */
    static double rounded(double rate) {
        return BigDecimal.valueOf(Math.max(MIN_RATE, Math.min(MAX_RATE, rate)))
                .round(new MathContext(3))
                .setScale(2, RoundingMode.HALF_UP)
                .doubleValue();
    }

    /** Whether more connections were tried, and gave no more throughput. */
    boolean hasEnoughConnections() {
        List<StepResult> probes = in(Phase.PROBE);
        return probes.size() > 1 && (last(probes).turnedAway() || !gained(probes));
    }

    private Optional<CapacityGoal.Step> narrow() {
        List<StepResult> failedConfirmations = in(Phase.CONFIRM);
        if (!failedConfirmations.isEmpty()) {
            return STEP_DOWN_SHARES.stream()
                    .skip(failedConfirmations.size() - 1L)
                    .findFirst()
                    .map(share -> step(
                            Phase.CONFIRM, share * last(failedConfirmations).rate()));
        }
        List<StepResult> tried = in(Phase.SEARCH);
        if (tried.isEmpty()) {
            return Optional.of(step(Phase.SEARCH, ceiling() / 2));
        }
        StepResult last = last(tried);
        // One stall can spoil a short step. The confirmation guards against the luck that a second try gives.
        long triesAtLastRate =
                tried.stream().filter(each -> each.rate() == last.rate()).count();
        if (!last.isMet() && !last.overloaded() && triesAtLastRate == 1) {
            return Optional.of(last.step());
        }
        double high = lowestMiss().map(StepResult::rate).orElse(Double.POSITIVE_INFINITY);
        double low = latestAtEachRate()
                .filter(StepResult::isMet)
                .mapToDouble(StepResult::rate)
                .filter(rate -> rate < high)
                .max()
                .orElse(0);
        if (low == 0) {
            return Optional.of(step(Phase.SEARCH, high / 4)).filter(step -> high > Math.max(MIN_RATE, ceiling() / 64));
        }
        CapacityGoal.Step between = step(
                Phase.SEARCH, Double.isInfinite(high) ? Math.max(1.25 * ceiling(), 1.5 * low) : Math.sqrt(low * high));
        double rate = requireNonNull(between.rate());
        if (results.size() >= MAX_STEPS) {
            return Optional.of(step(Phase.CONFIRM, low));
        } else if (high > NARROW * low && rate > low && rate < high) {
            return Optional.of(between);
        }
        // The upper bound may date from a bad moment. If it holds now, the search goes on above it.
        boolean boundStands = Double.isInfinite(high) || (last.rate() == high && triesAtLastRate > 1);
        return Optional.of(boundStands ? step(Phase.CONFIRM, low) : step(Phase.SEARCH, high));
    }

    private Optional<CapacityGoal.Step> curve(double found) {
        return CURVE.stream()
                .map(share -> step(Phase.CURVE, share * (share > 1 ? Math.max(found, ceiling()) : found)))
                .filter(step -> results.stream()
                        .noneMatch(tried -> tried.step().rate() != null
                                && Math.abs(tried.rate() / requireNonNull(step.rate()) - 1) < 0.08))
                .findFirst();
    }

    private boolean moreConnectionsMayHelp(List<StepResult> probes) {
        StepResult last = last(probes);
        return goal.fitsConnections()
                && last.ok() > 0
                && !last.turnedAway()
                && MORE_CONNECTIONS * last.step().connections() <= MAX_CONNECTIONS
                && (probes.size() == 1 || gained(probes));
    }

    private static boolean gained(List<StepResult> probes) {
        return last(probes).throughput() > GAIN * probes.get(probes.size() - 2).throughput();
    }

    /** As many as the last probe had; if the server left some of those waiting, as many as it served. */
    private int connections() {
        List<StepResult> probes = in(Phase.PROBE);
        StepResult last = last(probes);
        if (!goal.fitsConnections() || !last.turnedAway()) {
            return last.step().connections();
        }
        long served =
                Math.round(last.throughput() * last.meanSeconds() / cell.get(Keys.PIPELINE) / cell.get(Keys.CONSUMERS));
        return (int) Math.max(
                served,
                probes.size() > 1 ? probes.get(probes.size() - 2).step().connections() : cell.get(Keys.DRIVER_THREADS));
    }

    /** The most that a closed loop got: a guess at where the target saturates. */
    private double ceiling() {
        return in(Phase.PROBE).stream()
                .mapToDouble(StepResult::throughput)
                .max()
                .orElse(0);
    }

    private CapacityGoal.Step probe(int connections) {
        return new CapacityGoal.Step(
                Phase.PROBE, null, connections, Duration.ZERO, goal.step().dividedBy(2));
    }

    /** Slow or rare calls get a longer window. */
    private CapacityGoal.Step step(Phase phase, double wanted) {
        double rate = rounded(wanted);
        double latency = in(Phase.PROBE).get(0).meanSeconds();
        Workload workload = cell.get(Keys.WORKLOAD);
        double seconds = Math.max(
                Units.seconds(goal.step()),
                Math.floor(Math.max(
                        10 * latency, Math.min(5, (workload.hasTail() ? 2 / workload.slowShare() : 50) / rate))));
        double window = phase == Phase.CONFIRM ? Math.max(Units.seconds(goal.confirmation()), 2 * seconds) : seconds;
        return new CapacityGoal.Step(
                phase,
                rate,
                connections(),
                Duration.ofMillis(Math.round(1000 * Math.max(0.25, 2 * latency))),
                Duration.ofMillis(Math.round(1000 * window)));
    }

    private Stream<StepResult> latestAtEachRate() {
        return Stream.of(Phase.SEARCH, Phase.CONFIRM, Phase.HOLD)
                .flatMap(phase -> in(phase).stream())
                .collect(Collectors.toMap(StepResult::rate, result -> result, (earlier, later) -> later))
                .values()
                .stream();
    }

    List<StepResult> in(Phase phase) {
        return results.stream().filter(result -> result.step().phase() == phase).toList();
    }

    private static StepResult last(List<StepResult> results) {
        return results.get(results.size() - 1);
    }
}
