package rpcbench.report;

import java.util.LinkedHashMap;
import java.util.Map;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.ClientKind;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.ServerKind;
import rpcbench.wire.settings.Settings;

/** A cell's settings, as the libraries themselves take them. */
final class Snippets {
    private Snippets() {}

    /** By what each is for. */
    static Map<String, String> of(Settings cell) {
        Map<String, String> snippets = new LinkedHashMap<>();
        if (!cell.get(Keys.SERVER).isThrift()) {
            snippets.put("Dubbo", dubbo(cell));
            return snippets;
        }
        snippets.put(cell.get(Keys.SERVER).isStock() ? "libthrift" : "NettyThriftServer", thrift(cell));
        if (cell.viaConsumer() && cell.get(Keys.CLIENT) == ClientKind.POOLED) {
            snippets.put("commons-pool2", """
                    var config = new GenericObjectPoolConfig<TTransport>();
                    config.setMaxTotal(%1$d);
                    config.setMaxIdle(%1$d);
                    config.setMinIdle(%2$d);
                    config.setMaxWait(Duration.ofMillis(%3$d));
                    config.setTestOnBorrow(%4$s);
                    // In the pool's factory: new TSocket(host, port, %5$d)""".formatted(
                            cell.get(Keys.POOL_SIZE),
                            cell.get(Keys.MIN_IDLE),
                            cell.get(Keys.POOL_WAIT).toMillis(),
                            cell.get(Keys.VALIDATE),
                            cell.get(Keys.TIMEOUT).toMillis()));
        }
        return snippets;
    }

    private static String thrift(Settings cell) {
        ServerKind kind = cell.get(Keys.SERVER);
        String queue = cell.get(Keys.QUEUE)
                .map(length -> length == 0 ? "new SynchronousQueue<>()" : "new LinkedBlockingQueue<>(" + length + ")")
                .orElse("new LinkedBlockingQueue<>()");
        String workers = cell.hasWorkers()
                ? "var workers = new ThreadPoolExecutor(%1$d, %1$d, 0, TimeUnit.SECONDS, %2$s%3$s);\n"
                        .formatted(
                                cell.get(Keys.WORKERS),
                                queue,
                                kind == ServerKind.THREAD_POOL_VIRTUAL ? ", Thread.ofVirtual().factory()" : "")
                : "";
        String protocol = cell.get(Keys.PROTOCOL) == Choices.Encoding.BINARY
                ? "new TBinaryProtocol.Factory()"
                : "new TCompactProtocol.Factory()";
        if (kind == ServerKind.NETTY) {
            return workers
                    + "var server = new NettyThriftServer(processor, address, new NettyThriftServer.Options(\n        %s, %d, %s, %s, %d, 4 << 20, 256L << 20));"
                            .formatted(
                                    protocol,
                                    cell.get(Keys.SELECTORS),
                                    cell.hasWorkers() ? "workers" : "null",
                                    cell.get(Keys.REPLY_ORDER) == Choices.ReplyOrder.IN_ORDER,
                                    cell.get(Keys.BACKLOG));
        }
        String server = switch (kind) {
            case SIMPLE -> "TSimpleServer";
            case NONBLOCKING -> "TNonblockingServer";
            case HSHA -> "THsHaServer";
            case THREADED_SELECTOR -> "TThreadedSelectorServer";
            default -> "TThreadPoolServer";
        };
        String socket = kind == ServerKind.SIMPLE || kind.spendsWorkerPerConnection()
                ? "TServerSocket(new TServerSocket.ServerSocketTransportArgs()"
                : "TNonblockingServerSocket(new TNonblockingServerSocket.NonblockingAbstractServerSocketArgs()";
        return workers
                + """
                var socket = new %s
                        .bindAddr(address).backlog(%d));
                var server = new %s(new %s.Args(socket)%s%s
                        .processor(processor)
                        .transportFactory(new TFramedTransport.Factory())
                        .protocolFactory(%s));""".formatted(
                        socket,
                        cell.get(Keys.BACKLOG),
                        server,
                        kind == ServerKind.SIMPLE ? "TServer" : server,
                        cell.hasWorkers() ? "\n        .executorService(workers)" : "",
                        kind.hasSelectors() ? "\n        .selectorThreads(" + cell.get(Keys.SELECTORS) + ")" : "",
                        protocol);
    }

    /** Dubbo's own default is no queue at all, and two retries. */
    private static String dubbo(Settings cell) {
        return """
                dubbo.protocol.name=%s
                dubbo.protocol.threadpool=fixed
                dubbo.protocol.threads=%d
                dubbo.protocol.queues=%d
                dubbo.protocol.iothreads=%d
                dubbo.protocol.prefer-serialization=%s
                dubbo.consumer.timeout=%d
                dubbo.consumer.retries=0%s""".formatted(
                        Words.of(cell.get(Keys.SERVER).scheme()),
                        cell.get(Keys.WORKERS),
                        cell.get(Keys.QUEUE).orElse(-1),
                        cell.get(Keys.SELECTORS),
                        cell.text(Keys.SERIALIZATION),
                        cell.get(Keys.TIMEOUT).toMillis(),
                        cell.has(Keys.CONNECTIONS) ? "\ndubbo.consumer.connections=" + cell.get(Keys.CONNECTIONS) : "");
    }
}
