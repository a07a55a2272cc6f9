package rpcbench.client;

/** A new socket for each call. */
record PerCallClient(ThriftTarget target) implements RpcClient {
    @Override
    public String echo(String payload) throws CallFailure {
        try (ThriftLine line = new ThriftLine(target)) {
            return line.echo(payload);
        }
    }

    @Override
    public void close() {}
}
