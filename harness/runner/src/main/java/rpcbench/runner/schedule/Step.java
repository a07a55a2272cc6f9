package rpcbench.runner.schedule;

import java.util.List;
import java.util.function.Consumer;

/** One thing to measure on running processes. */
public interface Step {
    /** The cells that take part. */
    List<Integer> cells();

    /** Measures, and saves the result. It throws {@code PeerException} if a process or host fails. */
    void run(StepContext launch);

    /** A step that is one piece of work, and no window. */
    record Of(List<Integer> cells, Consumer<StepContext> work) implements Step {
        @Override
        public void run(StepContext launch) {
            work.accept(launch);
        }
    }
}
