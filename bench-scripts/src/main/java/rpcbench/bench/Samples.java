package rpcbench.bench;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import rpcbench.wire.Units;

/**
 * What some rivals did in each block of turns.
 *
 * @param warm whether the compilers had gone quiet before the first block
 */
record Samples(List<Map<String, CpuUse>> blocks, boolean warm) {
    /** One line of the table. */
    record Row(String text, boolean metTarget) {}

    /** Of these rivals, the one that needs the least CPU for a call. */
    String cheapest(Collection<String> names) {
        return Collections.min(names, Comparator.comparingDouble(this::microsPerCall));
    }

    /** Our calls for each CPU-second over the rival's: the geometric mean over the blocks, with its 95% interval. */
    Row compare(String title, String ours, String rival, double target) {
        double[] logs = blocks.stream()
                .mapToDouble(block -> Math.log(requireNonNull(block.get(rival)).microsPerCall()
                        / requireNonNull(block.get(ours)).microsPerCall()))
                .toArray();
        double mean = StatUtils.mean(logs);
        double half = new TDistribution(logs.length - 1).inverseCumulativeProbability(0.975)
                * Math.sqrt(StatUtils.variance(logs) / logs.length);
        boolean met = warm && Double.isFinite(mean) && Math.exp(mean) >= target;
        return new Row(
                String.format(
                        Locale.ROOT,
                        "| %s | %s | %s: %s | %.2f (%.2f to %.2f) | %.2f, %s |",
                        title,
                        Units.figure(microsPerCall(ours)),
                        rival,
                        Units.figure(microsPerCall(rival)),
                        Math.exp(mean),
                        Math.exp(mean - half),
                        Math.exp(mean + half),
                        target,
                        !warm ? "NOT WARM" : met ? "met" : "MISSED"),
                met);
    }

    private double microsPerCall(String name) {
        return blocks.stream()
                .map(block -> requireNonNull(block.get(name)))
                .reduce(CpuUse.NONE, CpuUse::plus)
                .microsPerCall();
    }
}
