package rpcbench.load.protocol;

import io.netty.channel.Channel;
import rpcbench.wire.Endpoint;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** One protocol. An instance serves one event loop, so it may keep scratch state. */
public interface Adapter {
    /** Adds its handlers to a channel that has yet to connect. */
    Session attach(Channel channel, Replies replies);

    /** Whether a reply names its request, so that the connection survives one that comes too late. */
    boolean tagsReplies();

    static Adapter of(Endpoint target, Settings settings) {
        int payloadBytes = settings.get(Keys.PAYLOAD);
        return switch (target.scheme()) {
            case HTTP -> new HttpAdapter(target, settings.get(Keys.KEEP_ALIVE), settings.get(Keys.PIPELINE));
            case THRIFT -> new ThriftAdapter(settings.get(Keys.PROTOCOL), payloadBytes);
            case DUBBO -> new DubboAdapter(payloadBytes);
            case TRI -> new TripleAdapter(target, payloadBytes);
        };
    }
}
