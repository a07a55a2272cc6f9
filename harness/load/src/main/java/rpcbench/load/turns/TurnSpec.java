package rpcbench.load.turns;

import java.time.Duration;
import java.util.Map;
import rpcbench.model.LoadSpec;

/**
 * What one driver is to do when several rivals take short turns. All drivers of a trial get the same number of rivals,
 * turn, passes and seed.
 *
 * @param share which of the drivers this is
 * @param drivers how many drivers take part; several follow a fixed timetable, which needs a turn of ten latencies
 * @param rivals how many rivals there are; they are numbered from 0
 * @param loads the closed loop of each rival that this driver calls; its lead-in, window and requests are not used
 * @param length how long each turn is counted for
 * @param passes how many turns each rival gets
 */
public record TurnSpec(
        int share, int drivers, int rivals, Map<Integer, LoadSpec> loads, Duration length, int passes, long seed) {
    public TurnSpec {
        if (length.isNegative() || length.isZero() || passes < 1) {
            throw new IllegalArgumentException("short turns need a length above zero and at least one pass");
        }
        loads.forEach((rival, load) -> {
            if (rival < 0 || rival >= rivals || load.settings().isOpenLoop()) {
                throw new IllegalArgumentException(
                        "rival " + rival + " must be a closed loop, numbered from 0 to " + (rivals - 1));
            }
        });
    }

    /** The least time for which load runs at the start of a turn before it is counted. */
    public Duration leadIn() {
        return length.dividedBy(4);
    }

    /** On a timetable: how much later than planned the counting may start or stop, at random. */
    public Duration jitter() {
        return length.dividedBy(8);
    }

    /** On a timetable: from the start of one turn to the start of the next, with time for the last replies. */
    public Duration period() {
        return leadIn().plus(length).plus(jitter()).plus(length.dividedBy(4));
    }

    /** About how long all the passes take, if a call is much shorter than a turn. */
    public Duration expectedLength() {
        return (drivers > 1 ? period() : leadIn().plus(length).plus(jitter())).multipliedBy((long) rivals * passes);
    }
}
