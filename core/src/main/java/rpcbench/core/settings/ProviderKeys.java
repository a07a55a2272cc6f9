package rpcbench.core.settings;

import static rpcbench.core.settings.Syntax.choice;
import static rpcbench.core.settings.Syntax.count;

import java.time.Duration;
import java.util.Optional;
import rpcbench.core.settings.Choices.Dispatch;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Choices.Outage;
import rpcbench.core.settings.Choices.ReplyOrder;
import rpcbench.core.settings.Key.Scope;

/** The keys that configure a provider. */
abstract class ProviderKeys extends LoadKeys {
    /** The value of {@code workers: unbounded}. */
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    /** The most workers that a plan can ask for. */
    public static final int MAX_THREADS = 20_000;

    public static final Key<Workload> WORKLOAD = key(
            "workload",
            Scope.LOAD,
            new Syntax<>("sum:N|cpu:TIME|sleep:TIME|cpu:TIME+sleep:TIME|none", Workload::parse, Workload::toString),
            "sum:10000",
            SetupKeys::echoes,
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
    public static final Key<Choices.DubboDispatcher> DUBBO_DISPATCHER = key(
            "dubbo-dispatcher",
            Scope.PROVIDER,
            choice(Choices.DubboDispatcher.class),
            "all",
            server(ServerTrait.DUBBO_DISPATCHER),
            "which events Dubbo hands to its workers");
    public static final Key<DubboPool> DUBBO_POOL = key(
            "dubbo-pool",
            Scope.PROVIDER,
            choice(DubboPool.class),
            "fixed",
            s -> !thrift(s) && s.hasWorkerLimit(),
            "Dubbo's kind of thread pool");
    public static final Key<Choices.ThreadKind> THREADS = key(
            "threads",
            Scope.PROVIDER,
            choice(Choices.ThreadKind.class),
            "platform",
            server(ServerTrait.VIRTUAL_THREADS).negate().and(Settings::hasWorkers),
            "the kind of thread that runs handlers");
    public static final Key<Integer> WORKERS = key(
            "workers",
            Scope.PROVIDER,
            count(1, MAX_THREADS).or("unbounded", UNBOUNDED),
            "64",
            Settings::hasWorkerLimit,
            "threads that run handlers");
    public static final Key<Optional<Integer>> QUEUE = key(
            "queue",
            Scope.PROVIDER,
            count(0, 10_000_000).or("unbounded"),
            "unbounded",
            Settings::hasWorkerLimit,
            "how many tasks may wait for a worker");
    public static final Key<Optional<Duration>> MAX_QUEUE_WAIT = key(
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
    public static final Key<Integer> BACKLOG = key(
            "backlog", Scope.PROVIDER, count(1, 65_535), "1024", SetupKeys::thrift, "the length of the accept queue");
    public static final Key<Encoding> PROTOCOL =
            key("protocol", Scope.PROVIDER, choice(Encoding.class), "binary", SetupKeys::thrift, "Thrift's encoding");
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
            SetupKeys::always,
            "idle connections that each consumer host holds beside the load");
    public static final Key<Optional<Integer>> LEAK = key(
            "leak",
            Scope.PROVIDER,
            Syntax.size(1, 1 << 20).or("none"),
            "none",
            SetupKeys::echoes,
            "memory that each call keeps for ever");
    public static final Key<String> PROVIDER_JVM = key(
            "provider-jvm",
            Scope.PROVIDER,
            Syntax.text("PROFILE"),
            "g1-2g",
            SetupKeys::always,
            "a name in jvm-profiles, or a file");
    public static final Key<Optional<String>> PROVIDER_JAVA = key(
            "provider-java",
            Scope.PROVIDER,
            Syntax.path().or("inherited"),
            "inherited",
            SetupKeys::always,
            "the folder of the JDK that runs the provider");
    public static final Key<Optional<Integer>> PROVIDER_OPEN_FILES = key(
            "provider-open-files", Scope.PROVIDER, FILES, "inherited", SetupKeys::always, "a lower descriptor limit");
    public static final Key<Outage> OUTAGE = key(
            "outage",
            Scope.PROVIDER,
            choice(Outage.class),
            "none",
            SetupKeys::always,
            "down kills the provider before the trials, and restart in each");
    public static final Key<Integer> REPLICA = key(
            "replica",
            Scope.PROVIDER,
            count(1, 1000),
            "1",
            SetupKeys::always,
            "changes nothing, but gets its own provider");
}
