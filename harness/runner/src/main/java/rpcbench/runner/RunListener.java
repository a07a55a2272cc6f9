package rpcbench.runner;

import rpcbench.model.Tick;

/** Told what a run is doing, in sentences for its user. Any thread may call it. */
public interface RunListener {
    void progress(String line);

    void warning(String message);

    /** The first request of a load that is shown as it runs is about to be sent. */
    default void loadStarts() {}

    /** One second of that load has passed, for one driver. */
    default void tick(Tick second) {}

    /** A decoded reply that the user has asked to see. */
    default void reply(String text) {}
}
