package rpcbench.analysis;

import java.util.stream.Stream;
import rpcbench.analysis.verdict.Verdict;

/** Lets a headline claim exactly the leads that the run's table of pairs shows. */
public final class ProvenLead {
    private ProvenLead() {}

    /** Whether the first cell is shown to be ahead, in throughput or in p99. False for two cells that were not compared. */
    public static boolean exists(Analysis analysis, CellResult first, CellResult second, boolean byLatency) {
        return analysis.comparisons().stream()
                .filter(pair -> pair.a() == Math.min(first.index(), second.index())
                        && pair.b() == Math.max(first.index(), second.index()))
                .map(pair -> pair.a() == first.index() ? pair : pair.inverse())
                .flatMap(pair -> Stream.ofNullable(byLatency ? pair.p99() : pair.throughput()))
                .anyMatch(ratio -> ratio.outcome() == Verdict.Outcome.BETTER);
    }
}
