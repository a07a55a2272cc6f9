package rpcbench.agent.watch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;

/** Samples where another JVM computes, allocates and waits, all at once. */
final class StackProfiler {
    private static final String RECORDING = "stacks.jfr";
    private static final int WAIT_INTERVAL_MICROS = 20_000;
    private static final int ALLOCATION_INTERVAL_BYTES = 256 * 1024;

    /** One timer for the whole process. With a timer for each thread, a large pool's threads would seldom reach theirs. */
    private static final String CPU_AND_WAITS = "jfr,event=itimer,interval=2ms,wall=" + WAIT_INTERVAL_MICROS + "us";

    private static final Set<String> JAVA_FRAMES = Set.of("Interpreted", "JIT compiled", "C1 compiled", "Inlined");

    private final long pid;
    private final StackCounts counts;
    private final AttachedProfiler profiler;
    private final VirtualThreadWaits virtualThreads;
    private final Duration cpuAtStart;

    /** Call it while the service has no load. It stops by itself after the limit. */
    StackProfiler(long pid, Duration limit) throws IOException {
        this.pid = pid;
        AttachedJvm jvm = new AttachedJvm(pid);
        ThreadDumper dumper = new ThreadDumper(jvm);
        counts = new StackCounts(dumper.dump().threads());
        profiler = start(jvm, limit);
        dumper.profilerIsLoaded();
        cpuAtStart = cpuTime();
        virtualThreads = new VirtualThreadWaits(dumper, limit);
    }

    List<SampledStack> stop() throws IOException {
        Duration cpu = cpuTime().minus(cpuAtStart);
        virtualThreads.stop();
        profiler.stop("", file -> read(file, cpu));
        virtualThreads.addTo(counts);
        return counts.stacks();
    }

    /** Before Java 11, allocation can be sampled only where the JDK has debug symbols. */
    private static AttachedProfiler start(AttachedJvm jvm, Duration limit) throws IOException {
        try {
            return AttachedProfiler.start(jvm, CPU_AND_WAITS + ",alloc=" + ALLOCATION_INTERVAL_BYTES, RECORDING, limit);
        } catch (IOException e) {
            return AttachedProfiler.start(jvm, CPU_AND_WAITS, RECORDING, limit);
        }
    }

    private Duration cpuTime() {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElse(Duration.ZERO);
    }

    /** The kernel's tick limits how often the timer fires, so the process's CPU time is shared among the samples. */
    private StackCounts read(Path file, Duration cpu) throws IOException {
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        double microsForSample = cpu.toNanos()
                / 1e3
                / events.stream()
                        .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
                        .count();
        IdentityHashMap<RecordedStackTrace, List<String>> stacks = new IdentityHashMap<>();
        for (RecordedEvent event : events) {
            if (event.getStackTrace() != null) {
                add(event, stacks.computeIfAbsent(event.getStackTrace(), StackProfiler::javaFrames), microsForSample);
            }
        }
        return counts;
    }

    private void add(RecordedEvent event, List<String> frames, double cpuMicros) {
        switch (event.getEventType().getName()) {
            case "jdk.ExecutionSample" -> counts.add(Figure.CPU, frames, 1, cpuMicros);
            case "jdk.ObjectAllocationInNewTLAB" -> counts.add(Figure.ALLOCATION, frames, 1, allocatedBytes(event));
            case "jdk.ObjectAllocationOutsideTLAB" ->
                counts.add(Figure.ALLOCATION, frames, 1, event.getDouble("allocationSize"));
            case "profiler.WallClockSample" -> {
                long samples = event.getLong("samples");
                double micros = (double) samples * WAIT_INTERVAL_MICROS;
                if ("STATE_SLEEPING".equals(event.getString("state"))) {
                    counts.add(Figure.WAIT, frames, samples, micros);
                } else {
                    counts.addIfWaking(frames, samples, micros);
                }
            }
            default -> {}
        }
    }

    /** An object's size, divided by its chance to be sampled. Before Java 11, a sample stands for a whole buffer. */
    private static double allocatedBytes(RecordedEvent event) {
        double size = event.getDouble("allocationSize");
        long buffer = event.getLong("tlabSize");
        return buffer > Math.max(size, ALLOCATION_INTERVAL_BYTES)
                ? buffer
                : size / -Math.expm1(-size / ALLOCATION_INTERVAL_BYTES);
    }

    private static List<String> javaFrames(RecordedStackTrace stack) {
        return stack.getFrames().stream()
                .filter(frame -> JAVA_FRAMES.contains(frame.getType()))
                .map(frame -> frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .filter(frame -> !frame.startsWith("."))
                .toList();
    }
}
