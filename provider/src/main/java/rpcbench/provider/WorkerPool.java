package rpcbench.provider;

import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPoolExecutor;
import rpcbench.core.settings.Keys;

/**
 * The counters of the threads that run a server's handlers, whether rpcbench or a library made them.
 *
 * @param inForce its settings, as read back from it
 * @param stop interrupts the threads
 */
record WorkerPool(
        IntSupplier busy, IntSupplier queued, LongSupplier rejected, Map<String, String> inForce, Runnable stop) {
    /** For a server that has no workers. */
    static final WorkerPool NONE = new WorkerPool(() -> 0, () -> 0, () -> 0, Map.of(), () -> {});

    /** An executor that starts a thread for each task keeps no counts, so the handler's own stand in. */
    static WorkerPool of(ExecutorService executor, Handler handler) {
        return executor instanceof ThreadPoolExecutor pool
                ? of(pool)
                : new WorkerPool(
                        handler.meter()::running,
                        () -> 0,
                        () -> 0,
                        Map.of(Keys.WORKERS.name(), "unbounded"),
                        executor::shutdownNow);
    }

    private static WorkerPool of(ThreadPoolExecutor executor) {
        boolean growsBeforeQueueing = executor instanceof EagerThreadPoolExecutor;
        LongAdder rejected = new LongAdder();
        RejectedExecutionHandler policy = executor.getRejectedExecutionHandler();
        executor.setRejectedExecutionHandler((task, pool) -> {
            // Such an executor also comes here when it loses a race for its last thread, and then queues the task.
            if (!growsBeforeQueueing || pool.getQueue().remainingCapacity() == 0) {
                rejected.increment();
            }
            policy.rejectedExecution(task, pool);
        });
        return new WorkerPool(
                executor::getActiveCount,
                executor.getQueue()::size,
                rejected::sum,
                inForce(executor, growsBeforeQueueing),
                executor::shutdownNow);
    }

    /** An ordinary executor grows past its core size only when its queue is full, which an unbounded one never is. */
    private static Map<String, String> inForce(ThreadPoolExecutor executor, boolean growsBeforeQueueing) {
        long capacity = (long) executor.getQueue().remainingCapacity()
                + executor.getQueue().size();
        boolean unbounded = capacity >= Integer.MAX_VALUE;
        int workers = unbounded && !growsBeforeQueueing
                ? Math.max(1, executor.getCorePoolSize())
                : executor.getMaximumPoolSize();
        return Map.of(
                Keys.WORKERS.name(),
                Keys.WORKERS.syntax().format(workers),
                Keys.QUEUE.name(),
                unbounded ? "unbounded" : String.valueOf(capacity));
    }
}
