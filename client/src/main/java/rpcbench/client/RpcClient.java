package rpcbench.client;

/** One connection strategy. Thread-safe. It may be made before its provider is up, and never retries a call. */
public interface RpcClient extends AutoCloseable {
    /** Blocks for at most the pool wait and the time-out. The reply is not checked here. */
    String echo(String payload) throws CallFailure;

    /** Closes every connection; calls in flight fail. */
    @Override
    void close();
}
