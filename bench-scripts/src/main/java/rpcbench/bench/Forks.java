package rpcbench.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Repeats a measurement with fresh processes, since two JVMs differ by more than two minutes of one JVM do. */
final class Forks {
    private static final int MIN_FORKS = 3;
    private static final int MAX_FORKS = 8;
    /** No more forks are made once each interval is this close to its ratio. */
    private static final double MARGIN = 1.04;

    private final Measurement measurement;
    private final List<List<Comparison>> results = new ArrayList<>();

    /** Gives the same comparisons, in the same order, each time. */
    interface Measurement {
        List<Comparison> run() throws IOException;
    }

    Forks(Measurement measurement) {
        this.measurement = measurement;
    }

    boolean needsMore() {
        return results.size() < MIN_FORKS
                || (results.size() < MAX_FORKS && rows().stream().anyMatch(row -> row.margin() > MARGIN));
    }

    /** Also prints the fork's ratios, to show progress. */
    void runNext() throws IOException {
        List<Comparison> result = measurement.run();
        results.add(result);
        result.forEach(each -> System.err.printf(
                Locale.ROOT,
                "fork %d: %s: %.2f us, %s: %.2f us, ratio %.3f%n",
                results.size(),
                each.title(),
                each.ourMicros(),
                each.rival(),
                each.rivalMicros(),
                each.ratio()));
    }

    List<Row> rows() {
        return IntStream.range(0, results.get(0).size())
                .mapToObj(row ->
                        new Row(results.stream().map(fork -> fork.get(row)).toList()))
                .toList();
    }
}
