package rpcbench.provider;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Makes the executor that {@code threads}, {@code workers} and {@code queue} describe. */
final class WorkerExecutors {
    private WorkerExecutors() {}

    /** It starts no thread until it gets a task. Virtual threads are reached by reflection, since the source is for Java 17. */
    static ExecutorService of(Settings settings) {
        int workers = settings.get(Keys.WORKERS);
        try {
            if (settings.hasVirtualThreads() && workers == Keys.UNBOUNDED) {
                return (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
            }
            ThreadFactory threads = settings.hasVirtualThreads()
                    ? (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                            .getMethod("factory")
                            .invoke(Thread.class.getMethod("ofVirtual").invoke(null))
                    : Threads.daemons("worker");
            return workers == Keys.UNBOUNDED
                    ? new ThreadPoolExecutor(0, workers, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), threads)
                    : new ThreadPoolExecutor(
                            workers, workers, 0, TimeUnit.SECONDS, queue(settings.get(Keys.QUEUE)), threads);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Java has no virtual threads", e);
        }
    }

    private static BlockingQueue<Runnable> queue(Optional<Integer> length) {
        return length.equals(Optional.of(0))
                ? new SynchronousQueue<>()
                : new LinkedBlockingQueue<>(length.orElse(Integer.MAX_VALUE));
    }
}
