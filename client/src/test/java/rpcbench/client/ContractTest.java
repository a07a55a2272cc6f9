package rpcbench.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.ClientKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.Preparation;
import rpcbench.provider.Provider;
import rpcbench.wire.Payload;

/** What every client must do against every server, on real sockets. */
@Timeout(60)
class ContractTest {
    private static final List<String> LEAKS = new CopyOnWriteArrayList<>();

    private final Clients clients = new Clients();
    private final List<Provider> providers = new ArrayList<>();

    static Stream<Settings> pairs() {
        return Arrays.stream(ServerKind.values())
                .filter(server -> Settings.DEFAULTS.with(Keys.SERVER, server).minimumJava()
                        <= Runtime.version().feature())
                .flatMap(server -> Arrays.stream(ClientKind.values())
                        .filter(client -> server.isThrift() || client == ClientKind.MULTIPLEXED)
                        .map(client ->
                                Settings.DEFAULTS.with(Keys.SERVER, server).with(Keys.CLIENT, client)))
                .filter(pair ->
                        pair.get(Keys.SERVER) != ServerKind.SIMPLE || pair.get(Keys.CLIENT) != ClientKind.THREAD_LOCAL)
                .map(pair -> pair.get(Keys.SERVER) == ServerKind.SIMPLE ? pair.with(Keys.POOL_SIZE, 1) : pair);
    }

    /** Recovery is the client's doing, so one Thrift model stands for the others. */
    static Stream<Settings> eachClient() {
        return pairs().filter(pair -> pair.get(Keys.SERVER) == ServerKind.NETTY
                || !pair.get(Keys.SERVER).isThrift());
    }

    @BeforeAll
    static void watchForLeaks() {
        assertThat(ResourceLeakDetector.getLevel()).isEqualTo(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> LEAKS.add(records));
    }

    /** A leak is reported when a buffer is allocated after a collection. Triple has leaks of its own, on NIO. */
    @AfterAll
    static void ourCodeLeakedNoBuffer() {
        for (int i = 0; i < 3; i++) {
            System.gc();
            PooledByteBufAllocator.DEFAULT.ioBuffer().release();
        }
        assertThat(LEAKS)
                .filteredOn(records ->
                        records.matches("(?s).*(rpcbench\\.|epoll).*") && !records.contains("org.apache.dubbo"))
                .isEmpty();
    }

