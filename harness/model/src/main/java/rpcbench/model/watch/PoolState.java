package rpcbench.model.watch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Words;

/**
 * What the threads of one pool were doing in one thread dump. A pool is the threads whose names differ only in the last
 * number.
 *
 * @param cpuSeconds what they used since the dump before; absent before Java 11
 * @param busy those that were not waiting for work, in groups
 * @param kind absent if it is none of the pools that rpcbench knows
 */
public record PoolState(
        String name,
        int threads,
        @Nullable Double cpuSeconds,
        List<Group> busy,
        @Nullable KnownPool kind) {
    /** The name of the pool that stands for all virtual threads. It has no size that calls could fill. */
    public static final String VIRTUAL = "virtual";

    /** What a busy thread does. */
    public enum Activity {
        RUNNING,
        LOCK,
        NETWORK,
        /** Sleeps, or waits for a result, a permit or the disk. */
        WAITING;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /**
     * Threads that do the same. Those of one group with {@link Activity#LOCK} wait for the same lock.
     *
     * @param method where they are, as {@code Class.method}
     * @param caller the nearest method of the service's own code, if that is another one
     * @param pool the pool that they wait for a connection from
     * @param port of the server whose reply they wait for, where that is known
     * @param holdsConnection true if they are inside a transaction or a call to a database
     */
    public record Group(
            Activity activity,
            String method,
            @Nullable String caller,
            int threads,
            @Nullable KnownPool pool,
            @Nullable Integer port,
            @Nullable Boolean holdsConnection) {}

    public int busyThreads() {
        return busy.stream().mapToInt(Group::threads).sum();
    }
}
