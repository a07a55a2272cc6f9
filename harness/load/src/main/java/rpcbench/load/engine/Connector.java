package rpcbench.load.engine;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.ProtocolAdapter;

/** How a connection reaches its server. Used on one event loop only. */
interface Connector {
    InetSocketAddress address();

    ProtocolAdapter adapter();

    /** Whether a socket is used for more than one request. */
    boolean keepAlive();

    /** Takes up the address that the connection should have now, and returns whether that is a different one. */
    default boolean followServer() {
        return false;
    }

    /**
     * Starts connecting.
     *
     * @param setUp adds the caller's handlers to a socket, and to any that replaces it before it is active
     */
    void open(Consumer<Channel> setUp, BiConsumer<FailureKind, String> failed);
}
