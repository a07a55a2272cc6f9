package rpcbench.runner;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.HdrHistogram.Histogram;
import rpcbench.agent.Agent;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;

/** A started service on {@link FakeHosts}. A test gives it a fault by changing a field. */
final class FakeService {
    double rate = 1000;

    /** What it carries in a window of some seconds, which short turns do not show. */
    double sustainedRate = Double.MAX_VALUE;

    /** The share of its rate that it keeps while its rivals are loaded too. */
    double shareAmongRivals = 1;

    double medianMillis = 1;
    double tailMillis = 10;
    double cpuMillis = 0.5;
    double generatorCores = 0.3;
    double leakedBytesASecond;
    double largestHeapBytes = Double.MAX_VALUE;

    /** For how many seconds of load its compiler is busy. */
    double compilingSeconds;

    /** The share of its time under load in which its compiler goes on working for ever. */
    double lastingCompilerShare;

    /** From the number of times that it has been started. */
    IntFunction<String> body = starts -> "{\"items\": [1, 2]}";

    /** The size of its pool of Dubbo threads, if that is full. */
    double fullPool;

    JvmSettings jvm = JvmSettings.unread(true);
    boolean exits;
    boolean runsOutOfMemoryWhenInspected;
    int starts;

    private final Random noise = new Random(7);
    private final List<ServiceReading> readings = new ArrayList<>();

    private double loadedSeconds;
    private double cpuSeconds;

    void start() {
        starts++;
        loadedSeconds = 0;
    }

    LoadResult serve(LoadSpec load, Duration length, boolean inTurns) {
        double seconds = Units.seconds(length);
        double most = inTurns
                ? rate
                : Math.min(
                        seconds > 4 ? sustainedRate : rate,
                        rate * (load.numbers().rivals() > 1 ? shareAmongRivals : 1));
        double carried = Math.min(
                most * (1 + 0.005 * noise.nextGaussian()),
                load.settings().get(Keys.RATE).orElse(Double.MAX_VALUE));
        readings.clear();
        readings.add(read(0));
        int steps = (int) Math.ceil(seconds);
        for (int step = 1; step <= steps; step++) {
            loadedSeconds += seconds / steps;
            cpuSeconds += carried * cpuMillis / 1e3 * seconds / steps;
            readings.add(read(step * seconds / steps));
        }
        long ok = Math.round(carried * seconds);
        Histogram latency = Latencies.newHistogram();
        latency.recordValueWithCount(Math.round(medianMillis * 1e6), ok - ok / 20);
        latency.recordValueWithCount(Math.round(tailMillis * 1e6), ok / 20);
        return new LoadResult(seconds, ok, ok, ok, Map.of(), Latencies.of(latency), 0, generatorCores, null, null);
    }

    ServiceReading read(double second) {
        return new ServiceReading(
                second,
                Map.of(
                        Figure.CPU_SECONDS, cpuSeconds,
                        Figure.JIT_SECONDS,
                                Math.min(loadedSeconds, compilingSeconds + lastingCompilerShare * loadedSeconds),
                        Figure.HEAP_AFTER_GC_BYTES,
                                Math.min(largestHeapBytes, 50e6 + leakedBytesASecond * loadedSeconds)));
    }

    /** Of its last load. */
    List<ServiceReading> readings() {
        return List.copyOf(readings);
    }

    boolean isCompiling() {
        return loadedSeconds < compilingSeconds;
    }

    List<ServiceWatch.PoolGauge> gauges() {
        return fullPool == 0
                ? List.of()
                : List.of(new ServiceWatch.PoolGauge(0, "handlers", false, fullPool, fullPool, 5.0, KnownPool.DUBBO));
    }

    Agent.SampledReply reply() {
        LoadResult one =
                new LoadResult(0, 1, 0, 1, Map.of(), Latencies.of(Latencies.newHistogram()), 0, null, null, null);
        return new Agent.SampledReply("", 0L, one, body.apply(starts));
    }
}
