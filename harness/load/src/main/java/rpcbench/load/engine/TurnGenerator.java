package rpcbench.load.engine;

import io.netty.channel.EventLoopGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.LoadSpec;
import rpcbench.netty.NettyIo;

/** The built-in generator for several rivals that take short turns, on connections that stay open. For one run only. */
public final class TurnGenerator implements AutoCloseable {
    private final TurnSpec spec;
    private final Map<Integer, Generator> generators = new TreeMap<>();
    private final EventLoopGroup timer;
    private final TurnScheduler scheduler;

    /** Opens the connections of every rival. */
    public TurnGenerator(TurnSpec spec, Function<LoadSpec, PreparedTarget> targets) {
        this.spec = spec;
        Map<Integer, List<LoadWorker>> workers = new HashMap<>();
        try {
            spec.loads().forEach((rival, load) -> generators.put(rival, new Generator(load, targets.apply(load))));
        } catch (RuntimeException e) {
            generators.values().forEach(Generator::close);
            throw e;
        }
        generators.forEach((rival, generator) -> {
            generator.awaitConnections();
            workers.put(rival, generator.workers());
        });
        timer = NettyIo.loops("turns", 1);
        scheduler = new TurnScheduler(spec, Clock.of(timer.next()), workers);
    }

    /** Starts at {@code startNanos} and blocks until every call has ended. */
    public TurnResults run(long startNanos) {
        Map<Integer, Long> cpuBefore = new HashMap<>();
        generators.forEach((rival, generator) -> cpuBefore.put(rival, generator.cpuNanos()));
        scheduler.start(startNanos).join();
        Map<Integer, TurnResults.Turns> turns = new TreeMap<>();
        generators.forEach((number, generator) -> {
            TurnScheduler.Rival rival = scheduler.rival(number);
            double cpuNanos = generator.cpuNanos() - cpuBefore.getOrDefault(number, 0L);
            turns.put(
                    number,
                    new TurnResults.Turns(
                            generator.result(
                                    rival.activeNanos / 1e9,
                                    rival.turns.isEmpty() ? null : cpuNanos / rival.activeNanos,
                                    true,
                                    false),
                            List.copyOf(rival.turns),
                            rival.stalled));
        });
        return new TurnResults(spec.rivals(), turns);
    }

    /** Ends the run early, with the turns that are complete. Any thread may call it, at any time. */
    public synchronized void stop() {
        if (!timer.isShuttingDown()) {
            scheduler.stop();
        }
    }

    @Override
    public synchronized void close() {
        generators.values().forEach(Generator::close);
        timer.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
