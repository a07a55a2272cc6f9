package rpcbench.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.provider.Provider;
import rpcbench.wire.Payload;

/** Retries, Dubbo's own models and the libraries' defaults, on real sockets. */
@Timeout(60)
class LibraryBehaviourTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Clients clients = new Clients();
    private final List<Provider> providers = new ArrayList<>();

    @AfterEach
    void stop() {
        providers.forEach(Provider::close);
        clients.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hsha", "dubbo"})
    void aCallThatTimesOutIsSentAgainButCountedOnce(String server) throws Exception {
        Settings settings =
                Settings.of(Map.of("server", server, "workload", "sleep:1m", "timeout", "200ms", "retries", 2));
        try (RpcClient client = open(settings, 1)) {
            CallFailure failure = catchThrowableOfType(
                    CallFailure.class, () -> clients.meter().checkedEcho(client, "slow"));

            assertThat(failure.kind()).isEqualTo(FailureKind.TIMEOUT);
            assertThat(clients.meter().read().count()).isEqualTo(1);
            assertThat(clients.meter().retries()).isEqualTo(2);
            assertThat(clients.meter().read().nanos())
                    .isGreaterThan(Duration.ofMillis(550).toNanos());
            await().atMost(PATIENCE).until(() -> busyWorkers() > 0);
        }
    }

    /** Triple retries only if the caller's wait ends before Dubbo's own timer does, and on a busy machine it may not. */
    @Test
    void triplesRetriesOfACallThatTimesOutAreCounted() throws Exception {
        Settings settings =
                Settings.of(Map.of("server", "triple", "workload", "sleep:1m", "timeout", "200ms", "retries", 2));
        AtomicInteger calls = new AtomicInteger();
        try (RpcClient client = open(settings, 1)) {
            await().atMost(PATIENCE).until(() -> {
                long before = clients.meter().retries();
                calls.incrementAndGet();
                CallFailure failure = catchThrowableOfType(
                        CallFailure.class, () -> clients.meter().checkedEcho(client, "slow"));
                assertThat(failure.kind()).isEqualTo(FailureKind.TIMEOUT);
                return clients.meter().retries() - before == 2;
            });

            assertThat(clients.meter().read().count()).isEqualTo(calls.get());
        }
    }

    @Test
    void aRetryGoesToTheNextProviderAndHidesTheFailure() throws Exception {
        try (RpcClient client = open(Settings.of(Map.of("server", "netty", "retries", 1)), 2)) {
            providers.get(0).close();

            clients.meter().checkedEcho(client, "served by the second");

            assertThat(clients.meter().retries()).isEqualTo(1);
            assertThat(clients.meter().read().failures()).isEmpty();
        }
    }

    @Test
    void dubboAsShippedRetriesTwice() throws Exception {
        try (RpcClient client =
                open(Settings.of(Map.of("server", "dubbo", "defaults", "library", "workload", "sleep:1m")), 1)) {
            CallFailure failure = catchThrowableOfType(
                    CallFailure.class, () -> clients.meter().checkedEcho(client, "slow"));

            assertThat(failure.kind()).isEqualTo(FailureKind.TIMEOUT);
            assertThat(Duration.ofNanos(clients.meter().read().nanos()))
                    .as("three attempts of 1 s, not of 5 s")
                    .isBetween(Duration.ofMillis(2900), Duration.ofMillis(14_900));
            assertThat(clients.meter().retries()).isEqualTo(2);
        }
    }

    @Test
    void thePoolAsShippedLetsEightCallsThrough() throws Exception {
        Settings settings = Settings.of(Map.of(
                "server",
                "netty",
                "defaults",
                "library",
                "workload",
                "sleep:1m",
                "timeout",
                "1m",
                "pool-wait",
                "50ms"));
        try (RpcClient client = open(settings, 1)) {
            startCalls(client, 10);

            await().atMost(PATIENCE)
                    .until(() -> busyWorkers() == 8 && clients.meter().read().count() == 2);
            assertThat(clients.meter().read().failures()).containsOnlyKeys(FailureKind.POOL_WAIT);
        }
    }

    @Test
    void dubbosOwnBalancersSpreadTheCalls() throws Exception {
        Settings settings = Settings.of(Map.of("server", "dubbo", "workload", "none"));
        List<Endpoint> two = start(settings, 2);
        for (Choices.DubboBalance balance : Choices.DubboBalance.values()) {
            long before = providers.get(0).sample().calls().count();
            try (RpcClient client =
                    clients.open(settings.withText(Keys.DUBBO_BALANCE, balance.name()), two, 0, false)) {
                for (int call = 0; call < 20; call++) {
                    assertThat(client.call(new Payload.Text("same"))).isEqualTo("same");
                }
            }
            long first = providers.get(0).sample().calls().count() - before;
            if (balance == Choices.DubboBalance.ROUNDROBIN) {
                assertThat(first).isEqualTo(10);
            } else if (balance == Choices.DubboBalance.CONSISTENTHASH) {
                assertThat(first).isIn(0L, 20L);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dubbo-dispatcher=message",
                "dubbo-dispatcher=execution",
                "dubbo-dispatcher=connection",
                "dubbo-pool=cached",
                "dubbo-pool=limited",
                "dubbo-pool=eager"
            })
    void dubboRunsOneConnectionsCallsOnItsOwnPool(String model) throws Exception {
        String[] pair = model.split("=", -1);
        try (RpcClient client = open(
                Settings.of(Map.of("server", "dubbo", pair[0], pair[1], "workload", "sleep:1m", "timeout", "1m")), 1)) {
            for (int calls : List.of(1, 2)) {
                startCalls(client, 1);
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(10))
                        .atMost(PATIENCE)
                        .until(() -> busyWorkers() == calls);
            }
            assertThat(providers.get(0).describe().inForce())
                    .containsEntry(pair[0], pair[1])
                    .containsEntry("workers", "64");
        }
    }

    @Test
    void theDirectDispatcherRunsOneConnectionsCallsOneAfterAnother() throws Exception {
        Settings settings =
                Settings.of(Map.of("server", "dubbo", "dubbo-dispatcher", "direct", "workload", "sleep:200ms"));
        try (RpcClient client = open(settings, 1)) {
            client.call(new Payload.Text("connects"));
            long start = System.nanoTime();
            startCalls(client, 3);

            await().atMost(PATIENCE)
                    .until(() -> providers.get(0).sample().calls().count() == 4);
            assertThat(System.nanoTime() - start)
                    .isGreaterThan(Duration.ofMillis(600).toNanos());
        }
    }

    private int busyWorkers() {
        return providers.get(0).sample().calls().busy();
    }

    private void startCalls(RpcClient client, int calls) {
        for (int call = 0; call < calls; call++) {
            Threads.start(
                    "caller",
                    () -> catchThrowableOfType(
                            CallFailure.class, () -> clients.meter().checkedEcho(client, "x")));
        }
    }

    private RpcClient open(Settings settings, int count) {
        return clients.open(settings, start(settings, count), 0, false);
    }

    private List<Endpoint> start(Settings settings, int count) {
        Stream.generate(() -> new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {}))
                .limit(count)
                .forEach(providers::add);
        return providers.stream()
                .map(provider -> new Endpoint(settings.get(Keys.SERVER).scheme(), Endpoint.LOOPBACK, provider.port()))
                .toList();
    }
}
