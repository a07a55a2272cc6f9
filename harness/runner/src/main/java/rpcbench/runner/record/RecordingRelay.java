package rpcbench.runner.record;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import rpcbench.agent.relay.ConnectionListener;
import rpcbench.agent.relay.Relay;
import rpcbench.core.Threads;
import rpcbench.load.record.CallQueue;
import rpcbench.load.record.ConnectionDecoder;
import rpcbench.netty.NettyIo;

/** A relay that records the calls that pass through it. */
public final class RecordingRelay implements AutoCloseable {
    private static final Duration LAST_REPLIES = Duration.ofSeconds(10);
    private static final Duration LAST_WRITES = Duration.ofSeconds(5);

    /** The decoder sees a reply just before the relay sends it on. */
    private static final Duration SENDING = Duration.ofMillis(100);

    private final EventLoopGroup loops = NettyIo.loops("record-relay", 1);
    private final CallQueue calls;
    private final Relay relay;

    /** @param decoders makes one for each connection */
    public RecordingRelay(
            InetSocketAddress address,
            InetSocketAddress server,
            CallQueue calls,
            Supplier<ConnectionDecoder> decoders) {
        this.calls = calls;
        relay = new Relay(loops, address, server, () -> new Listener(decoders.get()));
    }

    public int port() {
        return relay.port();
    }

    /** Lets the calls in flight finish, closes every connection, and writes the rest of the recording. */
    @Override
    public void close() {
        Threads.waitFor(() -> !calls.hasCallsInFlight(), LAST_REPLIES);
        Threads.sleep(SENDING);
        relay.close();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        calls.finish(LAST_WRITES);
    }

    private record Listener(ConnectionDecoder decoder) implements ConnectionListener {
        @Override
        public void fromClient(ByteBuf bytes) {
            decoder.fromClient(bytes);
        }

        @Override
        public void fromServer(ByteBuf bytes) {
            decoder.fromServer(bytes);
        }

        @Override
        public void closed() {
            decoder.closed();
        }
    }
}
