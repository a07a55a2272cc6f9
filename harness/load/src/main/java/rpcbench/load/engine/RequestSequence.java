package rpcbench.load.engine;

import java.util.concurrent.atomic.AtomicLong;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.model.DataPosition;
import rpcbench.model.RequestNumbers;

/**
 * Numbers the requests of one driver. All its threads draw from the one sequence, and it takes whole cycles of the mix,
 * so the methods keep their weights even when threads or hosts run at different speeds. Thread-safe.
 */
final class RequestSequence {
    private final WeightedRotation rotation;
    private final RequestNumbers numbers;
    private final long period;
    private final AtomicLong taken = new AtomicLong();
    private final AtomicLong skipped = new AtomicLong();

    RequestSequence(WeightedRotation rotation, RequestNumbers numbers) {
        this.rotation = rotation;
        this.numbers = numbers;
        period = rotation.period();
    }

    int methodCount() {
        return rotation.names().size();
    }

    /** Gives the call the next request. Returns false if the data has run out. */
    boolean assignNext(Call call) {
        long number = numbers.at(taken.getAndIncrement(), rotation.cycleLength(), period);
        if (number >= rotation.limit()) {
            taken.decrementAndGet();
            return false;
        }
        call.number = number;
        call.request = rotation.request(number);
        call.method = rotation.method(number);
        return true;
    }

    /** The method under which to count a request that was never sent. Such a request uses up no data. */
    int skip() {
        return rotation.method(skipped.getAndIncrement());
    }

    String whyEnded() {
        return rotation.whyEnded();
    }

    DataPosition position() {
        long count = taken.get();
        long next = count == 0 ? numbers.first() : numbers.at(count - 1, rotation.cycleLength(), period) + 1;
        return new DataPosition(next, rotation.repeatedBefore(next));
    }
}
