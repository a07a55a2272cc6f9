package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import java.net.InetSocketAddress;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.ReportedFailures;

/** One slot for a request in flight. It is used again and again, so that a request allocates nothing. */
final class Call {
    /** Which of its event loop's clients it belongs to, where calls share connections. */
    final int client;

    final int slot;

    /** That of the current attempt. */
    @Nullable
    ReconnectingConnection connection;

    /** A time-out that its server or its method has, which may be shorter than that of the load. */
    long routeTimeoutNanos = Long.MAX_VALUE;

    long id = -1;
    int method;
    int request;

    /** Unique in the run, and the same in every attempt. */
    long number;

    /** What the reply is counted under, from when it is read until the attempt ends. */
    @Nullable
    String outcome;

    /** What the reply says of itself, for as long as {@link #outcome} is kept. */
    @Nullable
    ReportedFailures reported;

    /** How many requests have been given this slot, with the current one. */
    long uses;

    long dueNanos;

    /** When it was given this slot. The connection may still have been opening. */
    long takenNanos;

    /** When the current attempt began. */
    long attemptNanos;

    int retriesLeft;

    /** How the last attempt failed, while the next one waits to be made. */
    LoadCounters.@Nullable Failure lastFailure;

    /** Where the current attempt was sent; null if it has not been. */
    @Nullable
    InetSocketAddress address;

    long sentNanos;

    /** The socket that it was written on; null while it waits for one to open. */
    @Nullable
    Connection sentOn;

    /** Whether a server has already declined this request once without running it. */
    boolean declinedOnce;

    @Nullable
    Call older;

    @Nullable
    Call newer;

    Call(int client, int slot) {
        this.client = client;
        this.slot = slot;
    }

    static Call[] slots(int client, int count) {
        return IntStream.range(0, count)
                .mapToObj(slot -> new Call(client, slot))
                .toArray(Call[]::new);
    }

    /** For a call that has been given one. */
    ReconnectingConnection connection() {
        return requireNonNull(connection);
    }
}
