package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Threads;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch.PoolGauge;

class MetricsEndpointTest {
    @Test
    void itReadsWhatMicrometerWrites() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ExecutorService pool = Executors.newFixedThreadPool(3);
        new ExecutorServiceMetrics(pool, "orders", List.of()).bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        registry.timer("jvm.gc.pause", "cause", "young").record(Duration.ofMillis(250));
        registry.timer("jvm.gc.pause", "cause", "a \"full\" one, {sic}").record(Duration.ofMillis(500));
        Timer.builder("http.server.requests")
                .publishPercentileHistogram()
                .register(registry)
                .record(Duration.ofMillis(1));

        MetricsPage endpoint = new MetricsPage(registry.scrape());
        pool.shutdown();

        assertThat(endpoint.figures())
                .containsEntry(Figure.GC_SECONDS, 0.75)
                .containsEntry(Figure.CORES, (double) Runtime.getRuntime().availableProcessors())
                .containsKeys(Figure.CPU_SECONDS, Figure.HEAP_BYTES, Figure.THREADS);
        assertThat(endpoint.pools(1)).containsExactly(new PoolGauge(1, "orders", false, 0, 3, 0.0, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void itKnowsThePoolsOfTomcatDubboAndHikari(String lineEnd) {
        String text = """
                # TYPE tomcat_threads_busy_threads gauge
                tomcat_threads_busy_threads{name="http-nio-8080",} 200.0
                # TYPE tomcat_threads_config_max_threads gauge
                tomcat_threads_config_max_threads{name="http-nio-8080",} 200.0
                # TYPE something_else untyped
                something_else 1
                no_type_at_all{a="b"} NaN 1700000000000
                # TYPE dubbo_thread_pool_active_size gauge
                dubbo_thread_pool_active_size{application_name="shop",thread_pool_name="DubboServerHandler-20880"} 7
                # TYPE dubbo_thread_pool_max_size gauge
                dubbo_thread_pool_max_size{application_name="shop",thread_pool_name="DubboServerHandler-20880"} 8
                # TYPE hikaricp_connections_active gauge
                hikaricp_connections_active{pool="HikariPool-1"} 10.0
                # TYPE hikaricp_connections_max gauge
                hikaricp_connections_max{pool="HikariPool-1"} 1.0E1
                hikaricp_connections_pending{pool="HikariPool-1"} 22.0
                """;

        assertThat(new MetricsPage(text.replace("\n", lineEnd)).pools(0))
                .containsExactly(
                        new PoolGauge(0, "http-nio-8080", false, 200, 200, null, KnownPool.TOMCAT),
                        new PoolGauge(0, "DubboServerHandler-20880", false, 7, 8, null, KnownPool.DUBBO),
                        new PoolGauge(0, "HikariPool-1", true, 10, 10, 22.0, KnownPool.HIKARI));
    }

    @ParameterizedTest
    @CsvSource({"404, failed: HTTP status 404", "200, has none of the metrics"})
    void anEndpointThatIsNoneBecomesANoteWithoutItsSecret(int status, String note) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write("<html>\n<p class=\"a\">Log in {here}</p>".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/metrics?token=hunter2";
        try (ServiceWatcher watcher = new ServiceWatcher(new TierLocation(null, null, List.of(), url, List.of()))) {
            assertThat(watcher.notes())
                    .singleElement()
                    .asString()
                    .contains(note)
                    .doesNotContain("hunter2");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void anExecutorWithAnUnboundedQueueHasItsCoreSize() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ExecutorService springs =
                new ThreadPoolExecutor(8, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        ExecutorService cached = Executors.newCachedThreadPool();
        new ExecutorServiceMetrics(springs, "applicationTaskExecutor", List.of()).bindTo(registry);
        new ExecutorServiceMetrics(cached, "cached", List.of()).bindTo(registry);

        assertThat(new MetricsPage(registry.scrape()).pools(1))
                .containsExactly(
                        new PoolGauge(1, "applicationTaskExecutor", false, 0, 8, 0.0, KnownPool.SPRING_EXECUTOR));
        springs.shutdown();
        cached.shutdown();
    }

    @Timeout(60)
    @ParameterizedTest
    @CsvSource({
        "'HTTP/1.1 200 OK|X-Slow: ', 1, 300, did not end",
        "'HTTP/1.1 200 OK||', 1, 300, did not end",
        "'HTTP/1.1 200 OK||', 1000000, 50000, larger than 16 MB"
    })
    void aPageThatNeverEndsIsGivenUpAndItsConnectionClosed(
            String start, int bytesAtATime, int limitMillis, String reason) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<IOException> closed = new CompletableFuture<>();
            Threads.start("endless-page", () -> {
                try (Socket client = server.accept()) {
                    OutputStream out = client.getOutputStream();
                    out.write(start.replace("|", "\r\n").getBytes(UTF_8));
                    while (true) {
                        out.write("#".repeat(bytesAtATime).getBytes(UTF_8));
                        Threads.sleep(Duration.ofMillis(10));
                    }
                } catch (IOException e) {
                    closed.complete(e);
                }
            });
            MetricsEndpoint endpoint = new MetricsEndpoint(
                    "http://127.0.0.1:" + server.getLocalPort() + "/", Duration.ofMillis(limitMillis));

            assertThatThrownBy(endpoint::fetch).isInstanceOf(IOException.class).hasMessageContaining(reason);
            assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
        }
    }
}
