package rpcbench.core.settings;

import static java.util.Objects.requireNonNull;
import static rpcbench.core.settings.Key.Scope.LAYOUT;
import static rpcbench.core.settings.Key.Scope.LOAD;
import static rpcbench.core.settings.Syntax.bool;
import static rpcbench.core.settings.Syntax.choice;
import static rpcbench.core.settings.Syntax.count;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import rpcbench.core.BadInputException;
import rpcbench.core.Payloads;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Arrival;
import rpcbench.core.settings.Choices.Balance;
import rpcbench.core.settings.Choices.CallPath;
import rpcbench.core.settings.Choices.Dispatch;
import rpcbench.core.settings.Choices.DriverKind;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Choices.Outage;
import rpcbench.core.settings.Choices.ReplyOrder;
import rpcbench.core.settings.Key.Scope;

/** Every matrix key, in the order that reports show them. */
public final class Keys {
    /** The value of {@code workers: unbounded}. */
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    /** The most workers that a plan can ask for, and the most connections of one driver. */
    static final int MAX_THREADS = 20_000;

    private static final Map<String, Key<?>> BY_NAME = new LinkedHashMap<>();
    private static final Set<String> OPTIONAL = new HashSet<>();
    private static final Syntax<Duration> WAIT = Syntax.time(Duration.ofMillis(1), Duration.ofMinutes(30));
    private static final Syntax<Optional<Integer>> FILES = count(64, 1 << 20).or("inherited");

    public static final Key<Optional<String>> TARGET = key(
            "target",
            Scope.PROVIDER,
            Syntax.text("URL").or("none"),
            "none",
            Settings::hasTarget,
            "a running service to call in place of a provider");
    public static final Key<ServerKind> SERVER = key(
            "server", Scope.PROVIDER, choice(ServerKind.class), "threaded-selector", Keys::always, "the server model");
    public static final Key<Optional<String>> HANDLER = key(
            "handler",
            Scope.PROVIDER,
            Syntax.text("NAME").or("none"),
            "none",
            Settings::hasHandler,
            "a user's handler to host in place of echo");
    public static final Key<ClientKind> CLIENT = key(
            "client",
            Scope.CLIENT,
            choice(ClientKind.class),
            "pooled",
            Settings::viaConsumer,
            "the connection strategy");

    public static final Key<Choices.Defaults> DEFAULTS = optionalKey(
            "defaults",
            Scope.PROVIDER,
            choice(Choices.Defaults.class),
            "tuned",
            LibraryDefaults::exist,
            "where keys that are not set get their values");

    public static final Key<Integer> PAYLOAD = key(
            "payload",
            LOAD,
            Syntax.size(Payloads.MIN_BYTES, Payloads.MAX_BYTES),
            "1k",
            Keys::echoes,
            "the size of each echo");
    public static final Key<Choices.Shape> SHAPE =
            key("shape", LOAD, choice(Choices.Shape.class), "string", Keys::echoes, "what each echo carries");
    public static final Key<DriverKind> DRIVER =
            key("driver", LOAD, choice(DriverKind.class), "builtin", Keys::always, "what makes the load");
    public static final Key<CallPath> PATH =
            key("path", LOAD, choice(CallPath.class), "consumer", Keys::always, "what the driver calls");
    public static final Key<Integer> CONCURRENCY =
            key("concurrency", LOAD, count(1, 20_000), "10", Keys::always, "the driver's connections");
    public static final Key<Integer> PIPELINE =
            key("pipeline", LOAD, count(1, 1024), "1", Keys::always, "requests in flight on each connection");
    public static final Key<Optional<Double>> RATE = key(
            "rate",
            LOAD,
            Syntax.rate(10_000_000).or("none"),
            "none",
            Keys::always,
            "requests a second, in an open loop");
    public static final Key<Optional<Stages>> STAGES = optionalKey(
            "stages",
            LOAD,
            Stages.SYNTAX.or("none"),
            "none",
            Keys::always,
            "an open loop whose rate changes, such as '100:10s,100..500:30s'");
    public static final Key<Optional<AbortRule>> ABORT_ON = optionalKey(
            "abort-on",
            LOAD,
            AbortRule.SYNTAX.or("none"),
            "none",
            Keys::always,
            "stops the load when its last 3 seconds meet any term, such as 'p99>2s'");
    public static final Key<Arrival> ARRIVAL = key(
            "arrival",
            LOAD,
            choice(Arrival.class),
            "even",
            Settings::isOpenLoop,
            "how an open loop spaces its requests");
    public static final Key<Boolean> KEEP_ALIVE =
            key("keep-alive", LOAD, bool(), "true", Keys::always, "whether the driver reuses its connections");
    public static final Key<Integer> DRIVER_THREADS = key(
            "driver-threads", LOAD, count(1, 256), "1", s -> s.get(DRIVER) != DriverKind.AB, "the driver's threads");
    public static final Key<Optional<Duration>> DRIVER_TIMEOUT =
            key("driver-timeout", LOAD, WAIT.or("auto"), "auto", Keys::always, "the driver's deadline for a request");

