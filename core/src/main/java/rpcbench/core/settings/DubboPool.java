package rpcbench.core.settings;

/** Dubbo's thread pools, and when each starts a thread. */
public enum DubboPool {
    /** Starts a thread for each task until it has them all, and keeps them. */
    FIXED(""),
    /** Starts a thread when the queue is full, and ends one that has been idle for a minute. */
    CACHED("workers=unbounded"),
    /** Starts a thread when the queue is full, and keeps it. */
    LIMITED(""),
    /** Starts a thread when none is idle, and queues only when it has them all. */
    EAGER("workers=unbounded queue=1"),
    /** Starts a virtual thread for each task, with no limit and no queue. A cell stores it as {@code threads: virtual}. */
    VIRTUAL("");

    private final String libraryDefaults;

    DubboPool(String libraryDefaults) {
        this.libraryDefaults = libraryDefaults;
    }

    /** With an unbounded queue, such a pool would never run more than one thread. */
    public boolean growsOnlyWhenQueueIsFull() {
        return this == CACHED || this == LIMITED;
    }

    /** Where this pool's defaults differ from those of the server. */
    String libraryDefaults() {
        return libraryDefaults;
    }
}
