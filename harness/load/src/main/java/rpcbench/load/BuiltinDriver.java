package rpcbench.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rpcbench.load.engine.Generator;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;

/** The generator as a driver. */
final class BuiltinDriver implements Driver {
    private final Generator generator;

    BuiltinDriver(LoadSpec spec) {
        generator = new Generator(spec);
        generator.awaitConnections();
    }

    @Override
    public Output drive(long startNanos) {
        List<Tick> ticks = new ArrayList<>();
        return new Output(generator.run(startNanos, ticks::add), ticks, Map.of());
    }

    @Override
    public void close() {
        generator.close();
    }
}
