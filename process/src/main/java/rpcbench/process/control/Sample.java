package rpcbench.process.control;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;

/** One JVM at one moment. Every counter runs from the start of the process. */
public record Sample(long atNanos, Jvm jvm, Calls calls) {
    /**
     * What the JVM has used.
     *
     * @param gcMillis time in pauses; concurrent phases are not counted
     * @param threadCpuNanos by name, for the threads that read and write sockets
     * @param cores how many the process may run on
     * @param pageFaults minor and major; absent where the system does not count them
     */
    public record Jvm(
            long cpuNanos,
            long jitMillis,
            long gcMillis,
            long gcCount,
            long allocatedBytes,
            long heapUsedBytes,
            long heapMaxBytes,
            int threads,
            long openFiles,
            long maxOpenFiles,
            int cores,
            Map<String, Long> threadCpuNanos,
            @Nullable Long heapAfterGcBytes,
            @Nullable Long pageFaults) {}

    /** Some of a provider's calls, picked at random, and the CPU time that its handler spent on them. */
    public record Work(long calls, long cpuNanos) {
        public static final Work NONE = new Work(0, 0);
    }

    /**
     * The totals of its calls.
     *
     * @param count calls that have ended
     * @param nanos their time: in a provider's handler, or in a consumer's client with its waits
     * @param busy workers that are taken now
     * @param queued tasks that wait for a worker now
     * @param rejected tasks that found the queue full
     * @param examples the latest message for each kind of failure
     * @param retries a consumer's attempts after the first of each call; absent until there is one
     */
    public record Calls(
            long count,
            long nanos,
            long poolWaitNanos,
            long connectNanos,
            int busy,
            int queued,
            long rejected,
            Map<FailureKind, Long> failures,
            Map<FailureKind, String> examples,
            Work work,
            @Nullable Long retries) {
        /** A sample stored without its work has none. */
        public Calls {
            work = Objects.requireNonNullElse(work, Work.NONE);
        }

        public static final Calls NONE = new Calls(0, 0, 0, 0, 0, 0, 0, Map.of(), Map.of(), Work.NONE, null);
    }
}
