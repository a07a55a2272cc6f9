package rpcbench.client;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.EOFException;
import java.nio.channels.ClosedChannelException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.netty.ByteBufTransport;
import rpcbench.netty.FrameDecoder;
import rpcbench.netty.NettyIo;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/** One socket whose replies are matched to calls by sequence id. A reply that nobody waits for is dropped. */
final class MultiplexedConnection {
    /** A provider that lets this much go unread has stopped, and the connection is given up to bound memory. */
    private static final long MAX_UNSENT_BYTES = 16L << 20;

    private final ThriftTarget target;
    private final Map<Integer, PendingCall> waiting = new ConcurrentHashMap<>();
    private final ChannelFuture connected;
    private volatile @Nullable RequestBatcher requests;

    private record PendingCall(Payload sent, CompletableFuture<Object> reply) {}

    MultiplexedConnection(ThriftTarget target, EventLoopGroup loops) {
        this.target = target;
        connected = NettyIo.client(loops, target.timeout())
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new FrameDecoder(ThriftWire.MAX_FRAME_BYTES), new ReplyHandler());
                        requests = new RequestBatcher(
                                channel, target.encoding(), () -> failAll(new ClosedChannelException()));
                    }
                })
                .connect(
                        target.address(), target.sources().next(target.address().getAddress()));
    }

    /** It waits with no timer of its own, since setting one for each call costs more than the shared {@link Deadline}. */
    Object call(int sequence, Payload payload, Deadline deadline) throws CallFailure {
        awaitConnection(deadline);
        Channel channel = connected.channel();
        CompletableFuture<Object> reply = new CompletableFuture<>();
        waiting.put(sequence, new PendingCall(payload, reply));
        deadline.onExpiry(() -> reply.cancel(false));
        try {
            requireNonNull(requests).send(sequence, payload);
            Object echoed = reply.get();
            if (deadline.hasPassed()) {
                throw CallFailure.after(FailureKind.TIMEOUT, target.timeout());
            }
            return echoed;
        } catch (CancellationException e) {
            if (channel.bytesBeforeWritable() > MAX_UNSENT_BYTES) {
                close();
            }
            throw CallFailure.after(FailureKind.TIMEOUT, target.timeout());
        } catch (ExecutionException e) {
            throw new CallFailure(ThriftWire.kindOf(requireNonNull(e.getCause())), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CallFailure(FailureKind.EXCEPTION, e);
        } finally {
            waiting.remove(sequence);
        }
    }

    boolean isClosed() {
        return connected.isDone() && !connected.channel().isActive();
    }

    void close() {
        if (connected.channel().isRegistered()) {
            var unused = connected.channel().close();
        }
    }

    private void awaitConnection(Deadline deadline) throws CallFailure {
        if (!connected.isDone()) {
            long start = System.nanoTime();
            connected.awaitUninterruptibly(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
            target.meter().connectedSince(start);
        }
        if (!connected.isSuccess()) {
            Throwable cause = connected.cause();
            throw cause == null
                    ? CallFailure.after(FailureKind.CONNECT_TIMEOUT, target.timeout())
                    : new CallFailure(ThriftWire.kindOf(cause), cause);
        }
    }

    private void failAll(Throwable cause) {
        waiting.values().forEach(call -> call.reply().completeExceptionally(cause));
    }

    private final class ReplyHandler extends SimpleChannelInboundHandler<ByteBuf> {
        private final ByteBufTransport transport = new ByteBufTransport();
        private final TProtocol protocol =
                ThriftWire.protocols(target.encoding()).getProtocol(transport);

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) throws TException {
            transport.overCopy(frame);
            TMessage header = protocol.readMessageBegin();
            PendingCall call = waiting.get(header.seqid);
            if (call != null) {
                try {
                    call.reply().complete(ThriftWire.readEcho(protocol, header, call.sent()));
                } catch (TApplicationException e) {
                    call.reply().completeExceptionally(e);
                }
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            failAll(new EOFException("the provider closed the connection"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            close();
            failAll(cause);
        }
    }
}
