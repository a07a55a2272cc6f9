package rpcbench.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import rpcbench.core.Units;

/** One line of the table: the same comparison in several forks. Each fork is one sample. */
record Row(List<Comparison> forks) {
    static final String HEADING = """
            | what | ours, microseconds of CPU for a call | against | ratio (95% interval) | forks | target |
            | --- | ---: | --- | --- | ---: | --- |""";

    /** The ends of the ratio's 95% interval are the ratio times this, and the ratio divided by it. */
    double margin() {
        double[] logs =
                forks.stream().mapToDouble(fork -> Math.log(fork.ratio())).toArray();
        return Math.exp(new TDistribution(logs.length - 1).inverseCumulativeProbability(0.975)
                * Math.sqrt(StatUtils.variance(logs) / logs.length));
    }

    boolean metTarget() {
        double ratio = mean(Comparison::ratio);
        return warm() && Double.isFinite(ratio) && ratio >= forks.get(0).target();
    }

    String text() {
        Comparison first = forks.get(0);
        double ratio = mean(Comparison::ratio);
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s: %s | %.2f (%.2f to %.2f) | %d | %.2f, %s |",
                first.title(),
                Units.figure(mean(Comparison::ourMicros)),
                first.rival(),
                Units.figure(mean(Comparison::rivalMicros)),
                ratio,
                ratio / margin(),
                ratio * margin(),
                forks.size(),
                first.target(),
                !warm() ? "NOT WARM" : metTarget() ? "met" : "MISSED");
    }

    private boolean warm() {
        return forks.stream().allMatch(Comparison::warm);
    }

    private double mean(ToDoubleFunction<Comparison> figure) {
        return StatUtils.geometricMean(forks.stream().mapToDouble(figure).toArray());
    }
}
