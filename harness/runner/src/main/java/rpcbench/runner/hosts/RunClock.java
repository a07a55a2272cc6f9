package rpcbench.runner.hosts;

import java.time.Duration;
import rpcbench.core.Threads;

/** The time as the runner sees it, so that a test can replace it. */
public interface RunClock {
    RunClock SYSTEM = new RunClock() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public long epochMillis() {
            return System.currentTimeMillis();
        }

        @Override
        public void sleep(Duration time) {
            Threads.sleep(time);
        }
    };

    /** Monotonic, with no fixed origin. */
    long nanos();

    long epochMillis();

    void sleep(Duration time);

    default Duration since(long startNanos) {
        return Duration.ofNanos(nanos() - startNanos);
    }
}
