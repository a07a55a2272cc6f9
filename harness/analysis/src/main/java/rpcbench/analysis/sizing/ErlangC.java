package rpcbench.analysis.sizing;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;

/**
 * How many threads or connections some calls need, by the M/M/c queue: calls arrive at random, and wait in one line. Its
 * service times vary widely, so it errs on the safe side for calls that all take about as long.
 *
 * @param busy how many calls are in service on average
 * @param waiting the share of calls that wait at all, with the recommended number
 * @param late the share that wait so long that they time out; absent without a time-out
 */
public record ErlangC(
        double busy,
        long minimum,
        long recommended,
        double waiting,
        @Nullable Double late) {
    public static final double MAX_WAITING = 0.1;
    public static final double MAX_LATE = 0.001;

    private static final double MAX_BUSY = 10_000_000;

    /** The fewest that keep within both limits, and are each busy for at most {@code utilisation} of the time. */
    public static ErlangC of(double rate, Duration service, @Nullable Duration timeout, double utilisation) {
        double seconds = Units.seconds(service);
        double busy = rate * seconds;
        if (timeout != null && timeout.compareTo(service) <= 0) {
            throw new BadInputException(
                    "a call that takes " + Units.formatTime(service) + " never ends within a time-out of "
                            + Units.formatTime(timeout) + ", however many threads there are");
        } else if (busy / utilisation > MAX_BUSY) {
            throw new BadInputException("that is past the limit of " + Units.figure(MAX_BUSY) + " threads");
        }
        // Erlang's loss formula, built up one server at a time, which keeps it within a double's range.
        double lost = 1;
        for (long count = 1; ; count++) {
            lost = busy * lost / (count + busy * lost);
            double waiting = count * lost / (count - busy * (1 - lost));
            Double late = timeout == null
                    ? null
                    : waiting * Math.exp(-(count - busy) * Units.seconds(timeout.minus(service)) / seconds);
            if (count > busy
                    && busy <= utilisation * count
                    && waiting <= MAX_WAITING
                    && (late == null || late <= MAX_LATE)) {
                return new ErlangC(busy, (long) Math.floor(busy + 1e-9) + 1, count, waiting, late);
            }
        }
    }
}
