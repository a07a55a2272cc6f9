package rpcbench.provider;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.thrift.TProcessor;
import rpcbench.core.RandomSum;
import rpcbench.core.Threads;
import rpcbench.core.settings.Workload;
import rpcbench.idl.EchoService;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;

/** The one handler behind every server model. Thread-safe, and without a slow tail or a leak, free of contention. */
public final class EchoHandler implements Bench.Iface, EchoService, Handler {
    private final int leakBytes;
    private final double drawNanos;

    /** Every sum is added here, so that the JIT compiler cannot remove the loop. */
    private final LongAdder sums = new LongAdder();

    private final WorkMeter meter = new WorkMeter();
    private final AtomicLong callNumber = new AtomicLong();
    private final Queue<byte[]> leaked = new ConcurrentLinkedQueue<>();
    private volatile Work work;
    private volatile boolean sleeping = true;

    /** A workload, with its CPU time turned into draws. */
    private record Work(Workload workload, int draws, boolean mayBlock) {}

    /**
     * Makes a handler that sleeps until told not to.
     *
     * @param leakBytes how much memory each call keeps for ever
     * @param drawNanos the CPU time of one draw on this host, or 0 to measure it if a workload needs it
     */
    public EchoHandler(Workload workload, int leakBytes, double drawNanos) {
        this.leakBytes = leakBytes;
        this.drawNanos = drawNanos;
        work = work(workload);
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
    public void setWorkload(Workload workload) {
        work = work(workload);
    }

    @Override
    public Duration longestSleep() {
        return work.workload().longestSleep();
    }

    @Override
    public WorkMeter meter() {
        return meter;
    }

    private void serve() {
        if (leakBytes > 0) {
            leaked.add(new byte[leakBytes]);
        }
        Work now = work;
        if (now.draws() == 0 && !now.mayBlock()) {
            meter.finishIdle();
            return;
        }
        long start = meter.begin();
        if (now.draws() > 0) {
            long cpuStart = meter.beginCpu();
            sums.add(RandomSum.of(now.draws(), start));
            meter.endCpu(cpuStart);
        }
        if (now.mayBlock() && sleeping) {
            Workload workload = now.workload();
            Threads.sleep(isSlow(workload) ? workload.slowSleep() : workload.sleep());
        }
        meter.finish(start);
    }

    /** Slow calls are evenly spaced, so that every cell gets the same share of them in a short trial. */
    private boolean isSlow(Workload workload) {
        return workload.hasTail()
                && callNumber.incrementAndGet() * workload.slowShare() % 1 < workload.slowShare() - 1e-9;
    }

    private Work work(Workload workload) {
        int draws = workload.cpu().isZero()
                ? workload.draws()
                : (int) Math.ceil(workload.cpu().toNanos() / (drawNanos > 0 ? drawNanos : RandomSum.drawNanos()));
        return new Work(workload, draws, workload.mayBlock());
    }
}