    @AfterEach
    void stop() {
        clients.close();
        providers.forEach(Provider::close);
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void everyCallerGetsItsOwnPayloadBackAndTheProviderCountsEachCall(Settings pair) throws Exception {
        for (String protocol : pair.get(Keys.SERVER).isThrift() ? List.of("binary", "compact") : List.of("binary")) {
            Settings settings = pair.withText(Keys.PROTOCOL, protocol);
            Provider provider = provider(settings, 0);
            int threads = settings.get(Keys.CLIENT) == ClientKind.SHARED_UNSAFE ? 1 : 4;
            try (RpcClient client = client(settings, provider.port())) {
                assertThat(inParallel(threads, 20, client)).isEmpty();
                Payload records = Payload.of(Choices.Shape.RECORDS, 2048, 1);
                assertThat(client.call(records)).isEqualTo(records.value());
                for (String payload :
                        List.of("", "gr\u00fc\u00dfe \u4e16\u754c \ud83d\ude00", Payloads.of(Payloads.MAX_BYTES, 1))) {
                    assertThat(client.call(new Payload.Text(payload)).equals(payload))
                            .as("echo of %d characters", payload.length())
                            .isTrue();
                }
            }
            assertThat(provider.sample().calls().count()).isEqualTo(threads * 20 + 4);
        }
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aSlowCallTimesOutAndItsLateReplyReachesNobody(Settings pair) throws Exception {
        Settings settings = pair.withText(Keys.WORKLOAD, "sleep:400ms").withText(Keys.TIMEOUT, "150ms");
        Provider provider = provider(settings, 0);
        try (RpcClient client = client(settings, provider.port())) {
            await().until(() -> failure(client, "late").equals(Optional.of(FailureKind.TIMEOUT)));
            provider.prepare(new Preparation(settings, List.of(), 0, false));
            await().until(() -> {
                Optional<FailureKind> failure = failure(client, "next");
                failure.ifPresent(kind -> assertThat(kind).isEqualTo(FailureKind.TIMEOUT));
                return failure.isEmpty();
            });
        }
    }

    @ParameterizedTest
    @MethodSource("eachClient")
    void aClientStartsBeforeItsProviderAndSurvivesItsRestart(Settings settings) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (RpcClient client = client(settings, port)) {
            assertThat(failure(client, "early")).contains(FailureKind.REFUSED);
            for (int life = 0; life < 2; life++) {
                Provider provider = provider(settings, port);
                await().atMost(Duration.ofSeconds(5))
                        .until(() -> failure(client, "up").isEmpty());
                provider.close();
                assertThat(failure(client, "down")).get().isIn(FailureKind.REFUSED, FailureKind.RESET);
            }
        }
    }

    @Test
    void aPoolOfDeadConnectionsFailsNoCallOnceTheyHaveBeenIdle() throws Exception {
        Settings settings = Settings.of(Map.of("server", "netty", "workload", "sleep:20ms"));
        Provider first = provider(settings, 0);
        int port = first.port();
        try (RpcClient plain = client(settings, port);
                RpcClient validating = client(settings.with(Keys.VALIDATE, true), port)) {
            assertThat(inParallel(8, 2, plain)).isEmpty();
            assertThat(inParallel(8, 2, validating)).isEmpty();
            first.close();
            provider(settings, port);
            assertThat(inParallel(8, 2, validating)).isEmpty();
            Threads.sleep(ReconnectingThriftConnection.MAX_IDLE);
            assertThat(inParallel(8, 2, plain)).isEmpty();
        }
    }

    @Test
    void sharingOneClientBetweenThreadsFailsCalls() throws Exception {
        Settings settings = Settings.of(Map.of("client", "shared-unsafe", "timeout", "200ms"));
        try (RpcClient client = client(settings, provider(settings, 0).port())) {
            await().until(() -> !inParallel(8, 20, client).isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pooled", "shared-locked"})
    void aCallThatFindsNoFreeConnectionFailsAsPoolWait(String kind) throws Exception {
        Settings settings =
                Settings.of(Map.of("client", kind, "pool-size", 1, "pool-wait", "20ms", "workload", "sleep:500ms"));
        try (RpcClient client = client(settings, provider(settings, 0).port())) {
            assertThat(inParallel(3, 1, client)).containsOnly(FailureKind.POOL_WAIT);
        }
    }

    /** Triple only resets the stream, so its caller cannot tell why. */
    @ParameterizedTest
    @CsvSource({"dubbo, rejected", "triple, reset", "netty, rejected"})
    void aServerRunsHandlersOnTheGivenWorkersAndRejectsWhatTheyCannotTake(String server, String kind) throws Exception {
        Settings settings = Settings.of(Map.of("server", server, "workers", 2, "queue", 0, "workload", "sleep:500ms"));
        Provider provider = provider(settings, 0);
        try (RpcClient client = client(settings, provider.port())) {
            await().until(() -> inParallel(8, 1, client).contains(Words.parse(FailureKind.class, kind)));
        }
        assertThat(provider.sample().calls().rejected()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pooled", "multiplexed"})
    void aCallThatWaitedTooLongForAWorkerIsRejectedAndNeverRun(String kind) throws Exception {
        Settings settings = Settings.of(Map.of(
                "server", "netty", "client", kind, "workers", 1, "workload", "sleep:300ms", "max-queue-wait", "100ms"));
        Provider provider = provider(settings, 0);
        try (RpcClient client = client(settings, provider.port())) {
            List<FailureKind> failures = inParallel(4, 1, client);

            assertThat(failures).containsOnly(FailureKind.REJECTED);
            assertThat(provider.sample().calls().rejected()).isEqualTo(failures.size());
            assertThat(provider.sample().calls().count()).isEqualTo(4 - failures.size());
            await().until(() -> failure(client, "later").isEmpty());
        }
    }

    @Test
    void theDeadlineCoversAWriteThatNobodyReads() throws Exception {
        try (ServerSocket deaf = new ServerSocket()) {
            deaf.setReceiveBufferSize(1024);
            deaf.bind(new InetSocketAddress(Endpoint.LOOPBACK, 0));
            try (RpcClient client = client(Settings.of(Map.of("timeout", "200ms")), deaf.getLocalPort())) {
                assertThat(failure(client, Payloads.of(Payloads.MAX_BYTES, 0))).contains(FailureKind.TIMEOUT);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"round-robin, 10, 10", "sticky, 20, 0"})
    void callsAreSpreadOverProvidersAsAsked(String balance, long first, long second) throws Exception {
        Settings settings = Settings.of(Map.of("balance", balance));
        List<Endpoint> two = Stream.generate(
                        () -> endpoint(settings, provider(settings, 0).port()))
                .limit(2)
                .toList();
        try (RpcClient client = clients.open(settings, two, 0, true)) {
            assertThat(inParallel(1, 20, client)).isEmpty();
        }
        assertThat(providers)
                .extracting(provider -> provider.sample().calls().count())
                .containsExactly(first, second);
    }

    private Provider provider(Settings settings, int port) {
        Provider provider = new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, port), reason -> {});
        providers.add(provider);
        return provider;
    }

    private RpcClient client(Settings settings, int port) {
        return clients.open(settings, List.of(endpoint(settings, port)), 0, true);
    }

    private static Endpoint endpoint(Settings settings, int port) {
        return new Endpoint(settings.get(Keys.SERVER).scheme(), Endpoint.LOOPBACK, port);
    }

    private Optional<FailureKind> failure(RpcClient client, String payload) {
        try {
            clients.meter().checkedEcho(client, payload);
            return Optional.empty();
        } catch (CallFailure failure) {
            return Optional.of(failure.kind());
        }
    }

    private List<FailureKind> inParallel(int threads, int callsEach, RpcClient client) throws InterruptedException {
        List<FailureKind> failures = new CopyOnWriteArrayList<>();
        AtomicLong stamps = new AtomicLong();
        List<Thread> callers = Stream.generate(() -> Threads.start("caller", () -> {
                    for (int i = 0; i < callsEach; i++) {
                        failure(client, Payloads.of(i % 5 == 4 ? 100 << 10 : 1024, stamps.incrementAndGet()))
                                .ifPresent(failures::add);
                    }
                }))
                .limit(threads)
                .toList();
        for (Thread caller : callers) {
            caller.join();
        }
        return failures;
    }
}
