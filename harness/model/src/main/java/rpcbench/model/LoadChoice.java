package rpcbench.model;

import java.util.List;

/**
 * How {@code concurrency: auto} was settled for some rivals. The plan's cells hold the number from then on.
 *
 * @param tried from the lightest load to the heaviest
 */
public record LoadChoice(List<Integer> cells, int concurrency, List<Level> tried) {
    /** One number of callers, and what each rival that could be measured did with it. */
    public record Level(int concurrency, List<Reading> readings) {}

    /** One short window of one rival. */
    public record Reading(int cell, double throughput, double failedShare) {}
}
