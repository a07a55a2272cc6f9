package rpcbench.load.record;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import rpcbench.model.service.Target;

/** For a protocol of messages, in which a reply has the id of its request. */
abstract class MessageDecoder implements ConnectionDecoder {
    static final int MAX_MESSAGE_BYTES = 16 << 20;

    private static final int MAX_UNANSWERED = 10_000;

    private final CallQueue queue;
    private final Direction requests = new Direction(true, this::request);
    private final Direction replies = new Direction(false, this::reply);

    /** Some clients give all their calls the same id. */
    private final Map<Long, Queue<CallQueue.Call>> waiting = new HashMap<>();

    private int waitingCount;

    MessageDecoder(CallQueue queue) {
        this.queue = queue;
    }

    /** The length of the message at the reader index, or -1 if it has not all arrived. It throws if this is another protocol. */
    abstract int messageLength(ByteBuf in, boolean fromClient);

    abstract void request(byte[] message);

    abstract void reply(byte[] message);

    /** @param id absent if no reply will come */
    final void called(OptionalLong id, int bytes, Supplier<Target> request) {
        if (waitingCount == MAX_UNANSWERED) {
            stopWaiting();
        }
        CallQueue.Call call = queue.add(bytes, request);
        if (id.isEmpty() || replies.broken) {
            call.unanswered();
        } else {
            waiting.computeIfAbsent(id.getAsLong(), first -> new ArrayDeque<>(1))
                    .add(call);
            waitingCount++;
        }
    }

    final void answered(long id, int bytes, UnaryOperator<Target> note) {
        waiting.computeIfPresent(id, (same, calls) -> {
            calls.remove().answered(bytes, note);
            waitingCount--;
            return calls.isEmpty() ? null : calls;
        });
    }

    @Override
    public final void fromClient(ByteBuf bytes) {
        requests.take(bytes);
    }

    @Override
    public final void fromServer(ByteBuf bytes) {
        replies.take(bytes);
    }

    @Override
    public final void closed() {
        requests.giveUp();
        stopWaiting();
    }

    private void stopWaiting() {
        waiting.values().forEach(calls -> calls.forEach(CallQueue.Call::unanswered));
        waiting.clear();
        waitingCount = 0;
    }

    /** The bytes that one side has sent. After any that are not the protocol, the start of a message cannot be found again. */
    private final class Direction {
        private final boolean fromClient;
        private final Consumer<byte[]> messages;
        private ByteBuf unread = Unpooled.buffer(0);
        private boolean broken;

        Direction(boolean fromClient, Consumer<byte[]> messages) {
            this.fromClient = fromClient;
            this.messages = messages;
        }

        void take(ByteBuf bytes) {
            unread.writeBytes(bytes);
            try {
                while (!broken && unread.isReadable()) {
                    int length = messageLength(unread, fromClient);
                    if (length < 0) {
                        break;
                    }
                    messages.accept(ByteBufUtil.getBytes(unread, unread.readerIndex(), length));
                    unread.skipBytes(length);
                }
            } catch (RuntimeException otherProtocol) {
                broken = true;
            }
            if (broken || unread.readableBytes() > MAX_MESSAGE_BYTES) {
                giveUp();
            } else if (!unread.isReadable() && unread.capacity() > 1 << 16) {
                unread = Unpooled.buffer(0);
            } else {
                unread.discardSomeReadBytes();
            }
        }

        void giveUp() {
            broken = true;
            if (fromClient) {
                queue.undecoded(unread.readableBytes());
            } else {
                stopWaiting();
            }
            unread = Unpooled.buffer(0);
        }
    }
}
