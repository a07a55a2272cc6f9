package rpcbench.wire.control;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.FailureKind;

/** One JVM at one moment. Every counter runs from the start of the process. */
public record Sample(long atNanos, Jvm jvm, Calls calls) {
    /**
     * What the JVM has used.
     *
     * @param gcMillis time in pauses; concurrent phases are not counted
     * @param threadCpuNanos by name, for the threads that read and write sockets
     * @param cores how many the process may run on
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
            @Nullable Long heapAfterGcBytes) {
        /** Before the first collection. */
        public Jvm(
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
                Map<String, Long> threadCpuNanos) {
            this(
                    cpuNanos,
                    jitMillis,
                    gcMillis,
                    gcCount,
                    allocatedBytes,
                    heapUsedBytes,
                    heapMaxBytes,
                    threads,
                    openFiles,
                    maxOpenFiles,
                    cores,
                    threadCpuNanos,
                    null);
        }
    }

    /**
     * What its calls have come to.
     *
     * @param count calls that have ended
     * @param nanos their time: in a provider's handler, or in a consumer's client with its waits
     * @param busy workers that are taken now
     * @param queued tasks that wait for a worker now
     * @param rejected tasks that found the queue full
     * @param examples the latest message for each kind of failure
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
            Map<FailureKind, String> examples) {
        public static final Calls NONE = new Calls(0, 0, 0, 0, 0, 0, 0, Map.of(), Map.of());
    }
}