    public static final Key<Workload> WORKLOAD = key(
            "workload",
            Scope.PROVIDER,
            new Syntax<>("sum:N|sleep:TIME|none", Workload::parse, Workload::toString),
            "sum:10000",
            Keys::echoes,
            "the work done for each call");
    public static final Key<Dispatch> DISPATCH = key(
            "dispatch",
            Scope.PROVIDER,
            choice(Dispatch.class),
            "auto",
            server(ServerTrait.NETTY_OPTIONS),
            "where netty runs handlers");
    public static final Key<ReplyOrder> REPLY_ORDER = key(
            "reply-order",
            Scope.PROVIDER,
            choice(ReplyOrder.class),
            "in-order",
            server(ServerTrait.NETTY_OPTIONS).and(Settings::hasWorkers),
            "how netty's workers answer pipelined requests");
    public static final Key<Choices.DubboDispatcher> DUBBO_DISPATCHER = optionalKey(
            "dubbo-dispatcher",
            Scope.PROVIDER,
            choice(Choices.DubboDispatcher.class),
            "all",
            server(ServerTrait.DUBBO_DISPATCHER),
            "which events Dubbo hands to its workers");
    public static final Key<DubboPool> DUBBO_POOL = optionalKey(
            "dubbo-pool",
            Scope.PROVIDER,
            choice(DubboPool.class),
            "fixed",
            s -> !thrift(s) && s.hasWorkers(),
            "Dubbo's kind of thread pool");
    public static final Key<Integer> WORKERS = key(
            "workers",
            Scope.PROVIDER,
            count(1, MAX_THREADS).or("unbounded", UNBOUNDED),
            "64",
            Settings::hasWorkers,
            "threads that run handlers");
    public static final Key<Optional<Integer>> QUEUE = key(
            "queue",
            Scope.PROVIDER,
            count(0, 10_000_000).or("unbounded"),
            "unbounded",
            Settings::hasWorkers,
            "how many tasks may wait for a worker");
    public static final Key<Optional<Duration>> MAX_QUEUE_WAIT = optionalKey(
            "max-queue-wait",
            Scope.PROVIDER,
            WAIT.or("none"),
            "none",
            server(ServerTrait.NETTY_OPTIONS).and(Settings::hasWorkers),
            "netty rejects a call that has waited this long for a worker");
    public static final Key<Integer> SELECTORS = key(
            "selectors",
            Scope.PROVIDER,
            count(1, 256),
            "2",
            server(ServerTrait.SELECTORS),
            "threads that read and write sockets");
    public static final Key<Integer> BACKLOG =
            key("backlog", Scope.PROVIDER, count(1, 65_535), "1024", Keys::thrift, "the length of the accept queue");
    public static final Key<Encoding> PROTOCOL =
            key("protocol", Scope.PROVIDER, choice(Encoding.class), "binary", Keys::thrift, "Thrift's encoding");
    public static final Key<Choices.Serialization> SERIALIZATION = key(
            "serialization",
            Scope.PROVIDER,
            choice(Choices.Serialization.class),
            "hessian2",
            s -> s.hasTarget() || !thrift(s),
            "Dubbo's encoding");
    public static final Key<Integer> IDLE = key(
            "idle",
            Scope.PROVIDER,
            count(0, 1_000_000),
            "0",
            Keys::always,
            "idle connections that each consumer host holds beside the load");
    public static final Key<Optional<Integer>> LEAK = key(
            "leak",
            Scope.PROVIDER,
            Syntax.size(1, 1 << 20).or("none"),
            "none",
            Keys::echoes,
            "memory that each call keeps for ever");
    public static final Key<String> PROVIDER_JVM = key(
            "provider-jvm",
            Scope.PROVIDER,
            Syntax.text("PROFILE"),
            "g1-2g",
            Keys::always,
            "a name in jvm-profiles, or a file");
    public static final Key<Optional<Integer>> PROVIDER_OPEN_FILES =
            key("provider-open-files", Scope.PROVIDER, FILES, "inherited", Keys::always, "a lower descriptor limit");
    public static final Key<Outage> OUTAGE = key(
            "outage",
            Scope.PROVIDER,
            choice(Outage.class),
            "none",
            Keys::always,
            "down kills the provider before the trials, and restart in each");
    public static final Key<Integer> REPLICA = key(
            "replica", Scope.PROVIDER, count(1, 1000), "1", Keys::always, "changes nothing, but gets its own provider");

