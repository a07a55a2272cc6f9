package rpcbench.client;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.core.FailureKind;
import rpcbench.process.control.Sample;
import rpcbench.wire.Payload;

/** Where the time of calls went, and how they ended. Thread-safe; it outlives any one client. */
public final class CallMeter {
    private final LongAdder started = new LongAdder();
    private final LongAdder ended = new LongAdder();
    private final LongAdder retries = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final LongAdder poolWaitNanos = new LongAdder();
    private final LongAdder connectNanos = new LongAdder();
    private final Map<FailureKind, LongAdder> failures = new ConcurrentHashMap<>();
    private final Map<FailureKind, String> examples = new ConcurrentHashMap<>();

    /** Makes one call, counts it, and fails it unless the reply equals the payload. */
    public void checkedEcho(RpcClient client, String payload) throws CallFailure {
        checkedEcho(client, new Payload.Text(payload));
    }

    public void checkedEcho(RpcClient client, Payload payload) throws CallFailure {
        started.increment();
        long start = System.nanoTime();
        try {
            if (!payload.value().equals(client.call(payload))) {
                throw new CallFailure(FailureKind.BAD_REPLY, "the reply is not this call's payload");
            }
        } catch (CallFailure failure) {
            failures.computeIfAbsent(failure.kind(), kind -> new LongAdder()).increment();
            examples.put(failure.kind(), String.valueOf(failure.getMessage()));
            throw failure;
        } finally {
            nanos.add(System.nanoTime() - start);
            ended.increment();
        }
    }

    public Sample.Calls read() {
        long count = ended.sum();
        Map<FailureKind, Long> failed = new EnumMap<>(FailureKind.class);
        failures.forEach((kind, adder) -> failed.put(kind, adder.sum()));
        return new Sample.Calls(
                count,
                nanos.sum(),
                poolWaitNanos.sum(),
                connectNanos.sum(),
                (int) (started.sum() - count),
                0,
                0,
                failed,
                Map.copyOf(examples),
                Sample.Work.NONE,
                retries() == 0 ? null : retries());
    }

    /** Counts the time since {@code startNanos} as a wait for a free connection. */
    public void waitedSince(long startNanos) {
        poolWaitNanos.add(System.nanoTime() - startNanos);
    }

    /** Attempts after the first of each call. */
    public long retries() {
        return retries.sum();
    }

    void countRetry() {
        retries.increment();
    }

    void connectedSince(long startNanos) {
        connectNanos.add(System.nanoTime() - startNanos);
    }
}
