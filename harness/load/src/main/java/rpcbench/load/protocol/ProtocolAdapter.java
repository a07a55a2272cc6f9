package rpcbench.load.protocol;

import io.netty.channel.Channel;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** One protocol. An instance serves one event loop, so it may keep scratch state. */
public interface ProtocolAdapter {
    /** Adds its handlers to a channel that has yet to connect. */
    Session attach(Channel channel, ReplyListener replies);

    /** Whether a reply names its request, so that the connection survives one that comes too late. */
    boolean tagsReplies();

    /** Whether the server misreads a connection that comes from its own port number. */
    default boolean needsOtherPort() {
        return false;
    }

    /** The built-in echo, or for a consumer a GET. */
    static ProtocolAdapter of(Endpoint target, Settings settings) {
        return switch (target.scheme()) {
            case HTTP ->
                new HttpAdapter(
                        target,
                        Requests.of(HttpCall.get(target)),
                        settings.get(Keys.KEEP_ALIVE),
                        settings.get(Keys.PIPELINE));
            case THRIFT -> new ThriftAdapter(settings);
            case DUBBO, TRI -> JavaCalls.echo(target, settings);
            default -> throw new BadInputException(Words.of(target.scheme()) + ":// has no built-in echo");
        };
    }
}
