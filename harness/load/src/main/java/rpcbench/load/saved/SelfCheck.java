package rpcbench.load.saved;

import java.util.List;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices.DriverKind;

/** Checks the figures of a saved result against each other, since its text may be cut or edited, or the tool wrong. */
final class SelfCheck {
    private static final List<String> RISING = List.of("p50", "p90", "p95", "p99", "p999");

    /** Covers the rounding of printed figures. */
    private static final double SLACK = 1.05;

    private SelfCheck() {}

    /** Why its rate cannot be trusted, if it cannot. */
    static Optional<String> contradiction(OutputFigures figures) {
        return longerThanPlanned(figures)
                .or(() -> zeroRateWithReplies(figures))
                .or(() -> contradictsLength(figures))
                .or(() -> contradictsLatency(figures));
    }

    /** wrk rounds the planned length to whole minutes or hours, and needs a moment to stop. */
    private static Optional<String> longerThanPlanned(OutputFigures figures) {
        return figures.plannedSeconds.flatMap(planned -> figures.seconds
                .filter(seconds -> seconds > 1.5 * planned + 5)
                .map(seconds -> "a test of %s s cannot last %s s; the clock may have changed while it ran"
                        .formatted(Units.figure(planned), Units.count(Math.round(seconds)))));
    }

    /** Both tools print a rate with two decimals. */
    private static Optional<String> zeroRateWithReplies(OutputFigures figures) {
        boolean hadReplies = figures.requests.map(count -> count > 0).orElse(figures.latencyMs.containsKey("max"));
        return figures.rate
                .or(() -> figures.requests.flatMap(count -> figures.seconds.map(seconds -> count / seconds)))
                .filter(rate -> hadReplies && rate < 0.005)
                .map(rate -> "it has replies but a rate of 0; the clock may have changed while it ran");
    }

    private static Optional<String> contradictsLatency(OutputFigures figures) {
        return figures.rateFromLatency.flatMap(expected -> figures.rate
                .filter(rate -> rate > 2 * expected || rate < expected / 2)
                .map(rate -> "it gives a rate of %s/s, but its concurrency and its time per request make %s/s"
                        .formatted(Units.figure(rate), Units.count(Math.round(expected)))));
    }

    private static Optional<String> contradictsLength(OutputFigures figures) {
        Optional<Double> seconds = figures.seconds.or(() -> figures.requests.flatMap(
                count -> figures.rate.filter(rate -> rate >= 1).map(rate -> count / rate)));
        if (seconds.isEmpty()) {
            return Optional.empty();
        }
        // ab prints its time in whole milliseconds, and both tools print the rate with two decimals.
        double longest = seconds.get() * SLACK + 0.001;
        double shortest = seconds.get() / SLACK - 0.001;
        if (figures.requests.isPresent() && figures.rate.isPresent()) {
            long count = figures.requests.get();
            double rate = figures.rate.get();
            if (count > (rate + 0.01) * longest || count < (rate - 0.01) * shortest) {
                return Optional.of("it gives a rate of %s/s, but its %s requests in %s s make %s/s"
                        .formatted(
                                Units.figure(rate),
                                Units.count(count),
                                Units.figure(seconds.get()),
                                Units.count(Math.round(count / Math.max(1e-6, seconds.get())))));
            }
        }
        return Optional.ofNullable(figures.latencyMs.get("max"))
                .filter(millis -> millis / 1e3 > longest)
                .map(millis -> "a call of %s ms does not fit in its length of %s ms"
                        .formatted(Units.figure(millis), Units.figure(seconds.get() * 1e3)));
    }

    /** Removes each percentile that is below a lower one or above the maximum, with a note. */
    static void dropImpossibleLatencies(OutputFigures figures, DriverKind tool) {
        double max = figures.latencyMs.getOrDefault("max", Double.POSITIVE_INFINITY);
        double floor = figures.latencyMs.getOrDefault("min", 0.0);
        for (String name : RISING) {
            Double millis = figures.latencyMs.get(name);
            if (millis == null) {
                continue;
            }
            // ab rounds a fast call to 0 ms, but wrk prints 0 only for a percentile that it failed to find.
            if (millis < floor || millis > max * SLACK || (millis == 0 && tool == DriverKind.WRK)) {
                figures.latencyMs.remove(name);
                figures.notes.add("its %s of %s ms contradicts its other latencies, and is left out"
                        .formatted(name, Units.figure(millis)));
            } else {
                floor = millis;
            }
        }
    }
}
