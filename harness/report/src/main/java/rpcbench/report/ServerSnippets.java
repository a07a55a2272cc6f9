package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.DubboProperties;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;

/** The code or configuration that starts a cell's server. */
final class ServerSnippets {
    private static final String INPUTS =
            "// processor is new YourService.Processor<>(handler); address is an InetSocketAddress.\n";

    private ServerSnippets() {}

    static String thrift(Settings cell) {
        ServerLimits limits = new ServerLimits(cell);
        return comment("// ", limits)
                + INPUTS
                + (cell.get(Keys.SERVER).has(ServerTrait.NETTY_OPTIONS)
                        ? netty(cell, limits)
                        : libthrift(cell, limits));
    }

    static String dubbo(Settings cell) {
        ServerLimits limits = new ServerLimits(cell);
        return comment("# ", limits) + "dubbo:" + section("protocol", DubboProperties.protocol(limits.bounded()))
                + section("consumer", DubboProperties.consumer(cell));
    }

    /** The simple name of the protocol's class. */
    static String protocol(Settings cell) {
        return cell.get(Keys.PROTOCOL) == Choices.Encoding.BINARY ? "TBinaryProtocol" : "TCompactProtocol";
    }

    private static String comment(String mark, ServerLimits limits) {
        return limits.sentences().stream().map(line -> mark + line + "\n").collect(Collectors.joining());
    }

    private static String netty(Settings cell, ServerLimits limits) {
        List<String> calls = new ArrayList<>(List.of(
                "address(address)",
                "protocol(new " + protocol(cell) + ".Factory())",
                "eventLoops(" + cell.get(Keys.SELECTORS) + ")"));
        if (cell.hasVirtualThreads()) {
            calls.add("virtualThreads()");
        }
        calls.add(
                cell.hasWorkers()
                        ? "workers(%d).queue(%d)".formatted(limits.workers(), limits.queue())
                        : "handlersNeverBlock()");
        cell.get(Keys.MAX_QUEUE_WAIT)
                .ifPresent(wait -> calls.add("maxQueueWait(Duration.ofMillis(" + wait.toMillis() + "))"));
        if (cell.get(Keys.REPLY_ORDER) == Choices.ReplyOrder.ANY) {
            calls.add("repliesInOrder(false) // only for clients that match replies by sequence id");
        }
        calls.add("backlog(%d).maxFrameBytes(%d)".formatted(cell.get(Keys.BACKLOG), Payloads.MAX_FRAME_BYTES));
        return """
                // From the Maven artifact rpcbench:rpcbench-netty-server. To stop: server.stop(Duration.ofSeconds(20))
                var server = NettyThriftServer.builder(processor)
                        .%s
                        .start();""".formatted(String.join("\n        .", calls));
    }

    private static String libthrift(Settings cell, ServerLimits limits) {
        ServerKind kind = cell.get(Keys.SERVER);
        String socket = kind.has(ServerTrait.BLOCKING_SOCKETS)
                ? "TServerSocket(new TServerSocket.ServerSocketTransportArgs()"
                : "TNonblockingServerSocket(new TNonblockingServerSocket.NonblockingAbstractServerSocketArgs()";
        return """
                %svar socket = new %s
                        .bindAddr(address).backlog(%d));
                var server = new %s(new %4$s.Args(socket)%s%s
                        .processor(processor)
                        .transportFactory(new TFramedTransport.Factory(/* maxLength= */ %d))
                        .protocolFactory(new %s.Factory()));
                new Thread(server::serve, "thrift-server").start();""".formatted(
                        cell.hasWorkers() ? executor(cell, limits) : "",
                        socket,
                        cell.get(Keys.BACKLOG),
                        kind.serverClass(),
                        cell.hasWorkers() ? "\n        .executorService(workers)" : "",
                        kind.hasSelectors() ? "\n        .selectorThreads(" + cell.get(Keys.SELECTORS) + ")" : "",
                        Payloads.MAX_FRAME_BYTES,
                        protocol(cell));
    }

    private static String executor(Settings cell, ServerLimits limits) {
        if (limits.hasNone()) {
            return "var workers = Executors.newVirtualThreadPerTaskExecutor();\n";
        }
        return """
                var workers = new ThreadPoolExecutor(/* corePoolSize= */ %d, /* maximumPoolSize= */ %d,
                        /* keepAliveTime= */ 1, TimeUnit.MINUTES, %s%s);
                """.formatted(
                limits.hasUnboundedWorkers() ? 0 : limits.workers(),
                limits.workers(),
                limits.queue() == 0 ? "new SynchronousQueue<>()" : "new LinkedBlockingQueue<>(" + limits.queue() + ")",
                cell.hasVirtualThreads() ? ",\n        Thread.ofVirtual().factory()" : "");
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
