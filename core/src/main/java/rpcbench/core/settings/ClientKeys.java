package rpcbench.core.settings;

import static rpcbench.core.settings.Key.Scope.LAYOUT;
import static rpcbench.core.settings.Syntax.bool;
import static rpcbench.core.settings.Syntax.choice;
import static rpcbench.core.settings.Syntax.count;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import rpcbench.core.settings.Choices.Balance;
import rpcbench.core.settings.Key.Scope;

/** The keys that configure the consumers and their clients, and spread calls over providers. */
abstract class ClientKeys extends ProviderKeys {
    public static final Key<Duration> TIMEOUT =
            key("timeout", Scope.CLIENT, WAIT, "5s", SetupKeys::always, "the deadline of a call, connecting included");
    public static final Key<Integer> RETRIES = key(
            "retries",
            Scope.CLIENT,
            count(0, 10),
            "0",
            SetupKeys::always,
            "further attempts after a time-out or a lost connection");
    public static final Key<Integer> POOL_SIZE = key(
            "pool-size",
            Scope.CLIENT,
            count(1, 20_000),
            "64",
            client(ClientTrait.POOL),
            "the most connections in a pool");
    public static final Key<Duration> POOL_WAIT = key(
            "pool-wait",
            Scope.CLIENT,
            WAIT,
            "5s",
            client(ClientTrait.WAITS_FOR_CONNECTION),
            "the longest wait for a free connection");
    public static final Key<Integer> MIN_IDLE = key(
            "min-idle",
            Scope.CLIENT,
            count(0, 20_000),
            "0",
            client(ClientTrait.POOL),
            "idle connections that a pool keeps open");
    public static final Key<Boolean> VALIDATE = key(
            "validate",
            Scope.CLIENT,
            bool(),
            "false",
            client(ClientTrait.POOL),
            "whether a pool pings a connection before each call");
    public static final Key<Integer> CONNECTIONS = key(
            "connections",
            Scope.CLIENT,
            count(1, 1024),
            "1",
            client(ClientTrait.CONCURRENT_CALLS)
                    .and(server(ServerTrait.ONE_CONNECTION_PER_CLIENT).negate()),
            "multiplexed connections to each provider");
    public static final Key<Optional<Integer>> SOURCE_PORTS = key(
            "source-ports",
            Scope.CLIENT,
            count(1, 10_000).or("all"),
            "all",
            s -> !s.viaConsumer() || thrift(s),
            "restricts the client to this many source ports");
    public static final Key<Integer> CONSUMER_THREADS = key(
            "consumer-threads",
            Scope.CONSUMER,
            count(1, 20_000),
            "200",
            Settings::viaConsumer,
            "Tomcat's request threads");
    public static final Key<String> CONSUMER_JVM = key(
            "consumer-jvm",
            Scope.CONSUMER,
            Syntax.text("PROFILE"),
            "g1-4g",
            Settings::viaConsumer,
            "a name in jvm-profiles, or a file");
    public static final Key<Optional<Integer>> CONSUMER_OPEN_FILES = key(
            "consumer-open-files",
            Scope.CONSUMER,
            FILES,
            "inherited",
            Settings::viaConsumer,
            "a lower descriptor limit");

    public static final Key<Integer> CONSUMERS =
            key("consumers", LAYOUT, count(1, 256), "1", SetupKeys::always, "consumers, each with its own driver");
    public static final Key<Integer> PROVIDERS =
            key("providers", LAYOUT, count(1, 64), "1", SetupKeys::always, "providers that share the load");
    public static final Key<Optional<Choices.DubboBalance>> DUBBO_BALANCE = key(
            "dubbo-balance",
            Scope.CLIENT,
            choice(Choices.DubboBalance.class).ignoringHyphens().or("none"),
            "none",
            ClientKeys::hasSeveralDubboProviders,
            "Dubbo's own load balancer, in place of balance");
    public static final Key<Balance> BALANCE = key(
            "balance",
            Scope.CLIENT,
            choice(Balance.class),
            "round-robin",
            s -> s.get(PROVIDERS) > 1
                    && !(hasSeveralDubboProviders(s) && s.get(DUBBO_BALANCE).isPresent()),
            "how calls are spread over providers");

    private static boolean hasSeveralDubboProviders(Settings settings) {
        return settings.viaConsumer() && !thrift(settings) && settings.get(PROVIDERS) > 1;
    }

    private static Predicate<Settings> client(ClientTrait trait) {
        return settings -> settings.hasClient(trait);
    }
}
