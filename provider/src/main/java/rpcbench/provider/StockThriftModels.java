package rpcbench.provider;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import org.apache.thrift.server.THsHaServer;
import org.apache.thrift.server.TNonblockingServer;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TSimpleServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.server.TThreadedSelectorServer;
import org.apache.thrift.transport.TNonblockingServerSocket;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TServerTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.PeerException;
import rpcbench.provider.ServerModel.Running;
import rpcbench.provider.ServerModel.Setup;
import rpcbench.wire.ThriftWire;

/** The five servers of libthrift. They get equal workers, backlog and limits, but for what is left to the library. */
final class StockThriftModels {
    private StockThriftModels() {}

    static Running simple(Setup setup) throws TTransportException {
        TServerSocket socket = blockingSocket(setup);
        TServer server = new TSimpleServer(common(new TServer.Args(socket), setup));
        return serve(server, socket.getServerSocket().getLocalPort(), Map.of(), WorkerPool.NONE, setup);
    }

    static Running threadPool(Setup setup) throws TTransportException {
        ExecutorService workers = workersOrNull(setup.settings());
        TServerSocket socket = blockingSocket(setup);
        var server = new TThreadPoolServer(
                common(new TThreadPoolServer.Args(socket), setup).executorService(workers)) {
            final WorkerPool pool = WorkerPool.of(getExecutorService(), setup.handler());
        };
        return serve(server, socket.getServerSocket().getLocalPort(), Map.of(), server.pool, setup);
    }

    static Running nonblocking(Setup setup) throws TTransportException {
        TNonblockingServerSocket socket = nonblockingSocket(setup);
        TServer server = new TNonblockingServer(common(new TNonblockingServer.Args(socket), setup));
        return serve(server, socket.getPort(), Map.of(), WorkerPool.NONE, setup);
    }

    static Running hsha(Setup setup) throws TTransportException {
        TNonblockingServerSocket socket = nonblockingSocket(setup);
        var server =
                new THsHaServer(
                        common(new THsHaServer.Args(socket), setup).executorService(workersOrNull(setup.settings()))) {
                    final WorkerPool pool = WorkerPool.of(getInvoker(), setup.handler());
                };
        return serve(server, socket.getPort(), Map.of(), server.pool, setup);
    }

    static Running threadedSelector(Setup setup) throws TTransportException {
        TNonblockingServerSocket socket = nonblockingSocket(setup);
        TThreadedSelectorServer.Args args = common(new TThreadedSelectorServer.Args(socket), setup);
        if (!setup.settings().isLeftToLibrary(Keys.SELECTORS)) {
            args.selectorThreads(setup.settings().get(Keys.SELECTORS));
        }
        ExecutorService workers = Objects.requireNonNullElseGet(
                workersOrNull(setup.settings()), () -> SelectorServer.defaultWorkers(args));
        return serve(
                new SelectorServer(args.executorService(workers), setup),
                socket.getPort(),
                Map.of(Keys.SELECTORS.name(), String.valueOf(args.getSelectorThreads())),
                WorkerPool.of(workers, setup.handler()),
                setup);
    }

    /** Given no executor, a libthrift server makes its own, on platform threads. */
    private static @Nullable ExecutorService workersOrNull(Settings settings) {
        boolean libraryPool = settings.isLeftToLibrary(Keys.WORKERS)
                && settings.isLeftToLibrary(Keys.QUEUE)
                && !settings.hasVirtualThreads();
        return libraryPool ? null : WorkerExecutors.of(settings);
    }

    /** The frame limit goes on the transport factory: one on the socket does not reach every server. */
    private static <T extends TServer.AbstractServerArgs<?>> T common(T args, Setup setup) {
        args.processor(setup.handler().processor());
        args.protocolFactory(ThriftWire.protocols(setup.settings().get(Keys.PROTOCOL)));
        args.transportFactory(new TFramedTransport.Factory(ThriftWire.MAX_FRAME_BYTES));
        return args;
    }

    private static TServerSocket blockingSocket(Setup setup) throws TTransportException {
        return new TServerSocket(bound(new TServerSocket.ServerSocketTransportArgs(), setup));
    }

    private static TNonblockingServerSocket nonblockingSocket(Setup setup) throws TTransportException {
        return new TNonblockingServerSocket(
                bound(new TNonblockingServerSocket.NonblockingAbstractServerSocketArgs(), setup));
    }

    private static <T extends TServerTransport.AbstractServerTransportArgs<T>> T bound(T args, Setup setup) {
        if (!setup.settings().isLeftToLibrary(Keys.BACKLOG)) {
            args.backlog(setup.settings().get(Keys.BACKLOG));
        }
        return args.bindAddr(setup.address()).clientTimeout(0);
    }

    private static Running serve(TServer server, int port, Map<String, String> own, WorkerPool workers, Setup setup) {
        Threads.start("serve", () -> {
            try {
                server.serve();
            } finally {
                setup.onStop().accept("serve() returned");
            }
        });
        if (!Threads.waitFor(server::isServing, Duration.ofSeconds(30))) {
            throw new PeerException("the server did not start serving");
        }
        Class<?> type = server.getClass().getEnclosingClass() != null
                ? server.getClass().getSuperclass()
                : server.getClass();
        Map<String, String> inForce = new HashMap<>(own);
        inForce.put("class", type.getSimpleName());
        return new Running(port, inForce, workers, server::stop);
    }

    private static final class SelectorServer extends TThreadedSelectorServer {
        private final Setup setup;

        SelectorServer(TThreadedSelectorServer.Args args, Setup setup) {
            super(args);
            this.setup = setup;
        }

        static ExecutorService defaultWorkers(TThreadedSelectorServer.Args args) {
            return createDefaultExecutor(args);
        }

        /** A selector that dies calls this, while serve() goes on waiting for the others. */
        @Override
        public void stop() {
            setup.onStop().accept("a selector thread ended");
            super.stop();
        }
    }
}
