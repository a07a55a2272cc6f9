package rpcbench.report.rehearse;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Stop;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.model.rehearse.StopEvent;
import rpcbench.model.service.TargetKey;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.Table;

/** What a stop costs the callers. The rehearsal has at least one stop. */
record StopReport(Rehearsal rehearsal) implements EventReport {
    /** With fewer calls under way than this, a stop that is not graceful can lose none by luck. */
    private static final int ENOUGH_CALLS = 3;

    @Override
    public String name() {
        return "Stop";
    }

    @Override
    public String statement() {
        List<Stop> stops = rehearsal.stops();
        Range lost = Range.of(stops, Stop::lost);
        return "SIGTERM loses " + (lost.max() == 0 ? "no call" : lost.calls())
                + (lost.max() == 0 && !rehearsal.stopPasses()
                        ? " but breaks " + rehearsal.goal().objective()
                        : "")
                + (stops.stream().anyMatch(stop -> stop.event().killed())
                        ? ", and the process had to be killed after " + StopEvent.LIMIT.toSeconds() + " s."
                        : ", and the process ends in "
                                + Range.of(stops, stop -> stop.event().seconds())
                                        .seconds() + ".");
    }

    @Override
    public Headline headline() {
        Endpoint.Scheme scheme = rehearsal.command().target().scheme();
        boolean loses = rehearsal.meanLostAtStop() > 0;
        return new Headline(
                "What does a stop cost its callers?",
                statement(),
                List.of(
                        loses
                                ? "Make it stop gracefully: take no new calls, finish those under way, and only then close what they use."
                                : "",
                        hadTooFewCalls()
                                ? "Hardly any call was under way at the signal, so this does not show that the stop is graceful. A slower request or a higher rate would."
                                : "",
                        TargetKey.SHARED_CONNECTIONS.suits(scheme)
                                ? "Calls went on until the service told its callers to stop, left its registry or closed the connection."
                                : "New calls stopped at the signal. A load balancer that learns of it later needs a pause before it, such as a preStop hook."),
                List.of(),
                loses ? snippets(scheme) : Map.of());
    }

    @Override
    public Section section() {
        List<Stop> stops = rehearsal.stops();
        Function<Stop, String> label = stop -> "stop " + (stops.indexOf(stop) + 1);
        TimelineCharts charts = new TimelineCharts(
                rehearsal,
                "seconds; SIGTERM at " + Range.tenths(stops.get(0).event().signalSecond()),
                1,
                stops.stream()
                        .map(stop -> new TimelineCharts.Series(
                                label.apply(stop),
                                List.of(new TimelineCharts.Part(
                                        stop.trial(),
                                        stops.get(0).event().signalSecond()
                                                - stop.event().signalSecond()))))
                        .toList());
        return Section.of(
                Table.of(
                        name(),
                        "A call is under way if it was sent to the instance and had not ended at the signal.",
                        stops,
                        List.of(
                                text("instance", label),
                                number("calls under way", stop -> Units.count(stop.underWay())),
                                number("lost", stop -> Units.count(stop.lost())),
                                number(
                                        "ends s",
                                        stop -> stop.event().killed()
                                                ? "killed"
                                                : Range.tenths(stop.event().seconds())),
                                text("result", stop -> stop.passes() ? "good" : "bad"))),
                charts.charts());
    }

    boolean hadTooFewCalls() {
        return rehearsal.stopPasses()
                && rehearsal.stops().stream().mapToLong(Stop::underWay).sum() < ENOUGH_CALLS;
    }

    private static Map<String, String> snippets(Endpoint.Scheme scheme) {
        if (TargetKey.INTERFACE.suits(scheme)) {
            return Map.of("Dubbo", """
                    dubbo.service.shutdown.wait=10000
                    # Keep Dubbo's shutdown hook, which tells callers to stop:
                    dubbo.shutdownHook.listenIgnore=false""");
        } else if (scheme.isHttp() || scheme.isWebSocket()) {
            return Map.of("Spring Boot", """
                    server.shutdown=graceful
                    spring.lifecycle.timeout-per-shutdown-phase=20s""");
        }
        return scheme == Endpoint.Scheme.GRPC
                ? Map.of("grpc-java, in a shutdown hook", "server.shutdown().awaitTermination(20, TimeUnit.SECONDS);")
                : Map.of("rpcbench's Netty server", """
                        Runtime.getRuntime().addShutdownHook(
                            new Thread(() -> server.stop(Duration.ofSeconds(20))));""");
    }
}
