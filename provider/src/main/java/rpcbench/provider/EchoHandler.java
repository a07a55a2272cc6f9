package rpcbench.provider;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.idl.EchoService;
import rpcbench.idl.generated.Bench;
import rpcbench.wire.Threads;
import rpcbench.wire.settings.Workload;

/** The one handler behind every server model. Thread-safe, and free of contention. */
public final class EchoHandler implements Bench.Iface, EchoService {
    private final int draws;
    private final long sleepNanos;
    private final boolean works;
    private final LongAdder calls = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    /** Takes every sum, so that the JIT cannot drop the loop. */
    private final LongAdder sums = new LongAdder();

    private volatile boolean sleeps = true;

    public EchoHandler(Workload workload) {
        draws = workload.draws();
        sleepNanos = workload.sleep().toNanos();
        works = draws > 0 || sleepNanos > 0;
    }

    @Override
    public String echo(String payload) {
        // With no work there is nothing to time, and the two clock reads would be the work.
        if (works) {
            long start = System.nanoTime();
            sums.add(sum(draws));
            if (sleepNanos > 0 && sleeps) {
                Threads.sleepUntil(start + sleepNanos);
            }
            nanos.add(System.nanoTime() - start);
        }
        calls.increment();
        return payload;
    }

    public long calls() {
        return calls.sum();
    }

    long nanos() {
        return nanos.sum();
    }

    void sleeps(boolean on) {
        sleeps = on;
    }

    private static long sum(int draws) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        double sum = 0;
        for (int i = 0; i < draws; i++) {
            sum += random.nextDouble();
        }
        return (long) sum;
    }
}
