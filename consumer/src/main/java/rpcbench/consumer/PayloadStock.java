package rpcbench.consumer;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import rpcbench.wire.Payloads;

/** Payloads built ahead. One that is taken is in no other call, so that a crossed reply never looks right. */
final class PayloadStock {
    private static final int MAX_SIZES = 16;
    private static final int BUILT_AHEAD = 16;

    private final Map<Integer, Queue<String>> shelves = new ConcurrentHashMap<>();
    private final AtomicLong stamps = new AtomicLong();

    void buildAhead(int bytes) {
        Queue<String> shelf = shelf(bytes);
        while (shelf.size() < BUILT_AHEAD) {
            shelf.add(build(bytes));
        }
    }

    /** The stock grows to the largest number of calls that were ever in flight. */
    String take(int bytes) {
        String payload = shelf(bytes).poll();
        return payload == null ? build(bytes) : payload;
    }

    void giveBack(String payload) {
        shelf(payload.length()).add(payload);
    }

    private String build(int bytes) {
        return Payloads.of(bytes, stamps.incrementAndGet());
    }

    private Queue<String> shelf(int bytes) {
        Queue<String> shelf = shelves.get(bytes);
        if (shelf != null) {
            return shelf;
        }
        if (shelves.size() >= MAX_SIZES) {
            shelves.clear();
        }
        return shelves.computeIfAbsent(bytes, size -> new ConcurrentLinkedQueue<>());
    }
}
