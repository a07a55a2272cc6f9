package rpcbench.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;
import rpcbench.load.LoadMetrics;
import rpcbench.model.LoadResult;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.Tick;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.measure.MeasureRunner;
import rpcbench.runner.schedule.RunRecords;

/** Whole loads from this process, against an HTTP server that records what it gets. */
@Timeout(60)
class OneLoadTest implements RunListener {
    private final Queue<String> received = new ConcurrentLinkedQueue<>();
    private final List<String> replies = new CopyOnWriteArrayList<>();
    private final RunLoad load = new RunLoad();
    private Consumer<Tick> onTick = tick -> {};
    private HttpServer server;
    private String url;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Endpoint.LOOPBACK, 0), 100);
        server.createContext("/", exchange -> {
            received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(exchange.getRequestURI().getPath().equals("/broken") ? 500 : 200, 2);
            exchange.getResponseBody().write("hi".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aFileCarriesOnAfterTheWarmUpAndItsWrapIsReported(@TempDir Path folder) throws IOException {
        List<String> lines =
                IntStream.range(0, 40).mapToObj(n -> "{\"n\":" + n + "}").toList();
        Target target =
                Target.of(url).with(TargetKey.DATA, List.of("@" + Files.write(folder.resolve("a.jsonl"), lines)));

        LoadResult result = run(target, false, "rate=100", "driver-threads=2", "warmup=100ms", "requests=30");

        assertThat(received).containsExactlyInAnyOrderElementsOf(lines);
        assertThat(result.detail().position().repeated()).isEmpty();
        assertThat(load.liveFigures().soFar()).extracting("ok").isEqualTo(30L);
        assertThat(run(target, false, "requests=41").detail().position().repeated())
                .singleElement()
                .asString()
                .contains("40 lines");
    }

    @Test
    void anAbortDuringTheWarmUpEndsTheWholeLoad() {
        LoadResult result =
                run(Target.of(url + "/broken"), false, "rate=50", "abort-on=errors>5%", "warmup=5m", "duration=5m");

        assertThat(result.stoppedBecause().orElseThrow()).startsWith("abort-on errors>5% was met");
        assertThat(result.detail().attempts()).isEqualTo(received.size());
    }

    @Test
    void metricsAreServedWhileItRunsAndAnInterruptedLoadKeepsItsFigures() {
        List<String> pages = new CopyOnWriteArrayList<>();
        try (LoadMetrics metrics =
                new LoadMetrics(new InetSocketAddress(Endpoint.LOOPBACK, 0), load.liveFigures()::soFar)) {
            assertThat(scrape(metrics)).contains("rpcbench_load_requests_total{outcome=\"ok\"} 0.0");
            onTick = second -> {
                if (second.ok() > 0) {
                    pages.add(scrape(metrics));
                    load.interrupt();
                }
            };

            LoadResult result = run(Target.of(url), false, "rate=50", "duration=5m");

            assertThat(result.stoppedBecause()).contains(LoadResult.INTERRUPTED);
            assertThat(pages.get(0)).containsPattern("outcome=\"ok\"} [1-9]");
            assertThat(scrape(metrics))
                    .contains("rpcbench_load_requests_total{outcome=\"ok\"} " + result.ok() + ".0")
                    .contains("rpcbench_load_latency_seconds_bucket{le=\"+Inf\"} "
                            + result.latency().histogram().getTotalCount());
        }
    }

    @Test
    void onceSendsOneRequestAndShowsItsReply() {
        assertThat(run(Target.of(url), true, "requests=1").ok()).isEqualTo(1);
        assertThat(received).hasSize(1);
        assertThat(replies).containsExactly("hi");
    }

    private LoadResult run(Target target, boolean once, String... keys) {
        List<String> changes = Stream.concat(Stream.of("rounds=1", "warmup=0s", "timeout=20s"), Stream.of(keys))
                .toList();
        PlanReader reader = PlanReader.of("load", List.of(target), Settings.DEFAULTS, changes, null);
        Plan plan = reader.plan().with(new MeasureGoal(null, once, false).asGoal());
        ParallelTasks tasks = new ParallelTasks();
        try (AgentConnections agents =
                AgentConnections.inThisProcess(plan, reader.targets().sources())) {
            agents.open(tasks, true);
            agents.stage(reader.targets(), tasks);
            RunHeader header = new RunHeader(
                    RunHeader.FORMAT,
                    Instant.EPOCH,
                    "",
                    "",
                    Map.of(),
                    plan,
                    Map.of(),
                    false,
                    List.of(agents.hosts().get(0).facts()),
                    Map.of(),
                    List.of());
            RunRecords records = new RunRecords(RunFolder.none(), new Run(header, List.of(), List.of(), Map.of()));
            Runner runner = new Runner(
                    records,
                    new MeasureRunner(plan).schedule(this),
                    new Cluster(agents, tasks, RunClock.SYSTEM, load),
                    List.of(),
                    this);
            try {
                runner.run();
            } catch (ParallelTasks.Cancelled stopped) {
                assertThat(load.stoppedBecause()).isPresent();
            }
            return records.run().trials().get(0).drivers().get(0);
        }
    }

    private static String scrape(LoadMetrics metrics) {
        try (InputStream page = URI.create("http://127.0.0.1:" + metrics.port() + "/metrics")
                .toURL()
                .openStream()) {
            return new String(page.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void progress(String line) {}

    @Override
    public void warning(String message) {}

    @Override
    public void tick(Tick second) {
        onTick.accept(second);
    }

    @Override
    public void reply(String text) {
        replies.add(text);
    }
}
