package rpcbench.agent.relay;

import io.netty.buffer.ByteBuf;

/**
 * Sees the bytes of one relayed connection, in order and before they are passed on. It is called on the relay's event loop, so it
 * must not block. It may read a buffer, but must copy what it keeps and must not release it. If it throws, it is told
 * nothing more, and the connection goes on.
 */
public interface ConnectionListener {
    ConnectionListener NONE = new ConnectionListener() {};

    default void fromClient(ByteBuf bytes) {}

    default void fromServer(ByteBuf bytes) {}

    /** Called once, when the client's connection has closed. */
    default void closed() {}
}
