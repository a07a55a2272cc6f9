package rpcbench.agent.relay;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One direction of a relayed connection: reads from one channel and, after a delay, writes to the other. */
final class Forwarder extends ChannelInboundHandlerAdapter {
    /** As much as a TCP window lets be on the way. */
    private static final int MAX_DELAYED_BYTES = 4 << 20;

    private final Channel from;
    private final Channel to;
    private final LongSupplier delayNanos;
    private final RelayTimer timer;
    private final Consumer<ByteBuf> listener;
    private final Queue<Runnable> delayed = new ArrayDeque<>();
    private Forwarder reverse = this;
    private int delayedBytes;
    private boolean held;
    private boolean ended;

    Forwarder(Channel from, Channel to, LongSupplier delayNanos, RelayTimer timer, Consumer<ByteBuf> listener) {
        this.timer = timer;
        this.from = from;
        this.to = to;
        this.delayNanos = delayNanos;
        this.listener = listener;
    }

    /** Starts both directions of a connection. What the client sends is kept until {@link #release}. */
    static void join(Forwarder fromClient, Forwarder fromServer) {
        fromClient.reverse = fromServer;
        fromServer.reverse = fromClient;
        fromClient.held = true;
        fromClient.from.pipeline().addLast(fromClient);
        fromServer.from.pipeline().addLast(fromServer);
    }

    void release() {
        held = false;
        while (!delayed.isEmpty()) {
            runOldest();
        }
        readIfThereIsRoom();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        listener.accept(bytes);
        int size = bytes.capacity();
        delayedBytes += size;
        afterDelay(() -> {
            delayedBytes -= size;
            var unused = to.writeAndFlush(bytes);
        });
        readIfThereIsRoom();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        reverse.readIfThereIsRoom();
    }

    /** A side that has only stopped sending can still get its reply. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            afterLastBytes(() -> {
                ended = true;
                var unused = reverse.ended ? to.close() : ((DuplexChannel) to).shutdownOutput();
            });
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        afterLastBytes(() -> {
            var unused = to.close();
        });
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        var unused = from.close();
    }

    private void afterLastBytes(Runnable action) {
        afterDelay(() -> {
            var unused = to.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> action.run());
        });
    }

    private void afterDelay(Runnable action) {
        long delay = delayNanos.getAsLong();
        if (held) {
            delayed.add(action);
            return;
        } else if (delay == 0 && delayed.isEmpty()) {
            action.run();
            return;
        }
        delayed.add(action);
        // Each timer runs the oldest action, so that a delay that has been shortened cannot change the order.
        timer.schedule(from.eventLoop(), delay, this::runOldest);
    }

    private void runOldest() {
        delayed.remove().run();
        readIfThereIsRoom();
    }

    private void readIfThereIsRoom() {
        from.config().setAutoRead(to.isWritable() && delayedBytes < MAX_DELAYED_BYTES);
    }
}
