package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.sizing.Demand;
import rpcbench.analysis.sizing.ErlangC;
import rpcbench.core.Json;
import rpcbench.core.Units;

/** The arithmetic of {@code size}, with its working. Each step adds its lines and its figures. */
public final class SizeReport {
    private final List<String> blocks = new ArrayList<>();
    private final Map<String, Object> figures = new LinkedHashMap<>(Map.of("format", Reports.JSON_FORMAT));

    public double peakRate(double daily, double ofRequests, double ofDay) {
        double rate = Demand.peakRate(daily, ofRequests, ofDay);
        add(
                "Peak rate: " + Units.figure(rate) + "/s",
                "%s requests a day x %s, in %s s x %s = %s/s"
                        .formatted(
                                Units.figure(daily),
                                Units.formatShare(ofRequests),
                                Units.count(Demand.SECONDS_A_DAY),
                                Units.formatShare(ofDay),
                                Units.figure(rate)));
        figures.put("peak_rate", rate);
        return rate;
    }

    /**
     * Returns how many carry the load when the spares are gone.
     *
     * @param caveat what is known of where the capacity came from
     */
    public long machines(double rate, double capacity, double utilisation, int spare, String caveat) {
        long working = Demand.machines(rate, capacity, utilisation);
        add(
                "Machines: " + Units.count(working + spare),
                caveat,
                "%s/s / (%s/s each x %s utilisation) = %s, rounded up to %s"
                        .formatted(
                                Units.figure(rate),
                                Units.figure(capacity),
                                Units.formatShare(utilisation),
                                Units.figure(rate / capacity / utilisation),
                                Units.count(working)),
                spare > 0
                        ? "+ " + spare + " spare = " + Units.count(working + spare)
                        : utilisation == 1 ? "That leaves no head-room; --utilisation and --spare add it." : "");
        figures.put("machines", working + spare);
        return working;
    }

    public void threads(double rate, long machines, Duration service, @Nullable Duration timeout, double utilisation) {
        ErlangC threads = staffing(
                "Threads" + (machines > 1 ? " on each of " + Units.count(machines) + " machines" : ""),
                "",
                rate / machines,
                service,
                timeout,
                utilisation);
        figures.put("threads", threads.recommended());
        figures.put("minimum_threads", threads.minimum());
    }

    public void pool(double rate, int consumers, Duration service, @Nullable Duration timeout, double utilisation) {
        figures.put(
                "pool_size",
                staffing(
                                "Pool size" + (consumers > 1 ? " for each of " + consumers + " consumers" : ""),
                                "A blocking client holds a connection for the whole of a call.",
                                rate / consumers,
                                service,
                                timeout,
                                utilisation)
                        .recommended());
    }

    public String text() {
        return TerminalFormat.join(blocks.stream());
    }

    public String json() {
        return Json.pretty(figures);
    }

    private ErlangC staffing(
            String title,
            String reason,
            double rate,
            Duration service,
            @Nullable Duration timeout,
            double utilisation) {
        ErlangC staffing = ErlangC.of(rate, service, timeout, utilisation);
        add(
                title + ": " + Units.count(staffing.recommended()),
                reason,
                "%s/s x %s = %s busy on average; with fewer than %s the queue grows without end"
                        .formatted(
                                Units.figure(rate),
                                Units.formatTime(service),
                                Units.figure(staffing.busy()),
                                Units.count(staffing.minimum())),
                "with %s and random arrivals (Erlang C), each is %s busy and %s of calls wait (limit %s)"
                        .formatted(
                                Units.count(staffing.recommended()),
                                Units.percent(staffing.busy() / staffing.recommended()),
                                Units.percent(staffing.waiting()),
                                Units.formatShare(ErlangC.MAX_WAITING)),
                timeout == null
                        ? ""
                        : "%s%% wait over the %s that the time-out leaves (limit %s)"
                                .formatted(
                                        Units.figure(100 * requireNonNull(staffing.late())),
                                        Units.formatTime(timeout.minus(service)),
                                        Units.formatShare(ErlangC.MAX_LATE)));
        return staffing;
    }

    private void add(String result, String... working) {
        blocks.add(result
                + Arrays.stream(working)
                        .filter(line -> !line.isEmpty())
                        .map(line -> "\n  " + TerminalFormat.wrap(line, "  "))
                        .collect(Collectors.joining()));
    }
}
