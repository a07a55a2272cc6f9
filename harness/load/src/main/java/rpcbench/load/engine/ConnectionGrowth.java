package rpcbench.load.engine;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when an open loop adds a connection. It does so on a timer, so that the replies that have arrived are read first. */
final class ConnectionGrowth {
    /** More at once could overflow the server's accept queue. */
    private static final int MAX_ADDED_AT_ONCE = 8;

    private static final long INTERVAL_NANOS = Duration.ofMillis(1).toNanos();

    /** A load that is behind, as after a pause of its own, adds none while those that it has carry this many times its rate. */
    private static final int CATCH_UP_SPEED = 2;

    private final WorkerConnections connections;
    private final SingleTimer timer;
    private int mayAdd;

    ConnectionGrowth(Clock clock, WorkerConnections connections, Runnable sendDue) {
        this.connections = connections;
        timer = new SingleTimer(clock, () -> {
            mayAdd = MAX_ADDED_AT_ONCE;
            sendDue.run();
            mayAdd = 0;
        });
    }

    /** New calls for a request that is due and has none; empty if it must wait. */
    List<Call> callsFor(long dueNanos, @Nullable Call oldestInFlight, long now) {
        if (!connections.canGrow()) {
            return List.of();
        }
        boolean catchesUp = oldestInFlight == null
                || dueNanos - oldestInFlight.dueNanos > CATCH_UP_SPEED * (now - oldestInFlight.takenNanos);
        if (mayAdd == 0 || catchesUp) {
            timer.runAt(now + INTERVAL_NANOS);
            return List.of();
        }
        mayAdd--;
        return connections.grow();
    }
}
