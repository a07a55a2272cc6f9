package rpcbench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.engine.GeneratorWarmup;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Whole loads against an HTTP server that records what it gets. */
@Timeout(60)
class LoadSessionTest {
    private static final LoadSession.Listener SILENT = new LoadSession.Listener() {};

    private final Queue<String> received = new ConcurrentLinkedQueue<>();
    private final Set<InetSocketAddress> callers = ConcurrentHashMap.newKeySet();
    private HttpServer server;
    private Endpoint url;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Endpoint.LOOPBACK, 0), 100);
        server.setExecutor(Executors.newCachedThreadPool(Threads.daemons("server")));
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            received.add(path + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            callers.add(exchange.getRemoteAddress());
            Threads.sleep(Duration.ofMillis(path.equals("/slow") ? 20 : 0));
            exchange.sendResponseHeaders(path.equals("/broken") ? 500 : 200, -1);
            exchange.close();
        });
        server.start();
        url = Endpoint.parse("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void theGeneratorWarmsItselfWithoutTheTargetSeeingAnything() {
        Settings settings = settings(Map.of());

        assertThat(GeneratorWarmup.run(prepare(Target.of(url + "/a"), settings, ""), settings)
                        .detail()
                        .attempts())
                .isPositive();
        assertThat(callers).isEmpty();
    }

    @Test
    void aFileCarriesOnAfterTheWarmUpAndItsWrapIsReported() {
        List<String> lines =
                IntStream.range(0, 40).mapToObj(n -> "{\"n\":" + n + "}").toList();
        Settings settings = settings(Map.of("rate", 100, "driver-threads", 2));
        Target target = Target.of(url + "/").with(TargetKey.DATA, List.of("@a.jsonl"));
        PreparedTarget prepared = prepare(target, settings, String.join("\n", lines));

        LoadResult result = new LoadSession(spec(settings, null, 30), prepared).run(Duration.ofMillis(100), SILENT);

        assertThat(received)
                .containsExactlyInAnyOrderElementsOf(
                        lines.stream().map(line -> "/" + line).toList());
        assertThat(result.detail().position().repeated()).isEmpty();
        assertThat(new LoadSession(spec(settings, null, 41), prepared)
                        .run(Duration.ZERO, SILENT)
                        .detail()
                        .position()
                        .repeated())
                .singleElement()
                .asString()
                .contains("40 lines");
    }

    @Test
    void twoThreadsKeepAMixOfAFastAndASlowMethodAtItsWeights() {
        Settings settings = settings(Map.of("concurrency", 2, "driver-threads", 2));
        Target mix = new Target(Target.of(url.toString()).options(), List.of(method("/fast", 3), method("/slow", 1)));

        new LoadSession(spec(settings, Duration.ofMillis(500), null), prepare(mix, settings, ""))
                .run(Duration.ZERO, SILENT);

        assertThat(received.stream().filter("/slow"::equals).count())
                .isBetween(received.size() / 4L, received.size() / 4L + 1);
    }

    @Test
    void anAbortDuringTheWarmUpEndsTheWholeLoad() {
        Settings settings = settings(Map.of("rate", 50, "abort-on", "errors>5%"));
        LoadResult result = new LoadSession(
                        spec(settings, Duration.ofMinutes(5), null), prepare(Target.of(url + "/broken"), settings, ""))
                .run(Duration.ofMinutes(5), SILENT);

        assertThat(result.stoppedBecause().orElseThrow()).startsWith("abort-on errors>5% was met");
        assertThat(LoadSession.wasInterrupted(result)).isFalse();
        assertThat(result.detail().attempts()).isEqualTo(received.size());
    }

    @Test
    void metricsAreServedWhileItRunsAndAnInterruptedLoadSaysSo() {
        Settings settings = settings(Map.of("rate", 50));
        LoadSession session = new LoadSession(
                spec(settings, Duration.ofMinutes(5), null), prepare(Target.of(url + "/a"), settings, ""));
        List<String> pages = new ArrayList<>();
        try (LoadMetrics metrics = new LoadMetrics(new InetSocketAddress(Endpoint.LOOPBACK, 0), session::soFar)) {
            assertThat(scrape(metrics)).contains("rpcbench_load_requests_total{outcome=\"ok\"} 0.0");
            LoadResult result = session.run(Duration.ZERO, new LoadSession.Listener() {
                @Override
                public void tick(Tick second) {
                    if (second.ok() > 0) {
                        pages.add(scrape(metrics));
                        session.interrupt();
                    }
                }
            });

            assertThat(LoadSession.wasInterrupted(result)).isTrue();
            assertThat(pages.get(0)).containsPattern("outcome=\"ok\"} [1-9]");
            assertThat(scrape(metrics))
                    .contains("rpcbench_load_requests_total{outcome=\"ok\"} " + result.ok() + ".0")
                    .contains("rpcbench_load_latency_seconds_bucket{le=\"+Inf\"} "
                            + result.latency().histogram().getTotalCount());
        }
    }

    @Test
    void connectionsFollowATargetWhoseEndpointsChange() throws IOException {
        HttpServer first = server;
        Endpoint firstUrl = url;
        start();
        List<Endpoint> endpoints = new CopyOnWriteArrayList<>(List.of(firstUrl));
        Settings settings = settings(Map.of("rate", 50, "concurrency", 2));
        LoadSession session =
                new LoadSession(spec(settings, Duration.ofSeconds(30), null), PreparedTarget.echo(endpoints, settings));
        LoadResult result = session.run(Duration.ZERO, new LoadSession.Listener() {
            @Override
            public void tick(Tick second) {
                endpoints.set(0, url);
                if (session.soFar().orElseThrow().detail().addresses().values().stream()
                                .filter(counts -> counts.ok() > 0)
                                .count()
                        == 2) {
                    session.interrupt();
                }
            }
        });
        first.stop(0);

        assertThat(result.detail().addresses()).containsOnlyKeys(firstUrl.authority(), url.authority());
        assertThat(result.errors()).isEmpty();
        assertThat(result.ok()).isEqualTo(received.size());
    }

    @Test
    void moreConnectionsThanTheLimitOfOpenFilesAreRefusedAtOnce() {
        LoadSession.checkOpenFiles(settings(Map.of("concurrency", 800)), 100, 1024);
        assertThatThrownBy(() -> LoadSession.checkOpenFiles(settings(Map.of("concurrency", 2000)), 100, 1024))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ulimit -n");
    }

    @Test
    void wrkUsesEveryConnectionThoughTheyDoNotDivideAmongItsThreads(@TempDir Path scratch) {
        assumeTrue(ExternalTools.version(Choices.DriverKind.WRK).isPresent() || System.getenv("CI") != null);
        Settings settings = Settings.of(Map.of("driver", "wrk", "concurrency", 10, "driver-threads", 4));
        LoadSpec spec = new LoadSpec(
                settings,
                List.of(Endpoint.parse(url + "/slow")),
                Duration.ZERO,
                Duration.ofSeconds(1),
                null,
                0,
                1,
                false);
        try (Driver wrk = Driver.of(spec, scratch)) {
            long ok = wrk.drive(System.nanoTime()).result().ok();

            assertThat(callers).hasSize(10);
            assertThat((long) received.size()).isBetween(ok, ok + 10);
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

    private static Target method(String path, int weight) {
        return new Target(Map.of(TargetKey.PATH, List.of(path), TargetKey.WEIGHT, List.of("" + weight)), List.of());
    }

    private static Settings settings(Map<String, Object> keys) {
        return Settings.of(keys).withText(Keys.TARGET, "test").withText(Keys.TIMEOUT, "20s");
    }

    private static LoadSpec spec(Settings settings, Duration window, Integer requests) {
        return new LoadSpec(settings, List.of(), Duration.ZERO, window, requests, 0, 1, false);
    }

    private static PreparedTarget prepare(Target target, Settings settings, String jsonl) {
        return new TargetPreparer(TargetFiles.of(Map.of("a.jsonl", jsonl.getBytes(UTF_8))), Path.of(""), null)
                .prepare(target, settings, List.of());
    }
}
