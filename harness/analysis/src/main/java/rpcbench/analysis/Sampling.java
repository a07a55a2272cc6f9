package rpcbench.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** What counts as one sample: a fork where there are enough of them, and otherwise a round. */
public record Sampling(Plan plan) {
    /** Rounds leave out how one JVM differs from the next, so a winner must clear that by a margin. */
    private static final double ROUND_MARGIN = 1.05;

    /** Three forks can agree closely by chance, and t then promises more than skewed or bounded noise keeps. */
    private static final double FORK_MARGIN = 1.01;

    /** Two trials with the same key ran close together, and can be paired. */
    record Pairing(int fork, int round, int launch) {}

    public boolean byFork() {
        return plan.forks() >= Statistics.MIN_SAMPLES;
    }

    public String unit() {
        return byFork() ? "fork" : "round";
    }

    /** How far above 1 the whole interval of a winner's ratio must lie. */
    public double margin() {
        return byFork() ? FORK_MARGIN : ROUND_MARGIN;
    }

    Map<Pairing, Traffic> samples(List<TrialRecord> trials) {
        return samples(trials, this::traffic);
    }

    /** What the function makes of the trials of each sample. */
    <T> Map<Pairing, T> samples(List<TrialRecord> trials, Function<List<TrialRecord>, T> figure) {
        return trials.stream()
                .collect(Collectors.groupingBy(
                        trial -> byFork()
                                ? new Pairing(trial.fork(), 0, 0)
                                : new Pairing(trial.fork(), trial.round(), trial.launch()),
                        LinkedHashMap::new,
                        Collectors.collectingAndThen(Collectors.toList(), figure)));
    }

    Traffic traffic(List<TrialRecord> trials) {
        return new Traffic(
                trials.stream().flatMap(trial -> trial.drivers().stream()).toList(),
                trials.stream().mapToDouble(trial -> trial.seconds(plan)).sum());
    }
}
