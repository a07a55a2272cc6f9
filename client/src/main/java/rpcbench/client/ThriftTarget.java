package rpcbench.client;

import java.net.InetSocketAddress;
import java.time.Duration;
import rpcbench.core.SourceAddresses;
import rpcbench.core.settings.Choices;

/** One Thrift provider, and how to reach it. */
record ThriftTarget(
        InetSocketAddress address,
        Choices.Encoding encoding,
        Duration timeout,
        SourceAddresses sources,
        CallMeter meter) {}
