package rpcbench.load.protocol;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.BiPredicate;

/** Keeps a connection from counting as open until a handshake is done, so that the handshake is timed as connecting. */
final class Handshake extends ChannelInboundHandlerAdapter {
    private final BiPredicate<ChannelHandlerContext, Object> opens;

    /** @param opens given each event; it may throw */
    Handshake(BiPredicate<ChannelHandlerContext, Object> opens) {
        this.opens = opens;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {}

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (opens.test(context, event)) {
            context.fireChannelActive();
        }
    }
}
