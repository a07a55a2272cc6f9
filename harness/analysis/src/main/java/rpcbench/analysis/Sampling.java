package rpcbench.analysis;

import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Series;
import rpcbench.model.plan.Plan;

/** What counts as one sample of a cell's own figures: a fork where there are enough of them, and otherwise a round. */
public record Sampling(Plan plan) {
    public boolean byFork() {
        return !plan.decision().race() && plan.forks() >= Noise.MIN_ROUNDS;
    }

    public String unit() {
        return byFork() ? "fork" : "round";
    }

    Series samples(Series rounds) {
        return byFork() ? rounds.byLaunch() : rounds;
    }
}
