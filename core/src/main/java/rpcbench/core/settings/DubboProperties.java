package rpcbench.core.settings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.Words;

/**
 * A cell's settings under Dubbo's own property names. The provider, the consumer and the report's {@code
 * application.yml} all take them from here, so what a user pastes is what was measured.
 */
public final class DubboProperties {
    private DubboProperties() {}

    /** The properties under {@code dubbo.protocol}. Those that are left to the library are absent. */
    public static Map<String, String> protocol(Settings cell) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("name", Words.of(cell.get(Keys.SERVER).scheme()));
        if (cell.get(Keys.SERVER).has(ServerTrait.DUBBO_DISPATCHER)) {
            properties.put("dispatcher", cell.text(Keys.DUBBO_DISPATCHER));
        }
        if (cell.hasVirtualThreads()) {
            properties.put("threadpool", Words.of(DubboPool.VIRTUAL));
        } else if (cell.hasWorkers()) {
            properties.put("threadpool", cell.text(Keys.DUBBO_POOL));
            put(properties, "threads", cell, Keys.WORKERS, cell.get(Keys.WORKERS));
            // Dubbo's -1 is not unbounded: the eager pool reads it as 1, and the others reject when memory is short.
            put(properties, "queues", cell, Keys.QUEUE, cell.get(Keys.QUEUE).orElse(Integer.MAX_VALUE));
        }
        put(properties, "iothreads", cell, Keys.SELECTORS, cell.get(Keys.SELECTORS));
        properties.put("prefer-serialization", cell.text(Keys.SERIALIZATION));
        return properties;
    }

    /** The properties under {@code dubbo.consumer}. Those that are left to the library are absent. */
    public static Map<String, String> consumer(Settings cell) {
        Map<String, String> properties = new LinkedHashMap<>();
        put(properties, "timeout", cell, Keys.TIMEOUT, cell.get(Keys.TIMEOUT).toMillis());
        put(properties, "retries", cell, Keys.RETRIES, cell.get(Keys.RETRIES));
        if (cell.has(Keys.CONNECTIONS)) {
            properties.put("connections", cell.text(Keys.CONNECTIONS));
        }
        if (cell.get(Keys.DUBBO_BALANCE).isPresent()) {
            put(properties, "loadbalance", cell, Keys.DUBBO_BALANCE, cell.text(Keys.DUBBO_BALANCE));
        }
        return properties;
    }

    /** Why Dubbo's pool would not behave as the cell asks, if it would not. */
    public static Optional<String> whyNot(Settings cell) {
        if (cell.get(Keys.SERVER).isThrift() || !cell.hasWorkerLimit()) {
            return Optional.empty();
        }
        DubboPool pool = cell.get(Keys.DUBBO_POOL);
        if (pool.growsOnlyWhenQueueIsFull() && cell.get(Keys.QUEUE).isEmpty()) {
            return Optional.of("dubbo-pool " + Words.of(pool)
                    + " adds a thread only when its queue is full, so with an unbounded queue it has one; use queue 0");
        } else if (pool == DubboPool.FIXED && cell.get(Keys.WORKERS) == Keys.UNBOUNDED) {
            return Optional.of("dubbo-pool fixed needs a number of workers; for unbounded workers, use cached");
        }
        return Optional.empty();
    }

    private static void put(Map<String, String> properties, String name, Settings cell, Key<?> key, Object value) {
        if (!cell.isLeftToLibrary(key)) {
            properties.put(name, String.valueOf(value));
        }
    }
}
