package rpcbench.bench;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.hipparchus.stat.StatUtils;

/**
 * What some rivals did in each block of turns.
 *
 * @param warm whether the compilers had gone quiet before the first block
 */
record Samples(List<Map<String, CpuUse>> blocks, boolean warm) {
    /** Of these rivals, the one that needs the least CPU for a call. */
    String cheapest(Collection<String> names) {
        return Collections.min(names, Comparator.comparingDouble(this::microsPerCall));
    }

    Comparison compare(String title, String ours, String rival, double target) {
        return new Comparison(title, rival, microsPerCall(ours), microsPerCall(rival), target, warm);
    }

    /** The geometric mean over the blocks, so that a change in the machine's speed cancels out of a ratio. */
    private double microsPerCall(String name) {
        return StatUtils.geometricMean(blocks.stream()
                .mapToDouble(block -> requireNonNull(block.get(name)).microsPerCall())
                .toArray());
    }
}
