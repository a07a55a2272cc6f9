package rpcbench.consumer;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.transport.Payload;

/** Payloads built ahead. One that is taken is in no other call, so that a crossed reply never looks right. */
final class PayloadPool {
    private static final int MAX_SIZES = 16;
    private static final int BUILT_AHEAD = 16;

    private final Choices.Shape shape;
    private final Map<Integer, Queue<Payload>> shelves = new ConcurrentHashMap<>();
    private final AtomicLong stamps = new AtomicLong();

    PayloadPool(Choices.Shape shape) {
        this.shape = shape;
    }

    void buildAhead(int bytes) {
        Queue<Payload> shelf = shelf(bytes);
        while (shelf.size() < BUILT_AHEAD) {
            shelf.add(build(bytes));
        }
    }

    /** The stock grows to the largest number of calls that were ever in flight. */
    Payload take(int bytes) {
        Payload payload = shelf(bytes).poll();
        return payload == null ? build(bytes) : payload;
    }

    void giveBack(int bytes, Payload payload) {
        shelf(bytes).add(payload);
    }

    private Payload build(int bytes) {
        return Payload.of(shape, bytes, stamps.incrementAndGet());
    }

    private Queue<Payload> shelf(int bytes) {
        Queue<Payload> shelf = shelves.get(bytes);
        if (shelf != null) {
            return shelf;
        }
        if (shelves.size() >= MAX_SIZES) {
            shelves.clear();
        }
        return shelves.computeIfAbsent(bytes, size -> new ConcurrentLinkedQueue<>());
    }
}
