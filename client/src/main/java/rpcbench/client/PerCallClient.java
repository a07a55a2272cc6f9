package rpcbench.client;

import rpcbench.wire.Payload;

/** A new socket for each call. */
record PerCallClient(ThriftTarget target) implements RpcClient {
    @Override
    public Object call(Payload payload) throws CallFailure {
        try (ReconnectingThriftConnection connection = new ReconnectingThriftConnection(target)) {
            return connection.call(payload);
        }
    }

    @Override
    public void close() {}
}
