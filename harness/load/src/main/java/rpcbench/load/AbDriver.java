package rpcbench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.saved.AbSummary;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.process.control.PeerException;

/** Real ApacheBench. */
final class AbDriver implements Driver {
    /** With a time limit ab still needs a count, and stops at 50,000 unless it is given a larger one. */
    private static final long REQUESTS_A_SECOND = 250_000;

    private static final long MAX_REQUESTS = 50_000_000;

    private final LoadSpec spec;
    private final ExternalTools tools;

    AbDriver(LoadSpec spec, ExternalTools tools) {
        this.spec = spec;
        this.tools = tools;
    }

    @Override
    public Output drive(long startNanos) {
        Duration timeout = spec.settings().driverTimeout();
        Duration longest = spec.window() == null
                ? Duration.ofHours(24)
                : spec.window().plus(timeout).plusSeconds(30);
        ExternalTools.Finished finished = tools.run(command(spec), startNanos, longest);
        AbSummary report = AbSummary.ofConsumer(finished.output());
        try {
            String percentiles = report.complete() > 0 ? tools.take("percentiles.csv") : "";
            Histogram latency = report.complete() > 0
                    ? AbLatency.rebuild(points(percentiles), wholeMillis())
                    : Latencies.newHistogram();
            LoadResult result = new LoadResult(
                    report.seconds(),
                    report.ok(),
                    report.bytes(),
                    report.ok(),
                    report.errors(),
                    Latencies.of(latency),
                    finished.lateNanos(),
                    finished.cpuSeconds() / report.seconds(),
                    spec.settings().get(Keys.KEEP_ALIVE) ? report.complete() - report.keptAlive() : null,
                    null);
            return new Output(result, List.of(), Map.of("ab.txt", finished.output(), "ab.csv", percentiles));
        } catch (IOException e) {
            throw new PeerException("ab's percentiles cannot be read: " + e.getMessage());
        }
    }

    private static List<String> command(LoadSpec spec) {
        Settings settings = spec.settings();
        Endpoint target = spec.targets().get(0);
        List<Object> command = new ArrayList<>(List.of("ab", "-q", "-r", "-e", "percentiles.csv", "-g", "samples.tsv"));
        command.addAll(List.of(
                "-c", settings.get(Keys.CONCURRENCY), "-s", ExternalTools.wholeSeconds(settings.driverTimeout())));
        if (spec.window() != null) {
            long seconds = ExternalTools.wholeSeconds(spec.window());
            command.addAll(List.of("-t", seconds, "-n", Math.min(MAX_REQUESTS, seconds * REQUESTS_A_SECOND)));
        } else {
            command.addAll(List.of("-n", requireNonNull(spec.requests())));
        }
        if (settings.get(Keys.KEEP_ALIVE)) {
            command.add("-k");
        }
        command.add(target);
        return command.stream().map(String::valueOf).toList();
    }

    private static double[] points(String csv) throws IOException {
        try (CSVParser rows = CSVParser.parse(csv, CSVFormat.DEFAULT)) {
            return rows.stream()
                    .skip(1)
                    .mapToDouble(row -> Double.parseDouble(row.get(1)))
                    .toArray();
        }
    }

    /** The file has a line for each request, so it is not kept. */
    private int[] wholeMillis() throws IOException {
        Path file = tools.file("samples.tsv");
        try (CSVParser rows = CSVParser.parse(file, UTF_8, CSVFormat.TDF)) {
            return rows.stream()
                    .skip(1)
                    .mapToInt(row -> Integer.parseInt(row.get(4)))
                    .sorted()
                    .toArray();
        } finally {
            Files.deleteIfExists(file);
        }
    }
}
