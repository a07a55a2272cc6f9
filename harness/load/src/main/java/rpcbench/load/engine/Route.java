package rpcbench.load.engine;

import io.netty.bootstrap.Bootstrap;
import java.net.InetSocketAddress;
import rpcbench.load.protocol.Adapter;
import rpcbench.wire.SourceAddresses;

/** How a line reaches its address. */
record Route(
        InetSocketAddress address, Adapter adapter, Bootstrap bootstrap, SourceAddresses sources, boolean keepAlive) {}
