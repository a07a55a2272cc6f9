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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RunFolder;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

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

    @Override
    public Output drive(long startNanos) {
        Settings settings = spec.settings();
        Duration window = requireNonNull(spec.window());
        List<String> command = new ArrayList<>(List.of(
                "wrk",
                "--latency",
                "--script=done.lua",
                "--threads=" + settings.get(Keys.DRIVER_THREADS),
                "--connections=" + settings.get(Keys.CONCURRENCY),
                "--duration=" + ExternalTools.wholeSeconds(window) + "s",
                "--timeout=" + ExternalTools.wholeSeconds(settings.driverTimeout()) + "s"));
        if (!settings.get(Keys.KEEP_ALIVE)) {
            command.add("--header=Connection: close");
        }
        command.add(spec.targets().get(0).toString());
        RunFolder.writeAtomically(tools.file("done.lua"), SCRIPT.getBytes(UTF_8));
        ExternalTools.Finished finished = tools.run(command, startNanos, window.plusMinutes(10));
        try {
            return new Output(
                    parse(finished, tools.take("latency.txt")), List.of(), Map.of("wrk.txt", finished.output()));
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
