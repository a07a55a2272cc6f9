package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import org.apache.thrift.TException;

/** Turns the request frames of one connection into reply frames. Called on its event loop only. */
interface Responder {
    /** Consumes the next {@code length} bytes. Throwing closes the connection. */
    void accept(ByteBuf in, int length) throws TException;

    /** Whether it can take another request now. */
    boolean hasRoom();

    /** Whether every request that it took has been answered. From the first call of this on, it rejects new requests. */
    boolean drain();

    /** Sends the replies that are ready. */
    void flush();

    /** Frees what it holds, once the connection has closed. */
    void discard();
}
