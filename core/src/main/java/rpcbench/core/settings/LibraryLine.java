package rpcbench.core.settings;

import java.util.Map;
import java.util.Optional;

/** The line of Java, or the Dubbo property, with which a user changes one default of a library. */
public final class LibraryLine {
    private static final Map<Key<?>, String> LIBTHRIFT = Map.of(
            Keys.WORKERS, "args.executorService(Executors.newFixedThreadPool(%s))",
            Keys.SELECTORS, "args.selectorThreads(%s)",
            Keys.BACKLOG, "socketArgs.backlog(%s)",
            Keys.POOL_SIZE, "config.setMaxTotal(%1$s); config.setMaxIdle(%1$s)",
            Keys.MIN_IDLE, "config.setMinIdle(%s)");
    private static final Map<Key<?>, String> DUBBO = Map.of(
            Keys.WORKERS, "dubbo.protocol.threads=%s",
            Keys.QUEUE, "dubbo.protocol.queues=%s",
            Keys.SELECTORS, "dubbo.protocol.iothreads=%s",
            Keys.TIMEOUT, "dubbo.consumer.timeout=%s",
            Keys.RETRIES, "dubbo.consumer.retries=%s",
            Keys.DUBBO_BALANCE, "dubbo.consumer.loadbalance=%s");

    private LibraryLine() {}

    /** The line that gives the key the value that it has in the cell. Empty if no single line does. */
    public static Optional<String> of(Key<?> key, Settings cell) {
        boolean thrift = cell.get(Keys.SERVER).isThrift();
        String text = cell.text(key);
        if (text.equals("none") || (thrift && text.equals("unbounded"))) {
            return Optional.empty();
        }
        Object value = key.equals(Keys.TIMEOUT)
                ? String.valueOf(cell.get(Keys.TIMEOUT).toMillis())
                : text.equals("unbounded") ? String.valueOf(Integer.MAX_VALUE) : text;
        return Optional.ofNullable((thrift ? LIBTHRIFT : DUBBO).get(key)).map(line -> line.formatted(value));
    }
}
