package rpcbench.load.record;

import io.netty.buffer.ByteBuf;

/** Finds the calls in the bytes of one connection. It runs on an event loop, so it leaves the decoding of each to the queue. */
public interface ConnectionDecoder {
    void fromClient(ByteBuf bytes);

    void fromServer(ByteBuf bytes);

    void closed();
}
