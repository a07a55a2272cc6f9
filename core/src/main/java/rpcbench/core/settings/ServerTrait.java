package rpcbench.core.settings;

/** A property of a server model. Each {@link ServerKind} lists those that it has. */
public enum ServerTrait {
    /** A thread serves one connection until that closes. Without this trait, selectors read the sockets. */
    BLOCKING_SOCKETS,
    /** It can run handlers on a pool of threads, which {@code workers} and {@code queue} configure. */
    WORKERS,
    /** Its workers are always virtual threads, so {@code threads} has no effect. */
    VIRTUAL_THREADS,
    /** The number of its I/O threads can be set, with {@code selectors}. */
    SELECTORS,
    /** It can run several calls of one connection at the same time. */
    CONCURRENT_CALLS,
    /** Its client always opens a single connection, so {@code connections} has no effect. */
    ONE_CONNECTION_PER_CLIENT,
    /**
     * It can corrupt a connection on which 64 KB of replies wait to be sent. Dubbo 3.3.7's Triple server flushes at that point, even
     * in the middle of an HTTP/2 frame.
     */
    CORRUPTS_FULL_CONNECTION,

    /** It is a {@code NettyThriftServer}, and takes {@code dispatch}, {@code reply-order} and {@code max-queue-wait}. */
    NETTY_OPTIONS,
    /** Dubbo's dispatcher decides which of its events go to the workers, which {@code dubbo-dispatcher} sets. */
    DUBBO_DISPATCHER,
    /** No library ships it, so a user must copy its code. */
    NOT_STOCK
}
