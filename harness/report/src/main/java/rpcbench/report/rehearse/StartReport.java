package rpcbench.report.rehearse;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.rehearse.ColdRateSearch;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Start;
import rpcbench.analysis.rehearse.WarmingSearch;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.model.rehearse.StartEvent;
import rpcbench.model.service.TargetKey;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** What a start costs the callers, and what cures it. The rehearsal has at least one start. */
record StartReport(Rehearsal rehearsal) implements EventReport {
    /** Dubbo's own default. */
    private static final double DUBBO_WARMUP_SECONDS = 600;

    @Override
    public String name() {
        return "Start";
    }

    @Override
    public String statement() {
        List<Start> starts = rehearsal.starts();
        int warmCalls = rehearsal.goal().warmCalls();
        Duration warmup = rehearsal.run().header().plan().warmup();
        String at = " at " + Units.figure(rehearsal.rate()) + " calls/s"
                + (warmCalls > 0
                        ? " after " + Units.plural(warmCalls, "warming call")
                        : warmup == null || warmup.isZero()
                                ? ""
                                : " after " + Units.formatTime(warmup) + " of warming");
        String objective = rehearsal.goal().objective().toString();
        if (rehearsal.startPasses()) {
            return "A new instance fails no call" + at + ", and " + objective + " holds from its first call.";
        }
        Range failed = Range.of(starts, start -> start.health().failed());
        Range unhealthy = Range.of(starts, Start::unhealthySeconds);
        String calls = "A new instance fails " + (failed.max() == 0 ? "no call" : failed.calls()) + at;
        if (starts.stream().anyMatch(start -> !start.health().stays())) {
            return calls + ", and " + objective + " still did not hold after " + Range.tenths(unhealthy.max())
                    + " s of load.";
        }
        return calls
                + (unhealthy.max() == 0
                        ? "."
                        : (failed.max() == 0 ? ", but" : ", and") + " breaks " + objective + " for "
                                + unhealthy.seconds() + ".");
    }

    @Override
    public Headline headline() {
        List<Start> starts = rehearsal.starts();
        List<Start> healthy =
                starts.stream().filter(start -> start.health().stays()).toList();
        String times = "It listens "
                + Range.of(starts, start -> start.event().listeningSeconds()).seconds()
                + " after its command is run"
                + (healthy.isEmpty()
                        ? ""
                        : ", and the objective holds from "
                                + Range.of(
                                                healthy,
                                                start -> start.healthySeconds().orElseThrow())
                                        .seconds())
                + (starts.size() == 1
                        ? "."
                        : ". The figures are the means of " + starts.size() + " starts, with their ranges.");
        return new Headline(
                "What does a start cost its callers?",
                statement(),
                List.of(warming(), coldRate(), times, ramp(), retries()),
                List.of(),
                rehearsal.startPasses() ? Map.of() : snippets());
    }

    @Override
    public Section section() {
        List<Start> drawn =
                Stream.concat(rehearsal.starts().stream(), warmed().stream()).toList();
        TimelineCharts charts = new TimelineCharts(
                rehearsal,
                "seconds since the command was run",
                5,
                drawn.stream()
                        .map(start -> new TimelineCharts.Series(
                                label(start),
                                List.of(new TimelineCharts.Part(
                                        start.trial(), start.event().firstCallSeconds()))))
                        .toList());
        return Section.of(
                Table.of(
                        name(),
                        "Each row is a new instance. Times count from when its command was run. A cure is given up once it has not worked, so its count of failures is not whole.",
                        rehearsal.allStarts(),
                        List.of(
                                text("instance", this::label),
                                number(
                                        "listens s",
                                        start -> Range.tenths(start.event().listeningSeconds())),
                                number(
                                        "first call s",
                                        start -> Range.tenths(start.event().firstCallSeconds())),
                                number(
                                        "objective holds s",
                                        start -> start.healthySeconds()
                                                .map(Range::tenths)
                                                .orElse("not seen")),
                                number(
                                        "failed",
                                        start -> Units.count(start.health().failed())),
                                text("result", start -> result(start)))),
                charts.charts());
    }

    /** A start with the advised number of warming calls. */
    Optional<Start> warmed() {
        WarmingSearch search = rehearsal.warming();
        return search.cure().or(() -> search.withoutFailures().filter(start -> rehearsal.meanFailedAtStart() > 0));
    }

    /** The advised rate for a cold instance. */
    Optional<Double> lowerRate() {
        ColdRateSearch search = rehearsal.coldRate();
        return search.cure().or(() -> search.withoutFailures().filter(rate -> rehearsal.meanFailedAtStart() > 0));
    }

