package rpcbench.load.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Payloads;
import rpcbench.core.SourceAddresses;
import rpcbench.core.Threads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.provider.Provider;
import rpcbench.provider.netty.NettyThriftServer;
import rpcbench.wire.DubboSetup;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/** The engine against real servers. Counts are exact; no test asserts a speed. */
@Timeout(60)
class GeneratorTest {
    private final List<AutoCloseable> servers = new CopyOnWriteArrayList<>();
    private final AtomicLong httpCalls = new AtomicLong();

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hsha, binary, 1k, 1",
        "hsha, compact, 100k, 4",
        "netty, compact, 1b, 8",
        "dubbo, binary, 1k, 4",
        "dubbo, binary, 100k, 1",
        "triple, binary, 3b, 4",
        "triple, binary, 1m, 1"
    })
    void okEqualsAHealthyProvidersOwnCount(String server, String protocol, String payload, int pipeline) {
        Settings settings = Settings.of(Map.of(
                "server",
                server,
                "protocol",
                protocol,
                "payload",
                payload,
                "pipeline",
                pipeline,
                "concurrency",
                3,
                "driver-threads",
                2,
                "driver-timeout",
                "20s"));
        Provider provider = provider(settings);
        LoadResult counted = run(settings, endpoint(settings, provider), null, 101);
        LoadResult paced =
                run(settings.withText(Keys.RATE, "100"), endpoint(settings, provider), Duration.ofMillis(300), null);
        assertThat(counted.errors()).isEmpty();
        assertThat(paced.errors()).isEmpty();
        assertThat(List.of(counted.ok(), paced.ok(), provider.sample().calls().count()))
                .containsExactly(101L, 30L, 131L);
        assertThat(counted.latency().histogram().getTotalCount()).isEqualTo(101);
    }

    @ParameterizedTest
    @CsvSource({
        "hsha, protocol, compact",
        "dubbo, serialization, hessian2",
        "dubbo, serialization, fastjson2",
        "triple, serialization, fastjson2"
    })
    void recordsAreEchoedAndChecked(String server, String key, String encoding) {
        ModuleModel first = DubboSetup.newModule("started-before-the-provider");
        servers.add(() -> DubboSetup.destroy(first));
        Settings settings = Settings.of(Map.of(
                "server",
                server,
                key,
                encoding,
                "shape",
                "records",
                "payload",
                "10k",
                "pipeline",
                2,
                "driver-timeout",
                "20s"));
        Provider provider = provider(settings);

        assertThat(run(settings, endpoint(settings, provider), null, 50).ok())
                .isEqualTo(50)
                .isEqualTo(provider.sample().calls().count());
        assertThat(ThriftWire.call(Encoding.BINARY, 0, Payload.of(Choices.Shape.RECORDS, 10_240, 0)).length)
                .isBetween(9_500, 10_300);
    }

    /** The first of the restricted source ports is the provider's own. */
    @Test
    void dubboIsNotCalledFromItsOwnPortNumber() {
        Settings settings = Settings.of(Map.of(
                "server", "dubbo", "path", "direct", "concurrency", 3, "source-ports", 10, "driver-timeout", "20s"));
        Provider provider = new Provider(
                settings, new InetSocketAddress(Endpoint.LOOPBACK, SourceAddresses.FIRST_PORT), reason -> {});
        servers.add(provider);

        LoadResult result = run(settings, endpoint(settings, provider), null, 30);

        assertThat(result.detail().examples()).isEmpty();
        assertThat(List.of(result.ok(), provider.sample().calls().count())).containsOnly(30L);
    }

    @Test
    void httpRepliesAreCountedByStatusAndByAddress() throws IOException {
        List<Endpoint> targets =
                List.of(http(call -> call % 10 == 0 ? 503 : 200), http(call -> call % 10 == 0 ? 503 : 200));
        LoadResult result = run(new LoadSpec(Settings.DEFAULTS, targets, Duration.ZERO, null, 200, 0, 1, true));
        assertThat(httpCalls).hasValue(200);
        assertThat(result.errors()).containsOnly(entry(FailureKind.STATUS, 20L));
        assertThat(result.detail().statuses()).containsOnly(entry(200, 180L), entry(503, 20L));
        assertThat(result.detail().addresses().values()).hasSize(2).allMatch(requests -> requests.total() > 0);
    }

    @Test
    void onlyAClosedLoopWithATimedWindowIsCorrectedForItsEnds() throws IOException {
        Endpoint target = http(call -> {
            Threads.sleep(Duration.ofMillis(300));
            return 200;
        });
        Settings oneCaller = Settings.of(Map.of("concurrency", 1));

        assertThat(run(oneCaller, target, null, 1).edgeCorrection()).isEmpty();
        assertThat(run(oneCaller.withText(Keys.RATE, "2"), target, Duration.ofSeconds(1), null)
                        .edgeCorrection())
                .isEmpty();
        assertThat(run(oneCaller, target, Duration.ofSeconds(1), null).edgeCorrection())
                .isPresent();
    }

    @Test
    void aStallIsChargedToEveryRequestThatWasDueDuringIt() throws IOException {
        Endpoint target = http(call -> {
            Threads.sleep(Duration.ofMillis(call == 1 ? 1000 : 0));
            return 200;
        });
        LoadResult result = run(Settings.of(Map.of("rate", 20, "concurrency", 1)), target, Duration.ofSeconds(1), null);
        assertThat(result.ok()).isEqualTo(20);
        assertThat(result.okInWindow()).isZero();
        assertThat(result.latency().histogram().getValueAtPercentile(50)).isGreaterThanOrEqualTo(500_000_000);
        assertThat(result.detail().sendLatency().histogram().getMean())
                .isLessThan(result.latency().histogram().getMean());
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "thrift", "dubbo", "tri"})
    void requestsToAServerThatNeverAnswersAllFail(String scheme) throws IOException {
        try (ServerSocket deaf = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress())) {
            Settings settings =
                    Settings.of(Map.of("rate", 10_000, "concurrency", 2, "pipeline", 2, "driver-timeout", "200ms"));
            LoadResult result = run(
                    settings,
                    Endpoint.parse(scheme + "://127.0.0.1:" + deaf.getLocalPort()),
                    Duration.ofMillis(500),
                    null);
            assertThat(result.ok()).isZero();
            assertThat(result.failed()).isEqualTo(5000);
            assertThat(result.errors()).containsOnlyKeys(FailureKind.TIMEOUT, FailureKind.UNSENT);
        }
    }

    @Test
    void aClosedPortRefusesEveryRequest() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThat(run(Settings.DEFAULTS, Endpoint.parse("thrift://127.0.0.1:" + port), null, 50)
                        .errors())
                .containsOnly(entry(FailureKind.REFUSED, 50L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"netty", "dubbo", "triple"})
    void whenTheServerGoesMidRunItsCountLiesBetweenOkAndAll(String server) {
        Settings settings = Settings.of(Map.of("server", server, "rate", 200, "driver-timeout", "1s"));
        Provider provider = provider(settings);
        Threads.start("killer", () -> {
            await().pollInterval(Duration.ofMillis(5))
                    .until(() -> provider.sample().calls().count() > 20);
            provider.close();
        });
        LoadResult result = run(settings, endpoint(settings, provider), Duration.ofSeconds(4), null);
        assertThat(result.ok() + result.failed()).isEqualTo(800);
        assertThat(result.failed()).isPositive();
        assertThat(provider.sample().calls().count()).isBetween(result.ok(), 800L);
    }

    @Test
    void anEchoOfAnotherCallsPayloadIsABadReply() {
        AtomicReference<String> previous = new AtomicReference<>(Payloads.of(1024, 0));
        NettyThriftServer crossing = new NettyThriftServer(
                new Bench.Processor<>(new Bench.Iface() {
                    @Override
                    public String echo(String payload) {
                        return previous.getAndSet(payload);
                    }

                    @Override
                    public List<Item> echoItems(List<Item> items) {
                        return items;
                    }
                }),
                new InetSocketAddress(Endpoint.LOOPBACK, 0),
                new NettyThriftServer.Options(
                        ThriftWire.protocols(Encoding.BINARY), 1, null, true, 128, 1 << 20, 1 << 22));
        servers.add(crossing);
        assertThat(run(Settings.DEFAULTS, Endpoint.parse("thrift://127.0.0.1:" + crossing.port()), null, 40)
                        .errors())
                .containsOnly(entry(FailureKind.BAD_REPLY, 40L));
    }

    @Test
    void theLeadInIsCountedButNotMeasured() {
        Settings settings = Settings.of(Map.of("server", "netty", "rate", 100));
        LoadResult result = run(new LoadSpec(
                settings,
                List.of(endpoint(settings, provider(settings))),
                Duration.ofMillis(300),
                Duration.ofMillis(500),
                null,
                0,
                1,
                true));
        assertThat(result.ok()).isEqualTo(80);
        assertThat(result.latency().histogram().getTotalCount()).isEqualTo(50);
        assertThat(result.seconds()).isEqualTo(0.5);
    }

    private Provider provider(Settings settings) {
        Provider provider = new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {});
        servers.add(provider);
        return provider;
    }

    private Endpoint http(LongFunction<Integer> statusOfCall) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(Endpoint.LOOPBACK, 0), 100);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(statusOfCall.apply(httpCalls.incrementAndGet()), -1);
            exchange.close();
        });
        server.start();
        servers.add(() -> server.stop(0));
        return Endpoint.parse("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private static Endpoint endpoint(Settings settings, Provider provider) {
        return new Endpoint(settings.get(Keys.SERVER).scheme(), Endpoint.LOOPBACK, provider.port());
    }

    private static LoadResult run(Settings settings, Endpoint target, Duration window, Integer requests) {
        return run(new LoadSpec(settings, List.of(target), Duration.ZERO, window, requests, 0, 1, true));
    }

    private static LoadResult run(LoadSpec spec) {
        try (Generator generator = new Generator(spec)) {
            generator.awaitConnections();
            return generator.run(System.nanoTime() + Generator.NOTICE.toNanos(), tick -> {});
        }
    }
}
