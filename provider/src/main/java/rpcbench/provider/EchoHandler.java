package rpcbench.provider;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.thrift.TProcessor;
import rpcbench.core.Threads;
import rpcbench.core.settings.Workload;
import rpcbench.idl.EchoService;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;

/** The one handler behind every server model. Thread-safe, and without a slow tail or a leak, free of contention. */
public final class EchoHandler implements Bench.Iface, EchoService, Handler {
    private final Workload workload;
    private final int leakBytes;
    private final boolean hasWork;

    /** Every sum is added here, so that the JIT compiler cannot remove the loop. */
    private final LongAdder sums = new LongAdder();

    private final WorkMeter meter = new WorkMeter();
    private final AtomicLong callNumber = new AtomicLong();
    private final Queue<byte[]> leaked = new ConcurrentLinkedQueue<>();
    private volatile boolean sleeping = true;

    /** @param leakBytes how much memory each call keeps for ever */
    public EchoHandler(Workload workload, int leakBytes) {
        this.workload = workload;
        this.leakBytes = leakBytes;
        hasWork = workload.draws() > 0 || workload.mayBlock();
    }

    @Override
    public String echo(String payload) {
        serve();
        return payload;
    }

    @Override
    public List<Item> echoItems(List<Item> items) {
        serve();
        return items;
    }

    @Override
    public TProcessor processor() {
        return new Bench.Processor<>(this);
    }

    @Override
    public Class<?> serviceInterface() {
        return EchoService.class;
    }

    @Override
    public Object implementation() {
        return this;
    }

    public long calls() {
        return meter.calls();
    }

    @Override
    public void setSleeping(boolean on) {
        sleeping = on;
    }

    @Override
    public WorkMeter meter() {
        return meter;
    }

    private void serve() {
        if (leakBytes > 0) {
            leaked.add(new byte[leakBytes]);
        }
        if (!hasWork) {
            meter.finishIdle();
            return;
        }
        long start = System.nanoTime();
        long cpuStart = workload.draws() > 0 ? meter.beginCpu() : WorkMeter.UNTIMED;
        sums.add(sum(workload.draws(), start));
        meter.endCpu(cpuStart);
        if (workload.mayBlock() && sleeping) {
            Threads.sleepUntil(start + (isSlow() ? workload.slowSleep() : workload.sleep()).toNanos());
        }
        meter.finish(start);
    }

    /** Slow calls are evenly spaced, so that every cell gets the same share of them in a short trial. */
    private boolean isSlow() {
        return workload.hasTail()
                && callNumber.incrementAndGet() * workload.slowShare() % 1 < workload.slowShare() - 1e-9;
    }

    /**
     * The numbers come from SplitMix64's mixing steps, written out in the loop. A call to a library's generator would cost twice as
     * much in a JVM whose compiler does not inline it, and that would look like a difference between servers.
     */
    private static long sum(int draws, long seed) {
        long random = seed;
        long sum = 0;
        for (int i = 0; i < draws; i++) {
            random += 0x9e3779b97f4a7c15L;
            random = (random ^ (random >>> 30)) * 0xbf58476d1ce4e5b9L;
            random = (random ^ (random >>> 27)) * 0x94d049bb133111ebL;
            random ^= random >>> 31;
            sum += random;
        }
        return sum;
    }
}
