package rpcbench.runner.warmup;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import rpcbench.analysis.CellDoubts;
import rpcbench.model.LaunchRecord;

/** Decides from a cell's windows of warm-up whether its JVMs are warm, and how hard to drive them next. */
final class WarmupState {
    /** Compile time over wall time. On a busy machine compilers wait for a core, so their CPU share is lower still. */
    private static final double QUIET = 0.1;

    static final double MOSTLY_COMPILED = CellDoubts.NEARLY_WARM;

    /** Above this the compiler has a backlog, and load would only take its core. */
    private static final double BACKLOG = 0.7;

    private static final double STILL_RISING = 1.05;

    /** A page fault takes a few microseconds, so fewer than this take under 1% of a core. */
    private static final double FEW_NEW_PAGES_PER_SECOND = 2500;

    private final int concurrency;
    private final List<LaunchRecord.Window> windows = new ArrayList<>();

    WarmupState(int concurrency) {
        this.concurrency = concurrency;
    }

    void add(LaunchRecord.Window window) {
        windows.add(window);
    }

    boolean compilerHasBacklog() {
        return !windows.isEmpty() && last(0).jitShare() > BACKLOG;
    }

    /** The bulk of the compiling is done. The rest can go on while other cells warm. */
    boolean isMostlyCompiled() {
        return !windows.isEmpty() && last(0).concurrency() == concurrency && last(0).jitShare() < MOSTLY_COMPILED;
    }

    /** The same, on average over the last three windows. */
    boolean staysMostlyCompiled() {
        return windows.size() >= 3
                && IntStream.range(0, 3).allMatch(back -> last(back).concurrency() == concurrency)
                && IntStream.range(0, 3)
                                .mapToDouble(back -> last(back).jitShare())
                                .average()
                                .orElseThrow()
                        < MOSTLY_COMPILED;
    }

    /** The best rate that the cell has reached. */
    double bestThroughput() {
        return windows.stream()
                .mapToDouble(LaunchRecord.Window::throughput)
                .max()
                .orElse(0);
    }

    /** For a cell that is far behind its rivals: the last few percent that its compilers may still add will not change the choice. */
    boolean isNearlyWarm() {
        return isMostlyCompiled() && touchesLittleNewMemory() && last(0).throughput() > 0;
    }

    /** The last two windows were at full load with quiet compilers, and the last touched little new memory and set no new record. */
    boolean isWarm() {
        if (windows.size() < 2 || last(0).concurrency() != concurrency || last(1).concurrency() != concurrency) {
            return false;
        }
        double best = windows.subList(0, windows.size() - 1).stream()
                .mapToDouble(LaunchRecord.Window::throughput)
                .max()
                .orElseThrow();
        return (last(0).jitShare() + last(1).jitShare()) / 2 < QUIET
                && touchesLittleNewMemory()
                && last(0).throughput() > 0
                && last(0).throughput() <= STILL_RISING * best;
    }

    /** Load that only fails warms nothing. */
    boolean onlyFails() {
        return windows.size() >= 2 && last(0).throughput() == 0 && last(1).throughput() == 0;
    }

    private boolean touchesLittleNewMemory() {
        return Objects.requireNonNullElse(last(0).newPagesPerSecond(), 0.0) < FEW_NEW_PAGES_PER_SECOND;
    }

    private LaunchRecord.Window last(int back) {
        return windows.get(windows.size() - 1 - back);
    }
}
