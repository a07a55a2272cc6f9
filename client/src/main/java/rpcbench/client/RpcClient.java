package rpcbench.client;

import rpcbench.wire.Payload;

/** One connection strategy. Thread-safe. It may be made before its provider is up, and retries only if {@code retries} is set. */
public interface RpcClient extends AutoCloseable {
    /** Blocks for at most the pool wait and the time-out, for each attempt. The reply is not checked here. */
    Object call(Payload payload) throws CallFailure;

    /** Closes every connection; calls in flight fail. */
    @Override
    void close();
}
