package rpcbench.core.settings;

/**
 * A property of a connection strategy. Each {@link ClientKind} lists those that it has. One with no traits keeps a
 * connection open for each calling thread.
 */
public enum ClientTrait {
    /** It opens a connection for each call, and closes it afterwards. */
    CONNECTION_PER_CALL,
    /** It keeps a commons-pool2 pool, which {@code pool-size}, {@code min-idle} and {@code validate} configure. */
    POOL,
    /** All its callers share a single connection. */
    ONE_CONNECTION,
    /** It sends many calls at once on each of a fixed number of {@code connections}. */
    CONCURRENT_CALLS,
    /** A call may wait for a free connection, for at most {@code pool-wait}. */
    WAITS_FOR_CONNECTION,
    /** Concurrent calls corrupt each other. */
    NOT_THREAD_SAFE
}
