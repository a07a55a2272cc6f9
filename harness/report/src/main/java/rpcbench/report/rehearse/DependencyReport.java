package rpcbench.report.rehearse;

import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rpcbench.analysis.rehearse.Delay;
import rpcbench.analysis.rehearse.DelayLimit;
import rpcbench.analysis.rehearse.DelaySearch;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.core.Units;
import rpcbench.model.CallTimeline;
import rpcbench.model.rehearse.DelayEvent;
import rpcbench.report.Chart;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** How slow one dependency may become. */
record DependencyReport(Rehearsal rehearsal, DelaySearch search) implements EventReport {
    @Override
    public String name() {
        return "A slow " + search.dependency();
    }

    @Override
    public String statement() {
        String dependency = search.dependency();
        String objective = rehearsal.goal().objective() + " at " + Units.figure(rehearsal.rate()) + " calls/s";
        if (search.isUnused()) {
            return "Not known: this load made the service send nothing to " + dependency + " through {{" + dependency
                    + "}}.";
        }
        return search.toleratedMillis()
                .map(millis -> millis == 0
                        ? "Even 1 ms more in " + dependency + " breaks " + objective + "."
                        : objective + " holds with " + dependency
                                + (search.lowestBroken().isPresent() ? " up to " : " at least ") + Range.millis(millis)
                                + " ms slower.")
                .orElse(
                        search.tries().isEmpty()
                                ? "Not known: " + dependency + " is only slowed once an instance meets the objective."
                                : "Not known: the search for the tolerated delay of " + dependency + " did not end.");
    }

    @Override
    public Headline headline() {
        return new Headline(
                "How slow may " + search.dependency() + " become?",
                statement(),
                List.of(
                        search.lowestBroken()
                                .map(millis -> "It breaks at " + Range.millis(millis) + " ms. "
                                        + DelayLimit.of(rehearsal, search).orElse(""))
                                .orElse(""),
                        search.worst().map(DependencyReport::recovery).orElse("")));
    }

    @Override
    public Section section() {
        List<TimelineCharts.Part> parts = new ArrayList<>();
        List<Chart.Point> delays = new ArrayList<>();
        double second = 0;
        for (Delay delay : search.tries()) {
            parts.add(new TimelineCharts.Part(delay.trial(), second));
            double end = second + delay.event().delayedSeconds();
            delays.addAll(List.of(new Chart.Point(second, delay.millis()), new Chart.Point(end, delay.millis())));
            second = Math.max(
                    end,
                    second + CallTimeline.secondsOf(delay.timeline().slices().size()));
            if (!delay.held()) {
                delays.addAll(List.of(new Chart.Point(end, 0), new Chart.Point(second, 0)));
            }
        }
        String time = "seconds of the search";
        List<Chart> charts = new ArrayList<>(List.of(new Chart.Lines(
                "Added delay",
                "On each reply of " + search.dependency() + ".",
                Chart.Axis.linear(time),
                Chart.Axis.linear("ms"),
                List.of(new Chart.Line("delay", delays)))));
        charts.addAll(new TimelineCharts(rehearsal, time, 5, List.of(new TimelineCharts.Series("the service", parts)))
                .charts());
        return Section.of(
                Table.of(
                        name(),
                        "A delay also breaks the objective if latency keeps rising towards its bound. A near miss is tried again.",
                        search.tries(),
                        List.of(
                                number("delay ms", delay -> Range.millis(delay.millis())),
                                text(
                                        "purpose",
                                        delay -> delay.event().setup().purpose().toString()),
                                number(
                                        "for s",
                                        delay -> Range.tenths(delay.event().delayedSeconds())),
                                text(
                                        "objective",
                                        delay -> delay.event().outcome().toString()),
                                number(
                                        "calls under way",
                                        delay -> Units.count(delay.event().waitingCalls())),
                                number(
                                        "connections",
                                        delay -> Units.count(
                                                delay.event().traffic().connections())),
                                number(
                                        "back after s",
                                        delay -> delay.held()
                                                ? ""
                                                : Optional.ofNullable(
                                                                delay.event().recoverySeconds())
                                                        .map(Range::tenths)
                                                        .orElse("not seen")))),
                charts);
    }

    private static String recovery(Delay delay) {
        DelayEvent event = delay.event();
        String after = "After %s s with %s ms of delay, "
                .formatted(Text.whole(event.delayedSeconds()), Range.millis(delay.millis()));
        Double seconds = event.recoverySeconds();
        if (event.exit() != null) {
            return after + "it did not come back: " + event.exit();
        }
        return seconds == null
                ? after + "it did not come back by itself within " + DelayEvent.RECOVERY_LIMIT.toSeconds()
                        + " s. Bound its queues, and give its calls to the dependency a time-out."
                : after + "it came back by itself " + (seconds == 0 ? "as soon as" : Range.tenths(seconds) + " s after")
                        + " the delay ended.";
    }
}
