package rpcbench.wire.settings;

/** The connection strategies. */
public enum ClientKind {
    PER_CALL,
    POOLED,
    THREAD_LOCAL,
    SHARED_LOCKED,
    SHARED_UNSAFE,
    MULTIPLEXED
}
