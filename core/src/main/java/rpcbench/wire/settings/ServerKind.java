package rpcbench.wire.settings;

import rpcbench.wire.Endpoint;

/** The server models. */
public enum ServerKind {
    SIMPLE,
    THREAD_POOL,
    THREAD_POOL_VIRTUAL,
    NONBLOCKING,
    HSHA,
    THREADED_SELECTOR,
    NETTY,
    DUBBO,
    TRIPLE;

    public Endpoint.Scheme scheme() {
        return switch (this) {
            case DUBBO -> Endpoint.Scheme.DUBBO;
            case TRIPLE -> Endpoint.Scheme.TRI;
            default -> Endpoint.Scheme.THRIFT;
        };
    }

    public boolean isThrift() {
        return scheme() == Endpoint.Scheme.THRIFT;
    }

    /** Whether a library ships it, so that a user can have it by configuration alone. */
    public boolean isStock() {
        return this != NETTY;
    }

    public boolean hasSelectors() {
        return this == THREADED_SELECTOR || this == NETTY || !isThrift();
    }

    /** Whether a worker belongs to a connection for as long as that is open, busy or not. */
    public boolean spendsWorkerPerConnection() {
        return this == THREAD_POOL || this == THREAD_POOL_VIRTUAL;
    }

    /** The oldest Java that runs it. */
    public int minimumJava() {
        return this == THREAD_POOL_VIRTUAL ? 21 : 17;
    }
}
