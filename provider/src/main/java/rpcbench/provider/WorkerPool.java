package rpcbench.provider;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.core.BadInputException;
import rpcbench.core.Threads;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;

/** Reads the counters of the executor that runs a server's handlers, whether rpcbench or a library made it. */
final class WorkerPool {
    private final ThreadPoolExecutor executor;
    private final boolean growsBeforeQueueing;
    private final LongAdder rejected = new LongAdder();

    WorkerPool(ExecutorService executor) {
        this(executor, false);
    }

    /** @param growsBeforeQueueing whether the executor starts all its threads before it queues a task */
    WorkerPool(ExecutorService executor, boolean growsBeforeQueueing) {
        this.executor = (ThreadPoolExecutor) executor;
        this.growsBeforeQueueing = growsBeforeQueueing;
        RejectedExecutionHandler policy = this.executor.getRejectedExecutionHandler();
        this.executor.setRejectedExecutionHandler((task, pool) -> {
            // Such an executor also comes here when it loses a race for its last thread, and then queues the task.
            if (!growsBeforeQueueing || pool.getQueue().remainingCapacity() == 0) {
                rejected.increment();
            }
            policy.rejectedExecution(task, pool);
        });
    }

    /** The executor that {@code workers} and {@code queue} describe. It starts no thread until it gets a task. */
    static ExecutorService newExecutor(Settings settings) {
        ServerKind server = settings.get(Keys.SERVER);
        ThreadFactory threads =
                server.has(ServerTrait.VIRTUAL_THREADS) ? virtualThreads(server) : Threads.daemons("worker");
        int workers = settings.get(Keys.WORKERS);
        return workers == Keys.UNBOUNDED
                ? new ThreadPoolExecutor(0, workers, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), threads)
                : new ThreadPoolExecutor(
                        workers, workers, 0, TimeUnit.SECONDS, queue(settings.get(Keys.QUEUE)), threads);
    }

    /** For a server that has no workers: all its counters stay at zero. */
    static WorkerPool unused() {
        return new WorkerPool(newExecutor(Settings.DEFAULTS));
    }

    ExecutorService executor() {
        return executor;
    }

    int busy() {
        return executor.getActiveCount();
    }

    int queued() {
        return executor.getQueue().size();
    }

    long rejected() {
        return rejected.sum();
    }

    /** An ordinary executor grows past its core size only when its queue is full, which an unbounded one never is. */
    Map<String, String> inForce() {
        long capacity = (long) executor.getQueue().remainingCapacity() + queued();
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

    private static BlockingQueue<Runnable> queue(Optional<Integer> length) {
        return length.equals(Optional.of(0))
                ? new SynchronousQueue<>()
                : new LinkedBlockingQueue<>(length.orElse(Integer.MAX_VALUE));
    }

    /** By reflection, since the source is compiled for Java 17. */
    private static ThreadFactory virtualThreads(ServerKind server) {
        if (Runtime.version().feature() < server.minimumJava()) {
            throw new BadInputException("%s needs Java %d or later, and this is Java %d; set JAVA_HOME to a newer JDK"
                    .formatted(
                            Words.of(server),
                            server.minimumJava(),
                            Runtime.version().feature()));
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Java has no virtual threads", e);
        }
    }
}
