package rpcbench.provider;

import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.provider.netty.NettyThriftServer;
import rpcbench.wire.NettyIo;
import rpcbench.wire.ThriftWire;

/** The Netty server, over the same generated processor as the stock ones. */
final class NettyModel implements ServerModel {
    static {
        // The detector is a debugging aid that the stock servers do not pay for. The tests turn it on.
        if (System.getProperty("io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    @Override
    public Running start(Setup setup) throws IOException {
        Settings settings = setup.settings();
        ExecutorService workers = WorkerExecutors.of(settings);
        NettyThriftServer.Options options = new NettyThriftServer.Options(
                ThriftWire.protocols(settings.get(Keys.PROTOCOL)),
                settings.get(Keys.SELECTORS),
                settings.hasWorkers() ? workers : null,
                settings.get(Keys.REPLY_ORDER) == Choices.ReplyOrder.IN_ORDER,
                settings.get(Keys.BACKLOG),
                ThriftWire.MAX_FRAME_BYTES,
                Runtime.getRuntime().maxMemory() / 4,
                settings.get(Keys.MAX_QUEUE_WAIT).orElse(null));
        NettyThriftServer server;
        try {
            server = new NettyThriftServer(setup.handler().processor(), setup.address(), options);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        server.onClose(() -> setup.onStop().accept("the listening socket closed"));
        return new Running(
                server.port(),
                Map.of(
                        "class",
                        "NettyThriftServer on " + NettyIo.name(),
                        Keys.SELECTORS.name(),
                        String.valueOf(options.eventLoops()),
                        Keys.DISPATCH.name(),
                        options.workers() == null ? "event-loop" : "workers"),
                WorkerPool.of(workers, setup.handler()),
                server::expiredCalls,
                server::close);
    }
}
