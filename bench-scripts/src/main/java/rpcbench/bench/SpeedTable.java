package rpcbench.bench;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import rpcbench.agent.Agent;
import rpcbench.load.Driver;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Json;
import rpcbench.wire.Payloads;
import rpcbench.wire.Threads;
import rpcbench.wire.Units;
import rpcbench.wire.Words;
import rpcbench.wire.control.JvmSampler;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.control.Sample;
import rpcbench.wire.control.ServiceControl;
import rpcbench.wire.service.Commands;
import rpcbench.wire.settings.Settings;

/** The speed targets. This JVM is the generator, on one core; each server runs on another. */
public final class SpeedTable {
    private static final Duration WINDOW = Duration.ofMillis(500);

    /** Generators are compared over whole runs, set-up included, so these are longer. */
    private static final Duration GENERATOR_WINDOW = Duration.ofSeconds(2);

    private static final String NETTY = "--server=netty --selectors=1";
    private static final List<String> STOCK = List.of(
            "--server=nonblocking",
            "--server=thread-pool --workers=32",
            "--server=hsha --workers=1",
            "--server=hsha --workers=8",
            "--server=threaded-selector --selectors=1 --workers=1",
            "--server=threaded-selector --selectors=1 --workers=8");

    private final String launcher;
    private final Endpoint nginx;
    private final Path scratch;
    private final Map<String, Pinned> started = new HashMap<>();

    private SpeedTable(String launcher, Endpoint nginx, Path scratch) {
        this.launcher = launcher;
        this.nginx = nginx;
        this.scratch = scratch;
    }

    /**
     * Prints a row of the table for each name.
     *
     * @param arguments the launcher, nginx's URL, a scratch folder, and the rows to measure
     */
    public static void main(String[] arguments) {
        SpeedTable table = new SpeedTable(arguments[0], Endpoint.parse(arguments[1]), Path.of(arguments[2]));
        long missed = Arrays.stream(arguments)
                .skip(3)
                .filter(row -> !table.measure(row))
                .count();
        table.started.values().forEach(Pinned::close);
        System.exit(missed == 0 ? Commands.DONE : Commands.FAILED);
    }

    private boolean measure(String row) {
        return switch (Words.choose(
                row, List.of("none", "pipelined", "large", "bare", "http", "thrift", "idl", "garbage"))) {
            case "idl" -> againstEcho();
            case "garbage" -> garbage();
            case "none" -> againstStock("netty, 1k, no work, 32 connections", "none", Map.of("concurrency", 32), 1.3);
            case "pipelined" ->
                againstStock(
                        "netty, 1k, no work, 4 connections x 16 pipelined",
                        "none",
                        Map.of("concurrency", 4, "pipeline", 16),
                        5);
            case "large" ->
                againstStock(
                        "netty, 100k, sum:10000, 32 connections",
                        "sum:10000",
                        Map.of("concurrency", 32, "payload", "100k"),
                        1);
            case "bare" -> againstBareWorkload();
            case "http" -> againstWrk();
            default -> againstStockClients();
        };
    }

    private boolean againstStock(String title, String workload, Map<String, Object> load, double target) {
        Map<String, DoubleSupplier> rivals = new LinkedHashMap<>();
        STOCK.forEach(flags ->
                rivals.put(flags.replace("--server=", "").replace("--", ""), throughput(flags, workload, load)));
        return Race.run(title, throughput(NETTY, workload, load), rivals, target);
    }

    private boolean againstBareWorkload() {
        try (Pinned bare = Pinned.start(List.of(
                Agent.OWN_JAVA,
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                BareWorkload.class.getName()))) {
            bare.as(BareWorkload.class).callsASecond(Duration.ofSeconds(5));
            return Race.run(
                    "netty, 1k, sum:10000, 4 connections x 16 multiplexed calls",
                    throughput(NETTY, "sum:10000", Map.of("concurrency", 4, "pipeline", 16)),
                    Map.of(
                            "the bare workload",
                            () -> bare.as(BareWorkload.class).callsASecond(WINDOW)),
                    0.85);
        }
    }

    private boolean againstWrk() {
        DoubleSupplier ours = perCpuSecond(
                () -> drive(nginx, Map.of("concurrency", 64), GENERATOR_WINDOW).ok());
        DoubleSupplier wrk = () -> {
            LoadResult result = drive(nginx, Map.of("concurrency", 64, "driver", "wrk"), GENERATOR_WINDOW);
            return result.throughput() / requireNonNull(result.cpuCores());
        };
        return Race.run(
                "generator, HTTP against nginx, 64 connections, requests a CPU-second",
                provider(NETTY, "none").warmedBy(ours),
                Map.of("wrk", wrk),
                1);
    }

