package rpcbench.report;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.DubboProperties;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;

/** A cell's settings, as the libraries themselves take them. */
public final class Snippets {
    private Snippets() {}

    /** By what each is for. */
    public static Map<String, String> of(Settings cell) {
        Map<String, String> snippets = new LinkedHashMap<>();
        if (!cell.get(Keys.SERVER).isThrift()) {
            snippets.put("Dubbo, in application.yml", dubbo(cell));
            return snippets;
        }
        ServerKind server = cell.get(Keys.SERVER);
        if (server.isStock()) {
            snippets.put("libthrift", workers(cell) + libthrift(cell));
        } else if (server.has(ServerTrait.NETTY_OPTIONS)) {
            snippets.put(server.serverClass(), workers(cell) + netty(cell));
        }
        snippets.putAll(ClientSnippets.of(cell));
        return snippets;
    }

    private static String workers(Settings cell) {
        if (!cell.hasWorkers()) {
            return "";
        }
        String threads = cell.hasVirtualThreads() ? "Thread.ofVirtual().factory()" : "";
        if (cell.get(Keys.WORKERS) == Keys.UNBOUNDED) {
            return "var workers = Executors.newCachedThreadPool(" + threads + ");\n";
        }
        String queue = cell.get(Keys.QUEUE)
                .map(length -> length == 0 ? "new SynchronousQueue<>()" : "new LinkedBlockingQueue<>(" + length + ")")
                .orElse("new LinkedBlockingQueue<>()");
        return "var workers = new ThreadPoolExecutor(%1$d, %1$d, 0, TimeUnit.SECONDS, %2$s%3$s);\n"
                .formatted(cell.get(Keys.WORKERS), queue, threads.isEmpty() ? "" : ", " + threads);
    }

    private static String protocol(Settings cell) {
        return cell.get(Keys.PROTOCOL) == Choices.Encoding.BINARY
                ? "new TBinaryProtocol.Factory()"
                : "new TCompactProtocol.Factory()";
    }

    private static String netty(Settings cell) {
        return "var server = new NettyThriftServer(processor, address, new NettyThriftServer.Options(\n        %s, %d, %s, %s, %d, 4 << 20, 256L << 20%s));"
                .formatted(
                        protocol(cell),
                        cell.get(Keys.SELECTORS),
                        cell.hasWorkers() ? "workers" : "null",
                        cell.get(Keys.REPLY_ORDER) == Choices.ReplyOrder.IN_ORDER,
                        cell.get(Keys.BACKLOG),
                        cell.get(Keys.MAX_QUEUE_WAIT)
                                .map(wait -> ", Duration.ofMillis(" + wait.toMillis() + ")")
                                .orElse(""));
    }

    private static String libthrift(Settings cell) {
        ServerKind kind = cell.get(Keys.SERVER);
        String socket = kind.has(ServerTrait.BLOCKING_SOCKETS)
                ? "TServerSocket(new TServerSocket.ServerSocketTransportArgs()"
                : "TNonblockingServerSocket(new TNonblockingServerSocket.NonblockingAbstractServerSocketArgs()";
        return """
                var socket = new %s
                        .bindAddr(address).backlog(%d));
                var server = new %s(new %3$s.Args(socket)%s%s
                        .processor(processor)
                        .transportFactory(new TFramedTransport.Factory())
                        .protocolFactory(%s));""".formatted(
                        socket,
                        cell.get(Keys.BACKLOG),
                        kind.serverClass(),
                        cell.hasWorkers() ? "\n        .executorService(workers)" : "",
                        kind.hasSelectors() ? "\n        .selectorThreads(" + cell.get(Keys.SELECTORS) + ")" : "",
                        protocol(cell));
    }

    private static String dubbo(Settings cell) {
        return "dubbo:" + section("protocol", DubboProperties.protocol(cell))
                + section("consumer", DubboProperties.consumer(cell));
    }

    /** Every name and value is a plain word or a number, so none needs quotes. */
    private static String section(String name, Map<String, String> properties) {
        return properties.isEmpty()
                ? ""
                : properties.entrySet().stream()
                        .map(property -> "\n    " + property.getKey() + ": " + property.getValue())
                        .collect(Collectors.joining("", "\n  " + name + ":", ""));
    }
}
