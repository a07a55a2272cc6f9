package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.BrokenReply;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Session;
import rpcbench.wire.FailureKind;

/** One socket of a line, and the calls that were written on it. Once it is closed, whatever still happens to it is ignored. */
@Sharable
final class Connection extends ChannelInboundHandlerAdapter implements ReplyListener {
    /** A server that owes this many late replies has stopped, and writing on would only fill memory. */
    private static final int MAX_ABANDONED = 1024;

    private static final LoadCounters.Failure LATE =
            new LoadCounters.Failure(FailureKind.TIMEOUT, "no reply in time", null);

    private final ReconnectingConnection line;
    private final LoadWorker shard;
    private final Connector route;
    private @Nullable Channel channel;
    private @Nullable Session session;
    private boolean active;
    private boolean served;
    private boolean leaving;
    private boolean closed;
    private int inFlight;
    private int abandoned;

    Connection(ReconnectingConnection line, LoadWorker shard, Connector route) {
        this.line = line;
        this.shard = shard;
        this.route = route;
    }

    void open() {
        route.open(
                opening -> {
                    channel = opening;
                    session = route.adapter().attach(opening, this);
                    opening.pipeline().addLast(this);
                },
                this::lost);
    }

    boolean isActive() {
        return active;
    }

    void write(Call call, long nowNanos) {
        inFlight++;
        call.sentOn = this;
        call.sentNanos = nowNanos;
        requireNonNull(session).write(call.id);
    }

    void flush() {
        requireNonNull(session).flush();
    }

    void expire(Call call) {
        line.fail(take(call), LATE);
        if (inFlight == 0 || !route.adapter().tagsReplies() || ++abandoned > MAX_ABANDONED) {
            abort(FailureKind.TIMEOUT, "an earlier request on the connection got no reply in time");
        }
    }

    void close() {
        abort(FailureKind.RESET, "the connection was closed");
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (!closed) {
            active = true;
            line.opened(this);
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
        if (closed) {
            return -1;
        }
        int slot = slotOf(tag);
        if (slot < line.slots() && equals(line.call(slot).sentOn) && (line.call(slot).id & Session.TAG_MASK) == tag) {
            return line.call(slot).id;
        }
        if (abandoned-- > 0) {
            return -1;
        }
        throw new BrokenReply(FailureKind.OUT_OF_SEQUENCE, "a reply's sequence id matches no request");
    }

    @Override
    public void succeeded(long id, long bytes) {
        Call call = take(callOf(id));
        long now = System.nanoTime();
        if (shard.isOverdue(call, now)) {
            line.fail(call, LATE);
        } else {
            line.succeed(call, now, bytes);
        }
        answered();
    }

    @Override
    public void failed(long id, FailureKind kind, String message) {
        line.fail(take(callOf(id)), new LoadCounters.Failure(kind, message, null));
        answered();
    }

    @Override
    public void threw(long id, String name, String message) {
        line.fail(take(callOf(id)), new LoadCounters.Failure(FailureKind.EXCEPTION, message, name));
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
    public void leaving() {
        leaving = true;
        line.retire(this);
    }

    /** A server that turns every request away must not get the same one for ever. */
    @Override
    public void notTaken(long id) {
        Call call = take(callOf(id));
        if (!call.turnedAway || (leaving && served)) {
            call.turnedAway = true;
            line.sendAgain(call);
        } else {
            line.fail(
                    call,
                    new LoadCounters.Failure(
                            FailureKind.REJECTED, "the server twice declined to take the request", null));
        }
    }

    @Override
    public void closing() {
        if (!closed) {
            leaving();
            owed().forEach(call -> notTaken(call.id));
            close();
        }
    }

    private void answered() {
        served = true;
        if (!route.keepAlive() || (leaving && inFlight == 0)) {
            close();
        }
    }

    private void lost(FailureKind kind, String message) {
        abort(kind, message);
        shard.pump();
    }

    private void abort(FailureKind kind, String message) {
        if (closed) {
            return;
        }
        closed = true;
        LoadCounters.Failure failure = new LoadCounters.Failure(kind, message, null);
        line.forget(this).forEach(call -> line.fail(call, failure));
        owed().forEach(call -> line.fail(take(call), failure));
        if (channel != null) {
            var unused = channel.close();
        }
    }

    private List<Call> owed() {
        return inFlight == 0
                ? List.of()
                : IntStream.range(0, line.slots())
                        .mapToObj(line::call)
                        .filter(call -> equals(call.sentOn))
                        .toList();
    }

    private Call take(Call call) {
        inFlight--;
        call.sentOn = null;
        return call;
    }

    private Call callOf(long id) {
        return line.call(slotOf((int) id));
    }

    private static int slotOf(int tag) {
        return tag & ((1 << ReconnectingConnection.SLOT_BITS) - 1);
    }
}
