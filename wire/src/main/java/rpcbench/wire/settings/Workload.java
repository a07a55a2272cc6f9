package rpcbench.wire.settings;

import java.time.Duration;
import java.util.List;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Units;
import rpcbench.wire.Words;

/**
 * The work that a provider does for each call.
 *
 * @param draws how many random numbers to add up
 * @param sleep how long to block
 */
public record Workload(int draws, Duration sleep) {
    private static final int MAX_DRAWS = 1_000_000_000;
    private static final Duration MAX_SLEEP = Duration.ofMinutes(10);

    public static Workload parse(String typed) {
        String[] parts = typed.split(":", 2);
        String kind = Words.choose(parts[0], List.of("sum", "sleep", "none"));
        if (kind.equals("none") != (parts.length == 1)) {
            throw new BadInputException(Words.quote(typed) + " is not sum:COUNT, sleep:TIME or none");
        }
        return switch (kind) {
            case "sum" -> new Workload(Syntax.count(1, MAX_DRAWS).parse(parts[1]), Duration.ZERO);
            case "sleep" ->
                new Workload(0, Syntax.time(Duration.ZERO, MAX_SLEEP).parse(parts[1]));
            default -> new Workload(0, Duration.ZERO);
        };
    }

    public boolean mayBlock() {
        return !sleep.isZero();
    }

    @Override
    public String toString() {
        if (mayBlock()) {
            return "sleep:" + Units.formatTime(sleep);
        }
        return draws > 0 ? "sum:" + draws : "none";
    }
}
