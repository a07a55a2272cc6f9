package rpcbench.core.settings;

import java.time.Duration;
import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/**
 * The work that a provider does for each call.
 *
 * @param draws how many random numbers to add up
 * @param sleep how long to block
 * @param slowShare the share of calls that block for {@code slowSleep} instead
 */
public record Workload(int draws, Duration sleep, double slowShare, Duration slowSleep) {
    /** How a slow tail starts. A list that is cut at commas must keep such a part with the one before it. */
    public static final String TAIL = "\\s*[\\d.]+\\s*%\\s*:";

    private static final int MAX_DRAWS = 1_000_000_000;
    private static final Syntax<Duration> SLEEP = Syntax.time(Duration.ZERO, Duration.ofMinutes(10));

    public static Workload parse(String typed) {
        String[] halves = typed.split(",(?=" + TAIL + ")", 2);
        Workload usual = usual(halves[0]);
        if (halves.length == 1) {
            return usual;
        }
        String[] tail = halves[1].split(":", 2);
        double share = Units.parseShare(tail[0]);
        Duration slow = SLEEP.parse(tail[1]);
        if (share == 0 || share == 1 || slow.compareTo(usual.sleep) <= 0) {
            throw new BadInputException(
                    Words.quote(typed) + " has no slow tail: some calls, not all, must sleep longer than the rest");
        }
        return new Workload(usual.draws, usual.sleep, share, slow);
    }

    public boolean mayBlock() {
        return !longestSleep().isZero();
    }

    public boolean hasTail() {
        return slowShare > 0;
    }

    public Duration longestSleep() {
        return hasTail() ? slowSleep : sleep;
    }

    public double meanSleepSeconds() {
        return (1 - slowShare) * Units.seconds(sleep) + slowShare * Units.seconds(slowSleep);
    }

    @Override
    public String toString() {
        String usual = !sleep.isZero() ? "sleep:" + Units.formatTime(sleep) : draws > 0 ? "sum:" + draws : "none";
        return hasTail() ? usual + "," + Units.formatShare(slowShare) + ":" + Units.formatTime(slowSleep) : usual;
    }

    private static Workload usual(String typed) {
        String[] parts = typed.split(":", 2);
        String kind = Words.choose(parts[0], List.of("sum", "sleep", "none"));
        if (kind.equals("none") != (parts.length == 1)) {
            throw new BadInputException(Words.quote(typed) + " is not sum:COUNT, sleep:TIME or none");
        }
        return switch (kind) {
            case "sum" -> new Workload(Syntax.count(1, MAX_DRAWS).parse(parts[1]), Duration.ZERO, 0, Duration.ZERO);
            case "sleep" -> new Workload(0, SLEEP.parse(parts[1]), 0, Duration.ZERO);
            default -> new Workload(0, Duration.ZERO, 0, Duration.ZERO);
        };
    }
}
