package rpcbench.core.settings;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/**
 * The work that a provider does for each call.
 *
 * @param draws how many random numbers to add up
 * @param cpu how long to compute, in place of a number of draws
 * @param sleep how long to block
 * @param slowShare the share of calls that block for {@code slowSleep} instead
 */
public record Workload(int draws, Duration cpu, Duration sleep, double slowShare, Duration slowSleep) {
    /** How a slow tail starts. A list that is cut at commas must keep such a part with the one before it. */
    public static final String TAIL = "\\s*[\\d.]+\\s*%\\s*:";

    private static final int MAX_DRAWS = 1_000_000_000;
    private static final Syntax<Duration> CPU = Syntax.time(Duration.ZERO, Duration.ofSeconds(2));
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
        return new Workload(usual.draws, usual.cpu, usual.sleep, share, slow);
    }

    public boolean computes() {
        return draws > 0 || !cpu.isZero();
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
        StringJoiner usual = new StringJoiner("+").setEmptyValue("none");
        if (computes()) {
            usual.add(draws > 0 ? "sum:" + draws : "cpu:" + Units.formatTime(cpu));
        }
        if (!sleep.isZero()) {
            usual.add("sleep:" + Units.formatTime(sleep));
        }
        return hasTail()
                ? usual + "," + Units.formatShare(slowShare) + ":" + Units.formatTime(slowSleep)
                : usual.toString();
    }

    private static Workload usual(String typed) {
        Map<String, String> amounts = new HashMap<>();
        for (String term : typed.split("\\+", -1)) {
            String[] parts = term.split(":", 2);
            String kind = term.isBlank() ? "" : Words.choose(parts[0], List.of("sum", "cpu", "sleep", "none"));
            if (kind.equals("none") != (parts.length == 1)) {
                throw new BadInputException(Words.quote(typed)
                        + " is not sum:COUNT, cpu:TIME, sleep:TIME, none, or two parts such as cpu:300us+sleep:20ms");
            }
            if (amounts.put(kind, parts[parts.length - 1]) != null) {
                throw new BadInputException(Words.quote(typed) + " has " + kind + " twice");
            }
        }
        if (amounts.containsKey("sum") && amounts.containsKey("cpu")) {
            throw new BadInputException(Words.quote(typed) + " says twice how much to compute; use sum or cpu");
        }
        String draws = amounts.get("sum");
        return new Workload(
                draws == null ? 0 : Syntax.count(1, MAX_DRAWS).parse(draws),
                CPU.parse(amounts.getOrDefault("cpu", "0")),
                SLEEP.parse(amounts.getOrDefault("sleep", "0")),
                0,
                Duration.ZERO);
    }
}
