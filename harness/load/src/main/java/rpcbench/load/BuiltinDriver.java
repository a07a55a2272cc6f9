package rpcbench.load;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.load.engine.Generator;
import rpcbench.load.engine.TimelineCounters;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.CallTimeline;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;

/** The generator as a driver. */
final class BuiltinDriver implements Driver {
    private final Generator generator;
    private final List<Tick> ticks = new ArrayList<>();
    private volatile @Nullable TimelineCounters timeline;
    private boolean closed;

    BuiltinDriver(LoadSpec spec, PreparedTarget target) {
        generator = new Generator(spec, target);
        generator.awaitConnections();
    }

    @Override
    public Output drive(long startNanos) {
        LoadResult result = generator.run(startNanos, this::add);
        return new Output(result, ticksFrom(0), Map.of());
    }

    @Override
    public synchronized @Nullable Output progress(int firstTick) {
        LoadResult soFar = closed ? null : generator.soFar();
        return soFar == null ? null : new Output(soFar, ticksFrom(firstTick), Map.of());
    }

    @Override
    public synchronized @Nullable Tick awaitTick(int index) {
        try {
            while (index >= ticks.size() && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return index < ticks.size() ? ticks.get(index) : null;
    }

    @Override
    public void keepTimeline(CallTimeline.Spec spec) {
        TimelineCounters counters = new TimelineCounters(spec);
        generator.countInto(counters);
        timeline = counters;
    }

    @Override
    public CallTimeline timeline(int firstSlice) {
        return requireNonNull(timeline).soFar(firstSlice, System.nanoTime());
    }

    @Override
    public boolean ranOutOfMemory() {
        return generator.ranOutOfMemory();
    }

    @Override
    public void interrupt() {
        generator.stop(LoadResult.INTERRUPTED);
    }

    @Override
    public void stop() {
        generator.stop();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            notifyAll();
            generator.close();
        }
    }

    private synchronized void add(Tick second) {
        ticks.add(second);
        notifyAll();
    }

    private synchronized List<Tick> ticksFrom(int first) {
        return ticks.stream().skip(first).toList();
    }
}
