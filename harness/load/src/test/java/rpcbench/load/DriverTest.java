package rpcbench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.engine.Generator;
import rpcbench.load.engine.GeneratorWarmup;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Whole loads against an HTTP server that records what it gets. */
@Timeout(60)
class DriverTest {
    ;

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
    void twoThreadsKeepAMixOfAFastAndASlowMethodAtItsWeights() {
        Settings settings = settings(Map.of("concurrency", 2, "driver-threads", 2));
        Target mix = new Target(Target.of(url.toString()).options(), List.of(method("/fast", 3), method("/slow", 1)));

        try (Driver driver = Driver.of(spec(settings, Duration.ofMillis(500), null), prepare(mix, settings, ""))) {
            driver.drive(System.nanoTime());
        }

        assertThat(received.stream().filter("/slow"::equals).count())
                .isBetween(received.size() / 4L, received.size() / 4L + 1);
    }

    @Test
    void connectionsFollowATargetWhoseEndpointsChange() throws IOException {
        HttpServer first = server;
        Endpoint firstUrl = url;
        start();
        List<Endpoint> endpoints = new CopyOnWriteArrayList<>(List.of(firstUrl));
        Settings settings = settings(Map.of("rate", 50, "concurrency", 2));
        LoadResult result;
        try (Generator generator =
                new Generator(spec(settings, Duration.ofSeconds(30), null), PreparedTarget.echo(endpoints, settings))) {
            generator.awaitConnections();
            result = generator.run(System.nanoTime(), second -> {
                endpoints.set(0, url);
                if (generator.soFar().detail().addresses().values().stream()
                                .filter(counts -> counts.ok() > 0)
                                .count()
                        == 2) {
                    generator.stop();
                }
            });
        }
        first.stop(0);

        assertThat(result.detail().addresses()).containsOnlyKeys(firstUrl.authority(), url.authority());
        assertThat(result.errors()).isEmpty();
        assertThat(result.ok()).isEqualTo(received.size());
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
