package rpcbench.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rpcbench.bench.ServerRivals.Server;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;

/** The rows that compare the Netty server with other servers. */
final class ServerRows {
    private static final String NETTY = "netty";
    private static final String FLOOR = "an echo in C";
    private static final String BARE = "the bare workload";

    private static final List<String> STOCK = List.of(
            "nonblocking",
            "thread-pool workers=32",
            "hsha workers=1",
            "hsha workers=8",
            "threaded-selector selectors=1 workers=1",
            "threaded-selector selectors=1 workers=8");

    /** At 100k the others only add a hand-over to the same copying, and each would need a warm-up of its own. */
    private static final List<String> STOCK_FOR_LARGE = STOCK.subList(0, 2);

    private final Programs programs;
    /** The cheapest stock server of each row. The first fork finds it. */
    private final Map<String, String> cheapestByTitle = new HashMap<>();

    ServerRows(Programs programs) {
        this.programs = programs;
    }

    List<Comparison> none() {
        return List.of(againstStock(
                Programs.NETTY, "netty, 1k, no work, 32 connections", "none", STOCK, Map.of("concurrency", 32), 1.3));
    }

    List<Comparison> pipelined() {
        return List.of(againstStock(
                Programs.NETTY,
                "netty, 1k, no work, 4 connections x 16 pipelined",
                "none",
                STOCK,
                Map.of("concurrency", 4, "pipeline", 16),
                5));
    }

    List<Comparison> large() {
        return List.of(againstStock(
                Programs.NETTY,
                "netty, 100k, sum:10000, 32 connections",
                "sum:10000",
                STOCK_FOR_LARGE,
                Map.of("concurrency", 32, "payload", "100k"),
                1));
    }

    List<Comparison> workers() {
        return List.of(againstStock(
                Programs.NETTY + " workers=400",
                "netty with workers, 1k, sleep:5ms, 400 connections",
                "sleep:5ms",
                List.of("hsha workers=400", "threaded-selector selectors=1 workers=400"),
                Map.of("concurrency", 400),
                1.15));
    }

    /** No row on a Java that has no virtual threads. */
    List<Comparison> virtual() {
        if (Runtime.version().feature() < 21) {
            System.err.println("The row virtual is left out: set JAVA_HOME to Java 21 or later.");
            return List.of();
        }
        return List.of(againstStock(
                Programs.NETTY + " threads=virtual",
                "netty on virtual threads, 1k, sleep:5ms, 400 connections",
                "sleep:5ms",
                List.of(
                        "thread-pool threads=virtual",
                        "hsha threads=virtual",
                        "threaded-selector selectors=1 threads=virtual",
                        "thread-pool workers=400"),
                Map.of("concurrency", 400),
                1.3));
    }

    /** No row if the script found no C compiler. */
    List<Comparison> floor() throws IOException {
        Path program = programs.scratch().resolve("echo");
        if (!Files.exists(program)) {
            return List.of();
        }
        try (PinnedProcess echo = PinnedProcess.start(
                        PinnedProcess.SERVER_CORE, List.of(program.toString()), ProcessBuilder.Redirect.PIPE);
                BufferedReader output = echo.process().inputReader()) {
            Server floor = new Server(FLOOR, echo, Endpoint.parse(output.readLine()));
            Samples samples =
                    new ServerRivals(List.of(netty("none"), floor), Settings.of(Map.of("concurrency", 32))).measure();
            return List.of(samples.compare("netty, 1k, no work, 32 connections", NETTY, FLOOR, 0.85));
        }
    }

    List<Comparison> bare() {
        ServerRivals server =
                new ServerRivals(List.of(netty("sum:10000")), Settings.of(Map.of("concurrency", 4, "pipeline", 16)));
        try (ControlledJvm bare = ControlledJvm.start(Programs.java(BareWorkload.class))) {
            Rivals both = new Rivals() {
                @Override
                public Map<String, CpuUse> block() {
                    Map<String, CpuUse> block = new HashMap<>(server.block());
                    long before = bare.process().cpuNanos();
                    long calls = bare.as(BareWorkload.class).callFor(Duration.ofMillis(200));
                    block.put(BARE, new CpuUse(calls, bare.process().cpuNanos() - before));
                    return block;
                }

                @Override
                public long compilerNanos() {
                    return server.compilerNanos() + bare.process().compilerNanos();
                }
            };
            return List.of(
                    both.measure().compare("netty, 1k, sum:10000, 4 connections x 16 pipelined", NETTY, BARE, 0.85));
        }
    }

    private Comparison againstStock(
            String ours, String title, String workload, List<String> stock, Map<String, Object> load, double target) {
        Function<String, Server> started = model -> server(model, programs.provider(model, workload));
        String cheapest = cheapestByTitle.computeIfAbsent(
                title,
                first -> new ServerRivals(stock.stream().map(started).toList(), Settings.of(load))
                        .measure()
                        .cheapest(stock));
        return new ServerRivals(
                        List.of(server(NETTY, programs.provider(ours, workload)), started.apply(cheapest)),
                        Settings.of(load))
                .measure()
                .compare(title, NETTY, cheapest, target);
    }

    private Server netty(String workload) {
        return server(NETTY, programs.provider(Programs.NETTY, workload));
    }

    private static Server server(String name, ControlledJvm provider) {
        return new Server(name, provider.process(), provider.endpoint(Endpoint.Scheme.THRIFT));
    }
}
