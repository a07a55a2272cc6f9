package rpcbench.model.rehearse;

import java.time.Duration;
import rpcbench.model.Extras;

/**
 * A trial in which an instance got SIGTERM.
 *
 * @param signalSecond from the start of the window
 * @param seconds from the signal until the instance had ended
 * @param killed whether it was still running at the limit
 */
public record StopEvent(double signalSecond, double seconds, boolean killed) {
    public static final Extras.Field<StopEvent> FIELD = new Extras.Field<>("stop", StopEvent.class);

    /** What Kubernetes allows by default. */
    public static final Duration LIMIT = Duration.ofSeconds(30);
}