    private String label(Start start) {
        return switch (start.setup().purpose()) {
            case RELEASE -> "start " + (rehearsal.starts().indexOf(start) + 1);
            case WARMING -> "after " + Units.plural(start.setup().warmCalls(), "warming call");
            case LOWER_RATE -> "at " + Units.figure(start.setup().rate()) + " calls/s";
        };
    }

    private String result(Start start) {
        if (!start.health().passes()) {
            return "bad";
        }
        return start.setup().purpose() == StartEvent.Purpose.WARMING
                        && !rehearsal.warming().isGood(start)
                ? "still cold"
                : "good";
    }

    private String warming() {
        WarmingSearch search = rehearsal.warming();
        if (search.tries().isEmpty()) {
            return "";
        }
        return warmed().map(start ->
                        "Warm it with about %s, %d at a time, and give it no traffic until %s s after the first. Then no call failed%s."
                                .formatted(
                                        Units.plural(start.setup().warmCalls(), "call"),
                                        Math.min(start.setup().warmCalls(), rehearsal.warmingCallers()),
                                        Text.whole(Math.ceil(start.event().warmingSeconds())),
                                        search.cure().isPresent()
                                                ? ", and the objective held at once"
                                                : ", though the first ones were still too slow"))
                .orElse(
                        "No warming of up to %s was seen to cure it twice. Check with capacity that a warm instance carries this rate."
                                .formatted(Units.plural(search.mostTried(), "call")));
    }

    private String coldRate() {
        ColdRateSearch search = rehearsal.coldRate();
        if (search.tries().isEmpty()) {
            return "";
        }
        return lowerRate()
                .map(rate -> "Without warming, it took " + Units.figure(rate) + " calls/s"
                        + (search.cure().isEmpty()
                                ? " with no failure, though its first calls were too slow."
                                : search.withoutFailures()
                                        .filter(higher -> higher > rate && rehearsal.meanFailedAtStart() > 0)
                                        .map(higher -> " within the objective, and " + Units.figure(higher)
                                                + " with no failure.")
                                        .orElse(".")))
                .orElse("Without warming, even " + Units.figure(search.lowestTried())
                        + " calls/s was too much, so a slow rise of its traffic is no cure.");
    }

    private String retries() {
        return rehearsal.command().target().callsJava()
                        && rehearsal.settings().driverRetries() == 0
                        && rehearsal.meanFailedAtStart() > 0
                ? "Each call was tried once. A Dubbo consumer that retries gets some of the failed ones late instead."
                : "";
    }

    private String ramp() {
        StartEvent event = rehearsal.starts().get(0).event();
        Double listed = event.weightWarmupSeconds();
        if (listed == null || event.rampSeconds() == 0) {
            return "";
        }
        return "The rate rose over " + Text.whole(event.rampSeconds())
                + " s, as Dubbo's weight does among many instances."
                + (listed > event.rampSeconds()
                        ? " The provider's own warm-up is " + Text.whole(listed) + " s, which is gentler."
                        : "");
    }

    private Map<String, String> snippets() {
        Map<String, String> snippets = new LinkedHashMap<>();
        Optional<Integer> calls = warmed().map(start -> start.setup().warmCalls());
        if (calls.isEmpty()) {
            return snippets;
        }
        String count = Units.count(calls.get());
        Endpoint.Scheme scheme = rehearsal.command().target().scheme();
        if (TargetKey.INTERFACE.suits(scheme)) {
            snippets.put("Dubbo, to register only when warm", """
                    dubbo.provider.delay=-1
                    # Start Java with -Ddubbo.application.manual-register=true.
                    # Send the %s calls to the instance's own port,
                    # and then run the QoS command "online".""".formatted(count));
            // With a weight that rises over W seconds, the rate is sqrt(2 * calls * rate / W) once that many calls have
            // come.
            lowerRate()
                    .map(cold -> 2.0 * calls.get() * rehearsal.rate() / (cold * cold))
                    .ifPresent(seconds -> snippets.put("Dubbo, to raise its weight slowly instead", """
                            # Only callers that use a registry follow it.
                            dubbo.provider.warmup=%s""".formatted(
                                    Math.round(Math.max(DUBBO_WARMUP_SECONDS, seconds)) * 1000)));
        } else if (scheme.isHttp()) {
            snippets.put("Spring Boot, behind a readiness probe", """
                    management.endpoint.health.probes.enabled=true
                    # Send the %s calls to the instance's own port from an
                    # ApplicationRunner. Until that returns,
                    # /actuator/health/readiness fails: probe that path.""".formatted(count));
        } else {
            snippets.put("a readiness probe", """
                    # Let the instance send itself %s calls, and only then
                    # pass its probe. A probe of the port alone passes too soon.""".formatted(count));
        }
        snippets.put(
                "rpcbench, to rehearse that",
                "--warm-calls " + calls.get() + "\n# Once the service warms itself: --ready URL");
        return snippets;
    }
}
