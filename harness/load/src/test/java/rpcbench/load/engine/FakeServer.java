package rpcbench.load.engine;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Session;

/** A server with no socket, which answers each request after a time that the test chooses. */
final class FakeServer implements Connector, ProtocolAdapter {
    static final Duration NEVER = Duration.ofDays(1);

    final List<Received> received = new ArrayList<>();
    final List<Long> cancelled = new ArrayList<>();
    final List<Channel> sockets = new ArrayList<>();
    boolean refusing;

    private final Clock clock;
    private final Function<Received, Duration> serviceTime;

    /** @param nth how many requests the server had received before this one */
    record Received(int nth, long id, long number, long nanos) {}

    FakeServer(Clock clock, Function<Received, Duration> serviceTime) {
        this.clock = clock;
        this.serviceTime = serviceTime;
    }

    List<Long> arrivalMillis() {
        return received.stream().map(each -> each.nanos() / 1_000_000).toList();
    }

    @Override
    public InetSocketAddress address() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    }

    @Override
    public ProtocolAdapter adapter() {
        return this;
    }

    @Override
    public boolean keepAlive() {
        return true;
    }

    @Override
    public boolean tagsReplies() {
        return true;
    }

    @Override
    public void open(Consumer<Channel> setUp, BiConsumer<FailureKind, String> failed) {
        clock.runAt(clock.nanoTime(), () -> {
            if (refusing) {
                failed.accept(FailureKind.REFUSED, "Connection refused");
                return;
            }
            Channel socket = new EmbeddedChannel();
            sockets.add(socket);
            setUp.accept(socket);
            socket.pipeline().fireChannelActive();
        });
    }

    @Override
    public Session attach(Channel socket, ReplyListener replies) {
        return new Session() {
            @Override
            public void write(long id) {
                Received request = new Received(received.size(), id, replies.requestNumber(id), clock.nanoTime());
                received.add(request);
                clock.runAt(clock.nanoTime() + serviceTime.apply(request).toNanos(), () -> {
                    if (socket.isOpen() && replies.claim((int) (id & TAG_MASK)) == id) {
                        replies.succeeded(id, 1);
                        socket.pipeline().fireChannelReadComplete();
                    }
                });
            }

            @Override
            public void flush() {}

            @Override
            public boolean cancel(long id) {
                cancelled.add(id);
                return false;
            }
        };
    }
}
