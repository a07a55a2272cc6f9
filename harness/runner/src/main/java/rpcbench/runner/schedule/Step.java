package rpcbench.runner.schedule;

import java.util.List;

/** One thing to measure on running processes. */
public interface Step {
    /** The cells that take part. */
    List<Integer> cells();

    /** Measures, and saves the result. It throws {@code PeerException} if a process or host fails. */
    void run(StepContext launch);
}
