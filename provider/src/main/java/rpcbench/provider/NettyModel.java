package rpcbench.provider;

import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.provider.netty.NettyThriftServer;
import rpcbench.provider.netty.NettyThriftServerBuilder;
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
        NettyThriftServerBuilder builder = NettyThriftServer.builder(
                        setup.handler().processor())
                .address(setup.address())
                .protocol(ThriftWire.protocols(settings.get(Keys.PROTOCOL)))
                .eventLoops(settings.get(Keys.SELECTORS))
                .workers(settings.get(Keys.WORKERS))
                .queue(settings.get(Keys.QUEUE).orElse(Integer.MAX_VALUE))
                .repliesInOrder(settings.get(Keys.REPLY_ORDER) == Choices.ReplyOrder.IN_ORDER)
                .backlog(settings.get(Keys.BACKLOG))
                .maxFrameBytes(ThriftWire.MAX_FRAME_BYTES);
        settings.get(Keys.MAX_QUEUE_WAIT).ifPresent(builder::maxQueueWait);
        if (!settings.hasWorkers()) {
            builder.handlersNeverBlock();
        } else if (settings.hasVirtualThreads()) {
            builder.virtualThreads();
        }
        NettyThriftServer server;
        try {
            server = builder.start();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        server.onClose(() -> setup.onStop().accept("the listening socket closed"));
        return new Running(
                server.port(),
                Map.of(
                        "class",
                        "NettyThriftServer on " + server.transport(),
                        Keys.SELECTORS.name(),
                        settings.text(Keys.SELECTORS),
                        Keys.DISPATCH.name(),
                        settings.hasWorkers() ? "workers" : "event-loop"),
                new WorkerPool(
                        server::runningCalls,
                        server::queuedCalls,
                        server::rejectedCalls,
                        Map.of(
                                Keys.WORKERS.name(),
                                settings.text(Keys.WORKERS),
                                Keys.QUEUE.name(),
                                settings.text(Keys.QUEUE)),
                        () -> {}),
                server::close);
    }
}
