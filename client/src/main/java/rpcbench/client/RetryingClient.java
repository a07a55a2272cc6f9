package rpcbench.client;

import rpcbench.wire.Payload;

/** Makes a call again after a time-out or a lost connection. Each attempt has a fresh time-out. */
record RetryingClient(RpcClient client, int retries, CallMeter meter) implements RpcClient {
    @Override
    public Object call(Payload payload) throws CallFailure {
        for (int left = retries; ; left--) {
            try {
                return client.call(payload);
            } catch (CallFailure failure) {
                if (left == 0 || !failure.kind().isRetried()) {
                    throw failure;
                }
                meter.countRetry();
            }
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
