package rpcbench.process.control;

import java.util.Objects;
import java.util.function.Supplier;

/**
 * What one JVM holds just after a full collection.
 *
 * @param residentBytes as its agent read it
 */
public record Census(long liveHeapBytes, long committedHeapBytes, int threads, long openFiles, long residentBytes) {
    /** Pauses this JVM for a full collection. */
    static Census take(Supplier<Sample> sampler) {
        System.gc();
        Sample.Jvm jvm = sampler.get().jvm();
        return new Census(
                Objects.requireNonNullElse(jvm.heapAfterGcBytes(), jvm.heapUsedBytes()),
                Runtime.getRuntime().totalMemory(),
                jvm.threads(),
                jvm.openFiles(),
                0);
    }

    public Census withResident(long bytes) {
        return new Census(liveHeapBytes, committedHeapBytes, threads, openFiles, bytes);
    }

    /** The memory outside the heap: stacks, buffers and code. It is right only if the whole heap is resident, as AlwaysPreTouch makes it. */
    public long nativeBytes() {
        return residentBytes - committedHeapBytes;
    }
}
