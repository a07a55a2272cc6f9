package rpcbench.client;

import rpcbench.wire.transport.Payload;

/** A new socket for each call. */
record PerCallClient(ThriftTarget target) implements Strategy {
    @Override
    public Object call(Payload payload) throws CallFailure {
        try (ReconnectingThriftConnection line = new ReconnectingThriftConnection(target)) {
            return line.call(payload);
        }
    }

    @Override
    public void close() {}
}
