package rpcbench.consumer;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import rpcbench.core.settings.Choices;
import rpcbench.wire.Payload;

/** Payloads that are built in advance. No two calls in flight have the same one, so a reply to another call is detected. */
final class PayloadPool {
    private static final int MAX_SIZES = 16;
    private static final int BUILT_AHEAD = 16;

    private final Choices.Shape shape;
    private final Map<Integer, Queue<Payload>> bySize = new ConcurrentHashMap<>();
    private final AtomicLong stamps = new AtomicLong();

    PayloadPool(Choices.Shape shape) {
        this.shape = shape;
    }

    void buildAhead(int bytes) {
        Queue<Payload> pool = pool(bytes);
        while (pool.size() < BUILT_AHEAD) {
            pool.add(build(bytes));
        }
    }

    /** The pool grows to the largest number of calls that were ever in flight. */
    Payload take(int bytes) {
        Payload payload = pool(bytes).poll();
        return payload == null ? build(bytes) : payload;
    }

    void giveBack(int bytes, Payload payload) {
        pool(bytes).add(payload);
    }

    private Payload build(int bytes) {
        return Payload.of(shape, bytes, stamps.incrementAndGet());
    }

    private Queue<Payload> pool(int bytes) {
        Queue<Payload> pool = bySize.get(bytes);
        if (pool != null) {
            return pool;
        }
        if (bySize.size() >= MAX_SIZES) {
            bySize.clear();
        }
        return bySize.computeIfAbsent(bytes, size -> new ConcurrentLinkedQueue<>());
    }
}