    private boolean againstStockClients() {
        Pinned server = provider(NETTY, "none");
        Endpoint target = server.endpoint();
        return Race.run(
                "generator, Thrift, 1k, 32 connections, requests a CPU-second",
                server.warmedBy(perCpuSecond(() -> drive(target, Map.of("concurrency", 32), GENERATOR_WINDOW)
                        .ok())),
                Map.of(
                        "threads on stock clients",
                        server.warmedBy(perCpuSecond(() -> StockClients.run(target, 32, GENERATOR_WINDOW)))),
                1.5);
    }

    /** Pipelined, so that the system calls do not hide what the generator itself does. */
    private boolean againstEcho() {
        Pinned server = provider(NETTY, "none");
        Target target = Target.of(server.endpoint().toString())
                .with(
                        TargetKey.IDL,
                        List.of(Path.of(launcher)
                                .resolveSibling("idl/src/main/thrift/bench.thrift")
                                .toString()))
                .with(TargetKey.METHOD, List.of("Bench.echo"))
                .with(TargetKey.DATA, List.of(Json.MAPPER.writeValueAsString(Map.of("payload", Payloads.of(1024, 0)))));
        PreparedTarget script =
                new TargetPreparer(TargetFiles.onDisk(), scratch, null).prepare(target, Settings.DEFAULTS, List.of());
        boolean met = true;
        for (Map<String, Object> load : List.<Map<String, Object>>of(
                Map.of("concurrency", 32, "pipeline", 1), Map.of("concurrency", 4, "pipeline", 16))) {
            met &= Race.run(
                    "echo from its IDL, 1k, %s connections x %s"
                            .formatted(load.get("concurrency"), load.get("pipeline")),
                    server.warmedBy(() -> drive(Driver.of(spec(server.endpoint(), load, WINDOW), script))
                            .throughput()),
                    Map.of("the built-in echo", throughput(NETTY, "none", load)),
                    0.9);
        }
        return met;
    }

    /** What this whole process allocates over the middle of one run. */
    private boolean garbage() {
        Pinned server = provider(NETTY, "none");
        var unused = throughput(NETTY, "none", Map.of("concurrency", 32));
        JvmSampler sampler = new JvmSampler(thread -> false);
        try (Driver driver =
                Driver.of(spec(server.endpoint(), Map.of("concurrency", 32), Duration.ofSeconds(12)), scratch)) {
            Threads.start("load", () -> driver.drive(System.nanoTime()));
            List<Sample> samples = Stream.of(5, 6)
                    .map(seconds -> {
                        Threads.sleep(Duration.ofSeconds(seconds));
                        return sampler.sample(
                                () -> server.as(ServiceControl.class).sample().calls());
                    })
                    .toList();
            Threads.sleep(Duration.ofSeconds(2));
            double bytes = (double) (samples.get(1).jvm().allocatedBytes()
                            - samples.get(0).jvm().allocatedBytes())
                    / (samples.get(1).calls().count() - samples.get(0).calls().count());
            System.out.printf(
                    "| generator's garbage, Thrift, 1k, 32 connections | %s bytes a request | | | under 1, %s |%n",
                    Units.figure(bytes), bytes < 1 ? "met" : "MISSED");
            return bytes < 1;
        }
    }

    private DoubleSupplier throughput(String flags, String workload, Map<String, Object> load) {
        Pinned server = provider(flags, workload);
        Endpoint target = server.endpoint();
        return server.warmedBy(() -> drive(target, load, WINDOW).throughput());
    }

    private Pinned provider(String flags, String workload) {
        return started.computeIfAbsent(flags + " --workload=" + workload, all -> Pinned.provider(launcher, all));
    }

    private LoadResult drive(Endpoint target, Map<String, Object> load, Duration window) {
        return drive(Driver.of(spec(target, load, window), scratch));
    }

    private static LoadSpec spec(Endpoint target, Map<String, Object> load, Duration window) {
        return new LoadSpec(Settings.of(load), List.of(target), Duration.ofMillis(100), window, null, 0, 1, false);
    }

    private static LoadResult drive(Driver driver) {
        try (driver) {
            LoadResult result = driver.drive(System.nanoTime()).result();
            if (result.failed() > 0) {
                throw new PeerException("requests failed: " + result.errors());
            }
            return result;
        }
    }

    /** Counts the CPU time of this whole process, collector and compiler included. */
    private static DoubleSupplier perCpuSecond(LongSupplier requests) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return () -> {
            long before = system.getProcessCpuTime();
            return requests.getAsLong() * 1e9 / (system.getProcessCpuTime() - before);
        };
    }
}
