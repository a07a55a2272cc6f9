package rpcbench.load.record;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import rpcbench.core.Threads;
import rpcbench.model.service.Target;

/**
 * Takes calls from a relay's event loop, which must never wait, to a thread that decodes and writes them in order. When that
 * thread is too far behind, as on a slow disk, calls are dropped from the recording.
 */
public final class CallQueue {
    private static final int MAX_QUEUED_BYTES = 64 << 20;
    private static final int BYTES_A_CALL = 300;
    private static final int MAX_REPLY_BYTES = 256 << 10;
    private static final Duration REPLY_WAIT = Duration.ofSeconds(2);
    private static final String TOO_SLOW = "dropped, because the file could not be written fast enough";

    private final Recording recording;
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final AtomicLong unanswered = new AtomicLong();
    private final AtomicLong undecodedBytes = new AtomicLong();
    private final CompletableFuture<Boolean> writer = new CompletableFuture<>();
    private volatile boolean ending;

    /** A request that has passed the relay. Only its event loop calls its methods. */
    final class Call {
        private final Instant time = Instant.now();
        private final Supplier<Target> request;
        private final CompletableFuture<Reply> reply = new CompletableFuture<>();
        private final int bytes;

        private Call(int bytes, Supplier<Target> request) {
            this.bytes = bytes + BYTES_A_CALL;
            this.request = request;
        }

        /** @param note adds what the reply says to the call. It runs later, and only for a small reply */
        void answered(int replyBytes, UnaryOperator<Target> note) {
            unanswered.decrementAndGet();
            boolean fits = replyBytes <= MAX_REPLY_BYTES && reserve(replyBytes);
            if (!reply.complete(fits ? new Reply(replyBytes, note) : Reply.NONE) && fits) {
                queuedBytes.addAndGet(-replyBytes);
            }
        }

        void unanswered() {
            answered(0, call -> call);
        }
    }

    private record Reply(int bytes, UnaryOperator<Target> note) {
        static final Reply NONE = new Reply(0, call -> call);
    }

    public CallQueue(Recording recording) {
        this.recording = recording;
        Threads.start("record", () -> {
            try (recording) {
                writeAll();
            } catch (RuntimeException e) {
                writer.completeExceptionally(e);
            }
            writer.complete(true);
        });
    }

    /** Whether a limit or a failure has ended the recording. */
    public boolean isDone() {
        return writer.isDone();
    }

    /** Whether a client waits for a reply. */
    public boolean hasCallsInFlight() {
        return unanswered.get() > 0;
    }

    /** Those that passed and were not in the protocol. */
    public long undecodedBytes() {
        return undecodedBytes.get();
    }

    /** Takes no more calls, and waits a limited time for the rest to be written. It throws what the writing threw. */
    public void finish(Duration patience) {
        ending = true;
        try {
            if (!writer.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                recording.leaveOut(TOO_SLOW, calls.size(), "");
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The caller must end it, with a reply or without. */
    Call add(int bytes, Supplier<Target> request) {
        Call call = new Call(bytes, request);
        unanswered.incrementAndGet();
        boolean wanted = !ending && !writer.isDone();
        if (wanted && reserve(call.bytes)) {
            calls.add(call);
            return call;
        } else if (wanted) {
            recording.leaveOut(TOO_SLOW, 1, "");
        }
        call.reply.complete(Reply.NONE);
        return call;
    }

    void undecoded(long bytes) {
        undecodedBytes.addAndGet(bytes);
    }

    private boolean reserve(int bytes) {
        if (queuedBytes.addAndGet(bytes) <= MAX_QUEUED_BYTES) {
            return true;
        }
        queuedBytes.addAndGet(-bytes);
        return false;
    }

    /** It looks for calls every few milliseconds, since waking it for each would cost the event loop time. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void writeAll() {
        while (recording.limitReached().isEmpty() && !(ending && calls.isEmpty())) {
            Call call = calls.peek();
            if (call == null || (!call.reply.isDone() && Instant.now().isBefore(call.time.plus(REPLY_WAIT)))) {
                recording.flush();
                Threads.sleep(Duration.ofMillis(5));
                continue;
            }
            call.reply.complete(Reply.NONE);
            Reply reply = call.reply.join();
            decode(call.request).ifPresent(request -> recording.add(withNote(request, reply), call.time));
            calls.remove();
            queuedBytes.addAndGet(-call.bytes - reply.bytes());
            // On a shared core, live calls would otherwise wait until all that are queued have been written.
            Thread.yield();
        }
    }

    /** Bytes from the network can make a decoder fail in any way, even by announcing a list that fills the heap. */
    private Optional<Target> decode(Supplier<Target> request) {
        try {
            return Optional.of(request.get());
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError e) {
            recording.leaveOut(
                    e instanceof NotReplayable ? String.valueOf(e.getMessage()) : "could not be decoded", 1, "");
            return Optional.empty();
        }
    }

    private static Target withNote(Target request, Reply reply) {
        try {
            return reply.note().apply(request);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError unreadableReply) {
            return request;
        }
    }
}
