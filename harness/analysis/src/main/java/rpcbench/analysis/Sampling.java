package rpcbench.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;

/** What counts as one sample of a cell's own figures: a fork where there are enough of them, and otherwise a round. */
public record Sampling(Plan plan) {
    /** Two trials with the same key ran close together, and can be paired. */
    record Pairing(int fork, int round, int launch) {}

    public boolean byFork() {
        return !plan.decision().race() && plan.forks() >= Statistics.MIN_SAMPLES;
    }

    public String unit() {
        return byFork() ? "fork" : "round";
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