    public static final Key<Duration> TIMEOUT =
            key("timeout", Scope.CLIENT, WAIT, "5s", Keys::always, "the deadline of a call, connecting included");
    public static final Key<Integer> RETRIES = optionalKey(
            "retries",
            Scope.CLIENT,
            count(0, 10),
            "0",
            Keys::always,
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
            key("consumers", LAYOUT, count(1, 256), "1", Keys::always, "consumers, each with its own driver");
    public static final Key<Integer> PROVIDERS =
            key("providers", LAYOUT, count(1, 64), "1", Keys::always, "providers that share the load");
    public static final Key<Optional<Choices.DubboBalance>> DUBBO_BALANCE = optionalKey(
            "dubbo-balance",
            Scope.CLIENT,
            choice(Choices.DubboBalance.class).ignoringHyphens().or("none"),
            "none",
            Keys::hasSeveralDubboProviders,
            "Dubbo's own load balancer, in place of balance");
    public static final Key<Balance> BALANCE = key(
            "balance",
            Scope.CLIENT,
            choice(Balance.class),
            "round-robin",
            s -> s.get(PROVIDERS) > 1
                    && !(hasSeveralDubboProviders(s) && s.get(DUBBO_BALANCE).isPresent()),
            "how calls are spread over providers");

    private Keys() {}

    public static List<Key<?>> all() {
        return List.copyOf(BY_NAME.values());
    }

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** Whether a resolved cell leaves the key out when it has its default. */
    public static boolean isOptional(Key<?> key) {
        return OPTIONAL.contains(key.name());
    }

    /** Refuses an unknown name, suggesting the nearest. */
    public static Key<?> named(String typed) {
        try {
            return requireNonNull(BY_NAME.get(Words.choose(typed, BY_NAME.keySet())));
        } catch (BadInputException e) {
            throw e.at("key ");
        }
    }

    private static boolean always(Settings unused) {
        return true;
    }

    private static boolean echoes(Settings settings) {
        return !settings.hasHandler();
    }

    private static boolean thrift(Settings settings) {
        return settings.get(SERVER).isThrift();
    }

    private static boolean hasSeveralDubboProviders(Settings settings) {
        return settings.viaConsumer() && !thrift(settings) && settings.get(PROVIDERS) > 1;
    }

    private static Predicate<Settings> server(ServerTrait trait) {
        return settings -> settings.get(SERVER).has(trait);
    }

    private static Predicate<Settings> client(ClientTrait trait) {
        return settings -> settings.hasClient(trait);
    }

    /** Every new key is made with this, so that the cells, labels and files of older runs stay as they were. */
    private static <T> Key<T> optionalKey(
            String name, Scope scope, Syntax<T> syntax, String fallback, Predicate<Settings> applies, String help) {
        OPTIONAL.add(name);
        return key(name, scope, syntax, fallback, applies, help);
    }

    private static <T> Key<T> key(
            String name, Scope scope, Syntax<T> syntax, String fallback, Predicate<Settings> applies, String help) {
        Key<T> key = new Key<>(name, scope, syntax, fallback, applies, help);
        BY_NAME.put(name, key);
        return key;
    }
}
