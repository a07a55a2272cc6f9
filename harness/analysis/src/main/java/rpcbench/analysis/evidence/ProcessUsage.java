package rpcbench.analysis.evidence;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.rank.Median;
import rpcbench.model.ProcessRecord;
import rpcbench.process.control.Sample;

/** One of a cell's JVMs, over the windows of all its trials. */
public record ProcessUsage(List<ProcessRecord> trials) {
    public String host() {
        return trials.get(0).host();
    }

    /** The cores that it may run on. */
    public int cores() {
        return trials.get(0).last().jvm().cores();
    }

    public double seconds() {
        return trials.stream().mapToDouble(ProcessRecord::seconds).sum();
    }

    /** 1 is one core. */
    public double cpuCores() {
        return aSecond(sample -> sample.jvm().cpuNanos()) / 1e9;
    }

    public double gcShare() {
        return aSecond(sample -> sample.jvm().gcMillis()) / 1e3;
    }

    /** In the median trial. A warm JVM too recompiles a method now and then, and that shows as one slow trial. */
    public double jitShare() {
        return new Median()
                .evaluate(trials.stream()
                        .mapToDouble(trial -> trial.grew(sample -> sample.jvm().jitMillis()) / 1e3 / trial.seconds())
                        .toArray());
    }

    /** The mean number of calls that were in its handler, or in its client. */
    public double callsInFlight() {
        return aSecond(sample -> sample.calls().nanos()) / 1e9;
    }

    /** The CPU share of the busiest thread that reads and writes sockets. */
    public double busiestSelector() {
        double nanos = trials.stream()
                .mapToLong(trial -> trial.last().jvm().threadCpuNanos().keySet().stream()
                        .mapToLong(thread -> trial.grew(
                                sample -> sample.jvm().threadCpuNanos().getOrDefault(thread, 0L)))
                        .max()
                        .orElse(0))
                .sum();
        return nanos / 1e9 / seconds();
    }

    public long grew(ToLongFunction<Sample> counter) {
        return trials.stream().mapToLong(trial -> trial.grew(counter)).sum();
    }

    public long total(ToLongFunction<ProcessRecord> figure) {
        return trials.stream().mapToLong(figure).sum();
    }

    public long peak(ToLongFunction<Sample> gauge) {
        return samples().mapToLong(gauge).max().orElse(0);
    }

    public long peakResidentBytes() {
        return trials.stream().mapToLong(ProcessRecord::residentBytes).max().orElse(0);
    }

    /** The share of its samples in which something held. */
    public double howOften(Predicate<Sample> condition) {
        return samples()
                .mapToInt(sample -> condition.test(sample) ? 1 : 0)
                .average()
                .orElse(0);
    }

    /** How much a counter of these JVMs grew for each call that they ended in their windows; 0 if they ended none. */
    public static double perCall(List<ProcessUsage> jvms, ToLongFunction<Sample> counter) {
        long calls = jvms.stream()
                .mapToLong(jvm -> jvm.grew(sample -> sample.calls().count()))
                .sum();
        return calls == 0
                ? 0
                : (double) jvms.stream().mapToLong(jvm -> jvm.grew(counter)).sum() / calls;
    }

    private double aSecond(ToLongFunction<Sample> counter) {
        return grew(counter) / seconds();
    }

    private Stream<Sample> samples() {
        return trials.stream().flatMap(trial -> trial.window().stream());
    }
}
