package rpcbench.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Programs that do the same work, and take short turns at it so that all see the same changes in the machine's speed. */
interface Rivals {
    Duration MEASURING = Duration.ofSeconds(6);
    Duration WARM_UP_LIMIT = Duration.ofSeconds(150);
    /** The JVMs are warm once their compilers use less than this share of the time. */
    double WARM = 0.03;

    /** Gives every rival a few turns, and returns what each did, by its name. */
    Map<String, CpuUse> block();

    /** The CPU time that the compilers of all the JVMs involved have used so far. */
    long compilerNanos();

    /** Gives every rival some load that is not measured. */
    default void warmUp() {
        var unused = block();
    }

    /** Takes turns until the JVMs are warm, and then measures. */
    default Samples measure() {
        int quietBlocks = 0;
        long deadline = System.nanoTime() + WARM_UP_LIMIT.toNanos();
        while (quietBlocks < 2 && System.nanoTime() - deadline < 0) {
            long compiled = compilerNanos();
            long start = System.nanoTime();
            warmUp();
            quietBlocks = compilerNanos() - compiled < WARM * (System.nanoTime() - start) ? quietBlocks + 1 : 0;
        }
        List<Map<String, CpuUse>> blocks = new ArrayList<>();
        for (long end = System.nanoTime() + MEASURING.toNanos(); System.nanoTime() - end < 0; ) {
            blocks.add(block());
        }
        return new Samples(blocks, quietBlocks == 2);
    }
}
