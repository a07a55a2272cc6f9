package rpcbench.analysis.versus;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import rpcbench.analysis.SustainedLoad;
import rpcbench.analysis.decide.Round;
import rpcbench.core.Units;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Run;

/**
 * The time that a gate has. By default the whole gate ends within ten minutes. A budget that the user gave starts after the first
 * warm-up, and a fresh start takes at most a fifth of it, so that a slow starter gets a few.
 *
 * @param startSeconds what starting and warming both builds afresh would cost
 */
public record VersusBudget(double startSeconds, double secondsLeft) {
    public static final Duration DEFAULT = Duration.ofMinutes(10);

    /** For what no record times: rpcbench's own start, ending the builds, a look at their threads, and the report. */
    private static final double RESERVE_SECONDS = 40;

    public static VersusBudget of(Run run) {
        double[] starts = run.launches().stream()
                .map(LaunchRecord::startSeconds)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
        double start = Arrays.stream(starts).max().orElse(0);
        double measuring =
                Math.max(Round.secondsSpent(run) + SustainedLoad.secondsSpent(run), secondsFromFirstToLastStep(run));
        Duration given = run.header().plan().decision().budget();
        if (given == null) {
            return new VersusBudget(
                    start,
                    Units.seconds(DEFAULT)
                            - RESERVE_SECONDS
                            - Arrays.stream(starts).sum()
                            - measuring);
        }
        double counted = Math.min(start, Units.seconds(given) / 5);
        return new VersusBudget(counted, Units.seconds(given) - Math.max(0, starts.length - 1) * counted - measuring);
    }

    /** Added up over the launches. It includes the time between the steps. */
    private static double secondsFromFirstToLastStep(Run run) {
        Map<Integer, LongSummaryStatistics> starts = new HashMap<>();
        Stream.concat(run.trials().stream(), run.checkTrials().stream())
                .filter(trial -> !trial.drivers().isEmpty())
                .forEach(trial -> starts.computeIfAbsent(trial.launch(), first -> new LongSummaryStatistics())
                        .accept(trial.startMillis()));
        run.turns()
                .forEach(round -> starts.computeIfAbsent(round.launch(), first -> new LongSummaryStatistics())
                        .accept(round.startMillis()));
        return starts.values().stream()
                .mapToDouble(millis -> (millis.getMax() - millis.getMin()) / 1e3)
                .sum();
    }
}
