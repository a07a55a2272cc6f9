package rpcbench.analysis.tune;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.concurrency.LoadLevels;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.Units;
import rpcbench.model.LoadChoice;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;

/**
 * The uncounted windows that come before a cell's rounds. They show how long its calls take, and may double its callers until that
 * gains nothing.
 *
 * @param shortest the length of a window for quick calls
 */
record CallerRamp(StageRecords records, List<TrialRecord> probes, int start, boolean doubles, Duration shortest) {
    private static final int MOST_CALLERS = 2048;
    private static final int CALLS_IN_A_WINDOW = 5;
    private static final double LONGEST_SECONDS = 20;
    private static final double SHORTEST_LEAD_IN_SECONDS = 0.15;

    /** The last doubling is taken back if it cost more than this share of the throughput, or failed this share of the calls. */
    private static final double HARMFUL_LOSS = 0.15;

    private static final double HARMFUL_FAILURES = 0.001;

    Optional<CapacityGoal.Step> next() {
        if (probes.isEmpty()) {
            return Optional.of(step(CapacityGoal.Phase.PROBE, start, shortest));
        }
        TrialRecord last = probes.get(probes.size() - 1);
        int callers = callersOf(last);
        if (!counts(last)) {
            return Optional.of(step(CapacityGoal.Phase.PROBE, callers, shortest));
        }
        return Optional.of(step(CapacityGoal.Phase.PROBE, 2 * callers, shortest))
                .filter(step -> doubles && 2 * callers <= MOST_CALLERS && new LoadLevels(levels()).isRising());
    }

    /** Only once it is over. The last load added nothing, so it shows what is full. */
    LoadChoice.Level chosen() {
        List<LoadChoice.Level> levels = levels();
        LoadChoice.Level last = levels.get(levels.size() - 1);
        LoadChoice.Level before = levels.get(Math.max(0, levels.size() - 2));
        LoadChoice.Reading heavier = last.readings().get(0);
        LoadChoice.Reading lighter = before.readings().get(0);
        return heavier.throughput() < (1 - HARMFUL_LOSS) * lighter.throughput()
                        || heavier.failedShare() > lighter.failedShare() + HARMFUL_FAILURES
                ? before
                : last;
    }

    /** A window of at least that length, and longer for slow calls. More callers may each wait that much longer. */
    CapacityGoal.Step step(CapacityGoal.Phase phase, int callers, Duration least) {
        double latency = probes.isEmpty()
                ? 0
                : latency(probes.get(probes.size() - 1)) * callers / callersOf(probes.get(probes.size() - 1));
        return new CapacityGoal.Step(
                phase,
                null,
                callers,
                duration(Math.max(SHORTEST_LEAD_IN_SECONDS, Math.min(latency, LONGEST_SECONDS / CALLS_IN_A_WINDOW))),
                duration(Math.max(Units.seconds(least), neededSeconds(latency))));
    }

    private List<LoadChoice.Level> levels() {
        return probes.stream()
                .filter(this::counts)
                .map(probe -> new LoadChoice.Level(
                        callersOf(probe),
                        List.of(new LoadChoice.Reading(
                                probe.cell(),
                                probe.throughput(records.plan()),
                                Traffic.of(List.of(probe), 0).requests().failedShare()))))
                .toList();
    }

    /** More callers than the warm-up had can give the compiler new work. That gets half the time of a warm-up again. */
    private boolean counts(TrialRecord probe) {
        Plan plan = records.plan();
        boolean mayWarm = plan.warmup() == null
                && probe.startMillis() - probes.get(0).startMillis()
                        < plan.warmupCap().toMillis() / 2;
        return isLongEnough(probe) && !(mayWarm && records.steps().wasCompiling(probe));
    }

    private boolean isLongEnough(TrialRecord probe) {
        return 2 * Units.seconds(records.step(probe).window()) >= neededSeconds(latency(probe));
    }

    private static double neededSeconds(double latency) {
        return Math.min(LONGEST_SECONDS, CALLS_IN_A_WINDOW * latency);
    }

    private double latency(TrialRecord probe) {
        return records.result(probe).meanSeconds();
    }

    private int callersOf(TrialRecord probe) {
        return records.step(probe).connections();
    }

    private static Duration duration(double seconds) {
        return Duration.ofMillis(Math.round(1000 * seconds));
    }
}
