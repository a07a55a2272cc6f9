package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.util.NetUtil;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.BrokenReply;
import rpcbench.load.protocol.Replies;
import rpcbench.load.protocol.Session;
import rpcbench.model.Requests;
import rpcbench.wire.FailureKind;

/** One of the generator's connections, opened again whenever a call needs it. Used on one event loop only. */
final class Line {
    /** An id's low bits say which slot of its line a call has. */
    static final int SLOT_BITS = 10;

    /** A server that owes this many late replies has stopped, and writing on would only fill memory. */
    private static final int MAX_ABANDONED = 1024;

    private final Shard shard;
    private final Route route;
    private final Call[] calls;
    private final Queue<Call> unsent = new ArrayDeque<>(1);
    private @Nullable Connection connection;
    private int inFlight;
    private long ok;
    private long failed;

    Line(Shard shard, Route route, int pipeline) {
        this.shard = shard;
        this.route = route;
        calls = new Call[pipeline];
        Arrays.setAll(calls, slot -> new Call(this, slot));
    }

    Call call(int slot) {
        return calls[slot];
    }

    String address() {
        return NetUtil.toSocketAddressString(route.address());
    }

    Requests requests() {
        return new Requests(ok, failed);
    }

    boolean isConnected() {
        return connection != null && connection.active;
    }

    boolean isConnecting() {
        return connection != null && !connection.active;
    }

    /** Writes the call, or holds it until the connection is open. It leaves with the next {@link #flush}. */
    void send(Call call) {
        inFlight++;
        if (connection != null && connection.active) {
            call.sentNanos = call.takenNanos;
            connection.session().write(call.id);
        } else {
            unsent.add(call);
            connect();
        }
    }

    void flush() {
        if (connection != null && connection.active) {
            connection.session().flush();
        }
    }

    void connect() {
        if (connection != null) {
            return;
        }
        Connection opening = new Connection();
        connection = opening;
        ChannelFuture connecting = route.bootstrap()
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        opening.channel = channel;
                        opening.session = route.adapter().attach(channel, opening);
                        channel.pipeline().addLast(opening);
                    }
                })
                .connect(route.address(), route.sources().next(route.address().getAddress()));
        whenFailed(connecting, opening::lost);
    }

    static void whenFailed(ChannelFuture connecting, BiConsumer<FailureKind, String> action) {
        Runnable check = () -> Optional.ofNullable(connecting.cause())
                .ifPresent(cause -> action.accept(
                        FailureKind.ofSocketError(cause).orElse(FailureKind.REFUSED), FailureKind.describe(cause)));
        // With no descriptor left there is no channel, and its listeners would run on another thread.
        if (connecting.isDone()) {
            check.run();
        } else {
            var unused = connecting.addListener(ended -> check.run());
        }
    }

    /** Fails a call whose time is up. The connection goes too, unless other calls can still use it. */
    void expire(Call call) {
        if (unsent.remove(call)) {
            fail(call, FailureKind.CONNECT_TIMEOUT, "no connection in time");
            if (inFlight == 0) {
                disconnect();
            }
            return;
        }
        fail(call, FailureKind.TIMEOUT, "no reply in time");
        Connection current = connection;
        if (current == null || inFlight == 0 || !route.adapter().tagsReplies() || ++current.abandoned > MAX_ABANDONED) {
            abort(FailureKind.TIMEOUT, "an earlier request on the connection got no reply in time");
        }
    }

    void disconnect() {
        Connection last = connection;
        connection = null;
        if (last != null && last.channel != null) {
            var unused = last.channel.close();
        }
    }

    private void abort(FailureKind kind, String message) {
        disconnect();
        unsent.clear();
        for (Call call : calls) {
            if (call.inFlight()) {
                fail(call, kind, message);
            }
        }
    }

    private void fail(Call call, FailureKind kind, String message) {
        fail(call, new Tally.Failure(kind, message, null));
    }

    private void fail(Call call, Tally.Failure failure) {
        inFlight--;
        failed++;
        shard.failed(call, failure);
    }

    /** One socket. Once the line has moved on to another, whatever still happens to this one is ignored. */
    private final class Connection extends ChannelInboundHandlerAdapter implements Replies {
        private @Nullable Channel channel;
        private @Nullable Session session;
        private boolean active;
        private int abandoned;

        @Override
        public void channelActive(ChannelHandlerContext context) {
            if (isCurrent()) {
                active = true;
                long now = System.nanoTime();
                for (Call call = unsent.poll(); call != null; call = unsent.poll()) {
                    call.sentNanos = now;
                    session().write(call.id);
                }
                flush();
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            shard.pump();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            lost(FailureKind.RESET, "the server closed the connection");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            lost(BrokenReply.kindOf(cause), FailureKind.describe(cause));
        }

        @Override
        public long claim(int tag) {
            if (!isCurrent()) {
                return -1;
            }
            int slot = tag & ((1 << SLOT_BITS) - 1);
            if (slot < calls.length && calls[slot].inFlight() && (calls[slot].id & Session.TAG_MASK) == tag) {
                return calls[slot].id;
            }
            if (abandoned-- > 0) {
                return -1;
            }
            throw new BrokenReply(FailureKind.OUT_OF_SEQUENCE, "a reply's sequence id matches no request");
        }

        @Override
        public void succeeded(long id, long bytes) {
            Call call = callOf(id);
            long now = System.nanoTime();
            if (shard.isOverdue(call, now)) {
                fail(call, FailureKind.TIMEOUT, "no reply in time");
            } else {
                inFlight--;
                ok++;
                shard.succeeded(call, now, bytes);
            }
            answered();
        }

        @Override
        public void failed(long id, FailureKind kind, String message) {
            fail(callOf(id), kind, message);
            answered();
        }

        @Override
        public void threw(long id, String name, String message) {
            fail(callOf(id), new Tally.Failure(FailureKind.EXCEPTION, message, name));
            answered();
        }

        @Override
        public int request(long id) {
            return callOf(id).request;
        }

        @Override
        public void sawStatus(int status) {
            shard.tally().sawStatus(status);
        }

        @Override
        public void closing() {
            if (isCurrent()) {
                shard.tally().lostKeepAlive();
                abort(FailureKind.RESET, "the server closed the connection with requests still pipelined on it");
            }
        }

        Session session() {
            return requireNonNull(session);
        }

        private void answered() {
            if (!route.keepAlive()) {
                disconnect();
            }
        }

        private void lost(FailureKind kind, String message) {
            if (isCurrent()) {
                abort(kind, message);
            }
            shard.pump();
        }

        private Call callOf(long id) {
            return calls[(int) id & ((1 << SLOT_BITS) - 1)];
        }

        private boolean isCurrent() {
            return equals(connection);
        }
    }
}
