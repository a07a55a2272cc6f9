package rpcbench.provider;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Threads;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.ServerKind;
import rpcbench.wire.settings.ServerTrait;
import rpcbench.wire.settings.Settings;

/** The pool that runs handlers. Every model gets this same one, in place of defaults that differ from each other. */
final class Workers extends ThreadPoolExecutor {
    private final LongAdder rejected = new LongAdder();

    Workers(Settings settings) {
        super(
                settings.get(Keys.WORKERS),
                settings.get(Keys.WORKERS),
                0,
                TimeUnit.SECONDS,
                queue(settings.get(Keys.QUEUE)),
                settings.get(Keys.SERVER).has(ServerTrait.VIRTUAL_THREADS)
                        ? virtualThreads(settings.get(Keys.SERVER))
                        : Threads.daemons("worker"));
    }

    @Override
    public void execute(Runnable task) {
        try {
            super.execute(task);
        } catch (RejectedExecutionException e) {
            rejected.increment();
            throw e;
        }
    }

    long rejected() {
        return rejected.sum();
    }

    Map<String, String> inForce() {
        long capacity = (long) getQueue().remainingCapacity() + getQueue().size();
        return Map.of(
                Keys.WORKERS.name(),
                String.valueOf(getCorePoolSize()),
                Keys.QUEUE.name(),
                capacity >= Integer.MAX_VALUE ? "unbounded" : String.valueOf(capacity));
    }

    private static BlockingQueue<Runnable> queue(Optional<Integer> length) {
        return length.equals(Optional.of(0))
                ? new SynchronousQueue<>()
                : new LinkedBlockingQueue<>(length.orElse(Integer.MAX_VALUE));
    }

    /** By reflection, since the source is compiled for Java 17. */
    private static ThreadFactory virtualThreads(ServerKind server) {
        int needed = server.minimumJava();
        if (Runtime.version().feature() < needed) {
            throw new BadInputException("%s needs Java %d or later, and this is Java %d; set JAVA_HOME to a newer JDK"
                    .formatted(Words.of(server), needed, Runtime.version().feature()));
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
