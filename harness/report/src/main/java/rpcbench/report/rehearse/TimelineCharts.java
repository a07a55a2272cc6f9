package rpcbench.report.rehearse;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.TrialRecord;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.report.Chart;

/** The three charts of an event: its good replies, its latency and its compiler, on one time axis. */
record TimelineCharts(Rehearsal rehearsal, String timeAxis, int slicesAPoint, List<Series> series) {
    /** A trial, and the time on the axis at which its window opened. */
    record Part(TrialRecord trial, double startSecond) {}

    /** The trials that make one line. */
    record Series(String label, List<Part> parts) {}

    List<Chart> charts() {
        Chart.Axis time = Chart.Axis.linear(timeAxis);
        return List.of(
                new Chart.Lines(
                        "Good replies",
                        "By when the call was due.",
                        time,
                        Chart.Axis.linear("% of calls"),
                        lines(part ->
                                points(part, calls -> calls.calls() > 0, calls -> 100.0 * calls.ok() / calls.calls()))),
                new Chart.Lines(
                        "Latency",
                        "The slowest good reply.",
                        time,
                        Chart.Axis.logarithmic("ms"),
                        lines(part -> points(part, calls -> calls.maxMillis() > 0, CallTally::maxMillis)),
                        rehearsal
                                .goal()
                                .objective()
                                .firstLatency()
                                .map(term -> new Chart.Threshold(term.text(), term.bound()))
                                .orElse(null)),
                new Chart.Lines(
                        "The JVM's compiler",
                        "How many of its threads were at work.",
                        time,
                        Chart.Axis.linear("threads"),
                        lines(TimelineCharts::compiler)));
    }

    private List<Chart.Line> lines(Function<Part, Stream<Chart.Point>> points) {
        return series.stream()
                .map(each -> new Chart.Line(
                        each.label(), each.parts().stream().flatMap(points).toList()))
                .toList();
    }

    private Stream<Chart.Point> points(Part part, Predicate<CallTally> known, ToDoubleFunction<CallTally> figure) {
        CallTimeline timeline = part.trial().extras().get(CallTimeline.FIELD).orElseThrow();
        return IntStream.iterate(0, from -> from < timeline.slices().size(), from -> from + slicesAPoint)
                .boxed()
                .flatMap(from -> Stream.of(CallTally.sum(timeline.between(from, from + slicesAPoint)))
                        .filter(known)
                        .map(calls ->
                                point(part.startSecond() + CallTimeline.secondsOf(from), figure.applyAsDouble(calls))));
    }

    private static Stream<Chart.Point> compiler(Part part) {
        List<ServiceReading> readings = part.trial().extras().get(ServiceWatch.FIELD).stream()
                .flatMap(watch -> watch.readings().stream())
                .filter(reading ->
                        reading.get(ServiceReading.Figure.JIT_SECONDS).isPresent())
                .toList();
        IntToDoubleFunction total = index ->
                readings.get(index).get(ServiceReading.Figure.JIT_SECONDS).orElseThrow();
        IntToDoubleFunction length =
                index -> readings.get(index).second() - readings.get(index - 1).second();
        return IntStream.range(1, readings.size())
                .filter(index -> length.applyAsDouble(index) > 0.3)
                .mapToObj(index -> point(
                        part.startSecond() + readings.get(index).second(),
                        (total.applyAsDouble(index) - total.applyAsDouble(index - 1)) / length.applyAsDouble(index)));
    }

    private static Chart.Point point(double second, double value) {
        return new Chart.Point(Math.rint(100 * second) / 100, Math.rint(100 * value) / 100);
    }
}
