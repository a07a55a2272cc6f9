package rpcbench.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RunFolder;
import rpcbench.process.control.PeerException;

/** Real wrk. A script prints its exact counters and its whole distribution when the run is over. */
final class WrkDriver implements Driver {
    private static final String SCRIPT = """
            function done(summary, latency)
              local e = summary.errors
              io.write(string.format("totals %d %d %d %d %d %d %d %d\\n", summary.duration, summary.requests,
                summary.bytes, e.status, e.timeout, e.connect, e.read, e.write))
              local file = io.open("latency.txt", "w")
              for i = 1, #latency do
                file:write(string.format("%d %d\\n", latency(i)))
              end
              file:close()
            end
            """;
    private static final Pattern TOTALS = Pattern.compile("(?m)^totals ([\\d ]+)$");

    private final LoadSpec spec;
    private final ExternalTools tools;

    WrkDriver(LoadSpec spec, ExternalTools tools) {
        this.spec = spec;
        this.tools = tools;
    }

    /**
     * wrk gives each thread the same number of connections, and drops the rest. So where they do not divide evenly, a second
     * wrk runs the threads that have one connection more.
     */
    @Override
    public Output drive(long startNanos) {
        int threads = spec.settings().get(Keys.DRIVER_THREADS);
        int each = spec.settings().get(Keys.CONCURRENCY) / threads;
        int withOneMore = spec.settings().get(Keys.CONCURRENCY) % threads;
        if (withOneMore == 0) {
            return run(tools, threads, each, startNanos);
        }
        CompletableFuture<Output> second = CompletableFuture.supplyAsync(
                () -> run(new ExternalTools(tools.file("second")), withOneMore, each + 1, startNanos),
                task -> Threads.start("wrk", task));
        Output first;
        try {
            first = run(tools, threads - withOneMore, each, startNanos);
        } finally {
            second.handle((output, failure) -> true).join();
        }
        try {
            return add(first, second.join());
        } catch (CompletionException e) {
            throw new PeerException(FailureKind.describe(e));
        }
    }

    private static Output add(Output first, Output second) {
        LoadResult one = first.result();
        LoadResult other = second.result();
        Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
        errors.putAll(one.errors());
        other.errors().forEach((kind, count) -> errors.merge(kind, count, Long::sum));
        long ok = one.ok() + other.ok();
        return new Output(
                new LoadResult(
                        ok == 0 ? one.seconds() : ok / (one.throughput() + other.throughput()),
                        ok,
                        one.bytesInWindow() + other.bytesInWindow(),
                        ok,
                        errors,
                        Latencies.of(Latencies.merge(Stream.of(one.latency(), other.latency()))),
                        Math.max(one.lateNanos(), other.lateNanos()),
                        requireNonNull(one.cpuCores()) + requireNonNull(other.cpuCores()),
                        null,
                        null),
                List.of(),
                Map.of(
                        "wrk.txt",
                        requireNonNull(first.raw().get("wrk.txt")),
                        "second-wrk.txt",
                        requireNonNull(second.raw().get("wrk.txt"))));
    }

    private Output run(ExternalTools runner, int threads, int connectionsEach, long startNanos) {
        Settings settings = spec.settings();
        Duration window = requireNonNull(spec.window());
        List<String> command = new ArrayList<>(List.of(
                "wrk",
                "--latency",
                "--script=done.lua",
                "--threads=" + threads,
                "--connections=" + threads * connectionsEach,
                "--duration=" + ExternalTools.wholeSeconds(window) + "s",
                "--timeout=" + ExternalTools.wholeSeconds(settings.driverTimeout()) + "s"));
        if (!settings.get(Keys.KEEP_ALIVE)) {
            command.add("--header=Connection: close");
        }
        command.add(spec.targets().get(0).toString());
        RunFolder.writeAtomically(runner.file("done.lua"), SCRIPT.getBytes(UTF_8));
        ExternalTools.Finished finished = runner.run(command, startNanos, window.plusMinutes(10));
        try {
            return new Output(
                    parse(finished, runner.take("latency.txt")), List.of(), Map.of("wrk.txt", finished.output()));
        } catch (IOException e) {
            throw new PeerException("wrk's latencies cannot be read: " + e.getMessage());
        }
    }

    /** wrk's request count, and so its "Requests/sec", includes error statuses and replies that came too late. */
    private static LoadResult parse(ExternalTools.Finished finished, String distribution) {
        Matcher line = TOTALS.matcher(finished.output());
        if (!line.find()) {
            throw new PeerException("wrk printed no result");
        }
        long[] totals = numbers(line.group(1));
        double seconds = totals[0] / 1e6;
        long status = totals[3];
        long late = Math.min(totals[4], totals[1] - status);
        long ok = totals[1] - status - late;
        Map<FailureKind, Long> errors = new EnumMap<>(Map.of(
                FailureKind.STATUS,
                status,
                FailureKind.TIMEOUT,
                late,
                FailureKind.REFUSED,
                totals[5],
                FailureKind.RESET,
                totals[6] + totals[7]));
        errors.values().removeIf(count -> count == 0);
        Histogram latency = Latencies.newHistogram();
        distribution
                .lines()
                .map(WrkDriver::numbers)
                .forEach(bucket -> latency.recordValueWithCount(bucket[0] * 1000, bucket[1]));
        return new LoadResult(
                seconds,
                ok,
                totals[2],
                ok,
                errors,
                Latencies.of(latency),
                finished.lateNanos(),
                finished.cpuSeconds() / seconds,
                null,
                null);
    }

    private static long[] numbers(String line) {
        return Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
    }
}
