package rpcbench.model.service;

import java.time.Duration;
import java.util.Set;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** What the real client of a user's service does where the user has said nothing. */
public final class RealClient {
    /** How long a Dubbo consumer waits if neither it nor the provider sets a time-out. */
    public static final Duration DUBBO_TIMEOUT = Duration.ofSeconds(1);

    private RealClient() {}

    /** Whether it sends all its calls on one connection. Our own providers get one for each caller. */
    public static boolean sharesConnections(Target target) {
        return TargetKey.SHARED_CONNECTIONS.suits(target.scheme()) && !target.isEcho();
    }

    /**
     * The cell with Dubbo's time-out, or without the keys that a registry decides.
     *
     * @param given the keys that the user set, which stay as they are
     */
    public static Settings withDefaults(Target target, Settings cell, Settings given) {
        if (target.scheme().isRegistry()) {
            return cell.only(key ->
                    given.has(key) || !Set.of(Keys.TIMEOUT, Keys.SERIALIZATION).contains(key));
        }
        return target.callsJava() && !given.has(Keys.TIMEOUT) ? cell.with(Keys.TIMEOUT, DUBBO_TIMEOUT) : cell;
    }
}
