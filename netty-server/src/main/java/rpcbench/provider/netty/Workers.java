package rpcbench.provider.netty;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The threads that run a server's handlers, with the limits on how many calls may wait and for how long. Thread-safe. */
final class Workers {
    private final Executor executor;

    /** The most calls that may run or wait. It is counted here, since an executor's own count lags behind the replies. */
    private final long capacity;

    /** Limits the running calls where the executor starts a thread for each. */
    private final @Nullable Semaphore permits;

    private final @Nullable Duration maxWait;
    private final Runnable stop;
    private final AtomicInteger admitted = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private final LongAdder refused = new LongAdder();
    private final LongAdder expired = new LongAdder();

    private Workers(
            Executor executor, long capacity, @Nullable Semaphore permits, @Nullable Duration maxWait, Runnable stop) {
        this.executor = executor;
        this.capacity = capacity;
        this.permits = permits;
        this.maxWait = maxWait;
        this.stop = stop;
    }

    /** The executor sets its own limits, and is its owner's to stop. */
    static Workers of(Executor executor, @Nullable Duration maxWait) {
        return new Workers(executor, Long.MAX_VALUE, null, maxWait, () -> {});
    }

    static Workers platform(int workers, int queue, @Nullable Duration maxWait) {
        AtomicInteger made = new AtomicInteger();
        ThreadFactory threads = task -> {
            Thread thread = new Thread(task, "thrift-worker-" + made.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
        ExecutorService pool = workers == Integer.MAX_VALUE
                ? Executors.newCachedThreadPool(threads)
                : Executors.newFixedThreadPool(workers, threads);
        return new Workers(pool, (long) workers + queue, null, maxWait, pool::shutdownNow);
    }

    /** By reflection, since the source is compiled for Java 17. */
    static Workers virtual(int workers, int queue, @Nullable Duration maxWait) {
        try {
            ExecutorService perCall = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            return new Workers(
                    perCall, (long) workers + queue, new Semaphore(workers, true), maxWait, perCall::shutdownNow);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "virtual threads need Java 21 or later, and this is Java "
                            + Runtime.version().feature(),
                    e);
        }
    }

    /** The moment at which a call joins the queue. Without a limit on the wait, the clock is not read. */
    long now() {
        return maxWait == null ? 0 : System.nanoTime();
    }

    /** False if there is no room. A call that is taken must call {@link #begin} and then {@link #end}. */
    boolean offer(Runnable call) {
        if (admitted.incrementAndGet() > capacity) {
            return refuse();
        }
        try {
            executor.execute(call);
            return true;
        } catch (RejectedExecutionException full) {
            return refuse();
        }
    }

    /**
     * False if the call has waited too long to be run. Thrift carries no deadline, so the wait is the only sign that the caller has
     * probably given up.
     */
    boolean begin(long queuedNanos) {
        if (permits != null) {
            permits.acquireUninterruptibly();
        }
        running.incrementAndGet();
        if (maxWait == null || System.nanoTime() - queuedNanos <= maxWait.toNanos()) {
            return true;
        }
        expired.increment();
        return false;
    }

    void end() {
        running.decrementAndGet();
        admitted.decrementAndGet();
        if (permits != null) {
            permits.release();
        }
    }

    boolean isIdle() {
        return admitted.get() == 0;
    }

    int running() {
        return running.get();
    }

    int queued() {
        return Math.max(0, admitted.get() - running.get());
    }

    long refused() {
        return refused.sum();
    }

    long expired() {
        return expired.sum();
    }

    /** Interrupts the threads that the server made itself. */
    void stop() {
        stop.run();
    }

    private boolean refuse() {
        admitted.decrementAndGet();
        refused.increment();
        return false;
    }
}
