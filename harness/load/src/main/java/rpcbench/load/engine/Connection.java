package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.BrokenReply;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.ReplyOutcome;
import rpcbench.load.protocol.Session;
import rpcbench.model.ReportedFailures;

/** One socket of a {@link ReconnectingConnection}, and the calls written on it. Events after it is closed are ignored. */
@Sharable
final class Connection extends ChannelInboundHandlerAdapter implements ReplyListener {
    /** A server with this many overdue replies has stopped, and writing more would only fill memory. */
    private static final int MAX_ABANDONED = 1024;

    private static final LoadCounters.Failure LATE =
            new LoadCounters.Failure(FailureKind.TIMEOUT, "no reply in time", null);

    private final ReconnectingConnection owner;
    private final LoadWorker worker;
    private final Connector connector;
    private @Nullable Channel channel;
    private @Nullable Session session;
    private @Nullable InetSocketAddress address;
    private boolean active;
    private boolean served;
    private boolean leaving;
    private boolean closed;
    private int inFlight;
    private int abandoned;

    Connection(ReconnectingConnection owner, LoadWorker worker, Connector connector) {
        this.owner = owner;
        this.worker = worker;
        this.connector = connector;
    }

    void open() {
        connector.open(
                opening -> {
                    channel = opening;
                    address = connector.address();
                    session = connector.adapter().attach(opening, this);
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
        call.reported = null;
        call.sentNanos = nowNanos;
        call.address = address;
        try {
            requireNonNull(session).write(call.id);
        } catch (OutOfMemoryError e) {
            worker.ranOutOfMemory();
        } catch (BadInputException e) {
            // A variable has a value that could not be checked in advance, such as a renewed token.
            worker.stop("a request could not be made: " + e.getMessage());
            abort(FailureKind.UNSENT, "a request could not be made");
        }
    }

    void flush() {
        requireNonNull(session).flush();
    }

    void expire(Call call) {
        long id = call.id;
        owner.fail(take(call), LATE);
        // A shared connection outlives a time-out, as that of a real client does, unless it was to close anyway.
        boolean spent = inFlight == 0 && (!owner.isShared() || leaving || !connector.keepAlive());
        if (spent || !connector.adapter().tagsReplies() || !abandon(id)) {
            abort(FailureKind.TIMEOUT, "an earlier request on the connection got no reply in time");
        }
    }

    void close() {
        abort(FailureKind.RESET, "the connection was closed");
    }

    /** Takes no new calls, and closes once those in flight have ended. */
    void retire() {
        leaving = true;
        owner.retire(this);
        if (inFlight == 0) {
            close();
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (closed) {
            var unused = context.close();
        } else {
            active = true;
            owner.opened(this);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        worker.sendDue();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        lost(FailureKind.RESET, "the server closed the connection");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (ExceptionUtils.indexOfType(cause, OutOfMemoryError.class) >= 0) {
            worker.ranOutOfMemory();
        }
        lost(BrokenReply.kindOf(cause), FailureKind.describe(cause));
    }

    @Override
    public long claim(int tag) {
        if (closed) {
            return -1;
        }
        int slot = slotOf(tag);
        if (slot < owner.slots()
                && equals(owner.call(slot).sentOn)
                && (owner.call(slot).id & Session.TAG_MASK) == tag) {
            return owner.call(slot).id;
        }
        if (abandoned-- > 0) {
            return -1;
        }
        throw new BrokenReply(FailureKind.OUT_OF_SEQUENCE, "a reply's sequence id matches no request");
    }

    @Override
    public void succeeded(long id, long bytes) {
        Call call = take(callOf(id));
        long now = worker.nanoTime();
        if (worker.isOverdue(call, now)) {
            owner.fail(call, LATE);
        } else {
            owner.succeed(call, now, bytes);
        }
        answered();
    }

    @Override
    public void failed(long id, FailureKind kind, String message) {
        failedByServer(id, new LoadCounters.Failure(kind, message, null));
    }

    @Override
    public void threw(long id, String name, String message) {
        failedByServer(id, new LoadCounters.Failure(FailureKind.EXCEPTION, message, name));
    }

    /** A server that was told the deadline may end a call just before the engine does. It has still timed out. */
    private void failedByServer(long id, LoadCounters.Failure failure) {
        Call call = take(callOf(id));
        owner.fail(call, worker.hasTimedOut(call) ? LATE : failure);
        answered();
    }

    @Override
    public int request(long id) {
        return callOf(id).request;
    }

    @Override
    public long requestNumber(long id) {
        return callOf(id).number;
    }

    @Override
    public void outcome(long id, String value) {
        callOf(id).outcome = value;
    }

    @Override
    public void reported(long id, ReplyOutcome outcome, @Nullable String recorded) {
        callOf(id).reported = new ReportedFailures(
                outcome.pointer(),
                outcome.failed() ? 1 : 0,
                recorded == null ? 0 : 1,
                recorded == null || outcome.matches(recorded) ? 0 : 1);
    }

    @Override
    public void sawStatus(int status) {
        worker.counters().sawStatus(status);
    }

    @Override
    public void leaving() {
        worker.counters().timeline().connectionEnds(worker.nanoTime());
        if (!leaving && !closed) {
            worker.counters().lostKeepAlive();
        }
        retire();
    }

    /** Sends the request again, but only once, so that a server that declines everything cannot cause an endless loop. */
    @Override
    public void notTaken(long id) {
        Call call = take(callOf(id));
        if (!call.declinedOnce || (leaving && served)) {
            call.declinedOnce = true;
            owner.sendAgain(call);
        } else {
            owner.fail(
                    call,
                    new LoadCounters.Failure(
                            FailureKind.REJECTED, "the server twice declined to take the request", null));
        }
    }

    @Override
    public void closing() {
        if (!closed) {
            leaving();
            unanswered().forEach(call -> notTaken(call.id));
            close();
        }
    }

    /** Tells the protocol that a call was given up. Returns whether the connection can still be used. */
    private boolean abandon(long id) {
        if (requireNonNull(session).cancel(id)) {
            return true;
        }
        // A server that has stopped reading leaves the abandoned requests in the generator's memory.
        int most = owner.isShared() ? Integer.MAX_VALUE - 1 : MAX_ABANDONED;
        return ++abandoned <= (requireNonNull(channel).isWritable() ? most : owner.slots());
    }

    private void answered() {
        served = true;
        if (!connector.keepAlive() || (leaving && inFlight == 0)) {
            close();
        }
    }

    private void lost(FailureKind kind, String message) {
        if (!closed) {
            worker.counters().timeline().connectionEnds(worker.nanoTime());
        }
        abort(kind, message);
        worker.sendDue();
    }

    void abort(FailureKind kind, String message) {
        if (closed) {
            return;
        }
        closed = true;
        LoadCounters.Failure failure = new LoadCounters.Failure(kind, message, null);
        owner.forget(this).forEach(call -> owner.fail(call, failure));
        unanswered().forEach(call -> owner.fail(take(call), failure));
        if (channel != null) {
            var unused = channel.close();
        }
    }

    private List<Call> unanswered() {
        return inFlight == 0
                ? List.of()
                : IntStream.range(0, owner.slots())
                        .mapToObj(owner::call)
                        .filter(call -> equals(call.sentOn))
                        .toList();
    }

    private Call take(Call call) {
        inFlight--;
        call.sentOn = null;
        return call;
    }

    private Call callOf(long id) {
        return owner.call(slotOf((int) id));
    }

    private static int slotOf(int tag) {
        return tag & ((1 << ReconnectingConnection.SLOT_BITS) - 1);
    }
}
