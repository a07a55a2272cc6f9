package rpcbench.client;

import rpcbench.wire.Payload;

/** A client that carries every shape of payload. */
interface PayloadClient extends RpcClient {
    @Override
    Object call(Payload payload) throws CallFailure;

    @Override
    default String echo(String payload) throws CallFailure {
        return (String) call(new Payload.Text(payload));
    }
}
