package rpcbench.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.engine.Generator;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;
import rpcbench.process.control.PeerException;

/** The generator as a driver. */
final class BuiltinDriver implements Driver {
    private final Generator generator;
    private final List<Tick> ticks = Collections.synchronizedList(new ArrayList<>());
    private int ticksSeen;
    private boolean closed;

    BuiltinDriver(LoadSpec spec, PreparedTarget target) {
        generator = new Generator(spec, target);
        generator.awaitConnections();
    }

    @Override
    public Output drive(long startNanos) {
        LoadResult result = generator.run(startNanos, ticks::add);
        if (generator.ranOutOfMemory()) {
            throw new PeerException(result.stoppedBecause().orElseThrow());
        }
        return new Output(result, List.copyOf(ticks), Map.of());
    }

    @Override
    public synchronized @Nullable Output progress() {
        LoadResult soFar = closed ? null : generator.soFar();
        if (soFar == null) {
            return null;
        }
        List<Tick> fresh =
                IntStream.range(ticksSeen, ticks.size()).mapToObj(ticks::get).toList();
        ticksSeen += fresh.size();
        return new Output(soFar, fresh, Map.of());
    }

    @Override
    public void stop() {
        generator.stop();
    }

    @Override
    public synchronized void close() {
        closed = true;
        generator.close();
    }
}
