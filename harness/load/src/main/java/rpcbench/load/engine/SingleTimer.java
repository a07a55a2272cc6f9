package rpcbench.load.engine;

/** A task that is scheduled at most once at a time. Used on one event loop only. */
final class SingleTimer {
    private final Clock clock;
    private final Runnable onTime;
    private boolean isSet;

    SingleTimer(Clock clock, Runnable task) {
        this.clock = clock;
        onTime = () -> {
            isSet = false;
            task.run();
        };
    }

    /** Does nothing while an earlier call still waits. */
    void runAt(long nanos) {
        if (!isSet) {
            isSet = true;
            clock.runAt(nanos, onTime);
        }
    }
}
