package rpcbench.load.engine;

import org.jspecify.annotations.Nullable;

/** One slot for a request in flight on a connection. It is used again and again, so that a request allocates nothing. */
final class Call {
    final ReconnectingConnection line;
    final int slot;
    long id = -1;
    int method;
    int request;
    long dueNanos;

    /** When it got its connection, open or not. */
    long takenNanos;

    long sentNanos;

    /** Absent while it waits for one to open. */
    @Nullable
    Connection sentOn;

    /** Whether a server has already ended a connection without taking it. */
    boolean turnedAway;

    @Nullable
    Call older;

    @Nullable
    Call newer;

    Call(ReconnectingConnection line, int slot) {
        this.line = line;
        this.slot = slot;
    }
}
