package rpcbench.core.settings;

import static rpcbench.core.Endpoint.Scheme.THRIFT;
import static rpcbench.core.settings.ServerTrait.BLOCKING_SOCKETS;
import static rpcbench.core.settings.ServerTrait.CONCURRENT_CALLS;
import static rpcbench.core.settings.ServerTrait.CORRUPTS_FULL_CONNECTION;
import static rpcbench.core.settings.ServerTrait.DUBBO_DISPATCHER;
import static rpcbench.core.settings.ServerTrait.NETTY_OPTIONS;
import static rpcbench.core.settings.ServerTrait.NOT_STOCK;
import static rpcbench.core.settings.ServerTrait.ONE_CONNECTION_PER_CLIENT;
import static rpcbench.core.settings.ServerTrait.SELECTORS;
import static rpcbench.core.settings.ServerTrait.VIRTUAL_THREADS;
import static rpcbench.core.settings.ServerTrait.WORKERS;

import java.util.Arrays;
import java.util.Set;
import rpcbench.core.Endpoint;

/** The server models, and what each can do. Other code asks about a trait, and never about a particular model. */
@SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable, which the checker cannot see.
public enum ServerKind {
    SIMPLE(THRIFT, "TSimpleServer", "backlog=50", BLOCKING_SOCKETS),
    THREAD_POOL(THRIFT, "TThreadPoolServer", "workers=unbounded queue=0 backlog=50", BLOCKING_SOCKETS, WORKERS),
    THREAD_POOL_VIRTUAL(
            THRIFT,
            "TThreadPoolServer",
            "workers=unbounded queue=0 backlog=50",
            BLOCKING_SOCKETS,
            WORKERS,
            VIRTUAL_THREADS),
    NONBLOCKING(THRIFT, "TNonblockingServer", "backlog=50"),
    HSHA(THRIFT, "THsHaServer", "workers=5 queue=unbounded backlog=50", WORKERS),
    THREADED_SELECTOR(
            THRIFT, "TThreadedSelectorServer", "workers=5 queue=unbounded selectors=2 backlog=50", SELECTORS, WORKERS),
    NETTY(THRIFT, "NettyThriftServer", "", SELECTORS, WORKERS, CONCURRENT_CALLS, NETTY_OPTIONS, NOT_STOCK),
    DUBBO(
            Endpoint.Scheme.DUBBO,
            "DubboProtocol",
            ServerKind.DUBBO_DEFAULTS,
            SELECTORS,
            WORKERS,
            CONCURRENT_CALLS,
            DUBBO_DISPATCHER),
    TRIPLE(
            Endpoint.Scheme.TRI,
            "TripleProtocol",
            ServerKind.DUBBO_DEFAULTS,
            SELECTORS,
            WORKERS,
            CONCURRENT_CALLS,
            ONE_CONNECTION_PER_CLIENT,
            CORRUPTS_FULL_CONNECTION);

    private static final String DUBBO_DEFAULTS =
            "workers=200 queue=0 selectors=auto timeout=1s retries=2 dubbo-balance=random";

    private final Endpoint.Scheme scheme;
    private final String serverClass;
    private final String libraryDefaults;
    private final Set<ServerTrait> traits;

    /** @param libraryDefaults what {@code defaults: library} gives; see {@link LibraryDefaults} */
    ServerKind(Endpoint.Scheme scheme, String serverClass, String libraryDefaults, ServerTrait... traits) {
        this.scheme = scheme;
        this.serverClass = serverClass;
        this.libraryDefaults = libraryDefaults;
        this.traits = Set.of(traits);
    }

    /** The first model that speaks the protocol, for a client that knows only a provider's URL. */
    public static ServerKind speaking(Endpoint.Scheme scheme) {
        return Arrays.stream(values())
                .filter(kind -> kind.scheme == scheme)
                .findFirst()
                .orElseThrow();
    }

    public Endpoint.Scheme scheme() {
        return scheme;
    }

    /** The simple name of the class that serves the calls. */
    public String serverClass() {
        return serverClass;
    }

    public boolean has(ServerTrait trait) {
        return traits.contains(trait);
    }

    public boolean isThrift() {
        return scheme == THRIFT;
    }

    /** Whether a library ships it, so that a user can have it by configuration alone. */
    public boolean isStock() {
        return !has(NOT_STOCK);
    }

    public boolean hasSelectors() {
        return has(SELECTORS);
    }

    /** Whether a worker belongs to a connection for as long as that is open, busy or not. */
    public boolean spendsWorkerPerConnection() {
        return has(BLOCKING_SOCKETS) && has(WORKERS);
    }

    /** Whether it has a single thread, so that a second connection must wait until the first has closed. */
    public boolean servesOneConnection() {
        return has(BLOCKING_SOCKETS) && !has(WORKERS);
    }

    String libraryDefaults() {
        return libraryDefaults;
    }
}
