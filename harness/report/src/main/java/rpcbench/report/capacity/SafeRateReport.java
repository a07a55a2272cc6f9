package rpcbench.report.capacity;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.Capacity;
import rpcbench.analysis.capacity.CapacityAnalysis;
import rpcbench.analysis.capacity.SafeRate;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Tick;
import rpcbench.model.capacity.BurstGoal;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.Chart;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** The highest rate from which each cell recovers after a burst, and why it does not from a higher one. */
final class SafeRateReport implements StudyReport {
    /** Calls for each request, and shares of abandoned calls, that are worth naming as a cause. */
    private static final double AMPLIFIED = 1.05;

    private static final double WASTEFUL = 0.05;

    /** The generator's last tick can be a sliver of a second, whose rate means nothing. */
    private static final double SHORTEST_TICK_SECONDS = 0.5;

    private final BurstGoal burst;
    private final List<Row> ranked;

    private record Row(String label, Capacity capacity, SafeRate search) {
        double rate() {
            return search.rate().orElse(-1.0);
        }

        /** How long its callers got nothing after a burst at the safe rate. */
        double outageSeconds() {
            return search.highestRecovered()
                    .map(BurstResult::secondsWithoutGoodReply)
                    .orElse(0.0);
        }

        /** The safe rate lies below this. For a cell that recovers from its capacity, that is the rate that it did not hold. */
        double upperBound() {
            return search.lowestNotRecovered()
                    .map(BurstResult::rate)
                    .orElse(
                            capacity.above() == null
                                    ? rate()
                                    : capacity.above().result().rate());
        }
    }

    SafeRateReport(CapacityAnalysis analysis, BurstGoal burst) {
        this.burst = burst;
        ranked = analysis.capacities().stream()
                .flatMap(cell -> cell.safeRate().stream().map(search -> new Row(analysis.label(cell), cell, search)))
                .sorted(Comparator.comparingDouble(row -> -row.rate()))
                .toList();
    }

    @Override
    public List<Headline> headlines() {
        String question =
                "From what load does it recover by itself after a burst of " + Units.formatTime(burst.length()) + "?";
        if (ranked.isEmpty()) {
            return List.of(new Headline(
                    question, "No burst was sent, because the search found no capacity to start from.", List.of()));
        }
        Row best = ranked.get(0);
        List<String> details = new ArrayList<>();
        if (ranked.size() == 1) {
            details.add(reason(best));
        } else {
            List<String> alike = ranked.stream()
                    .skip(1)
                    .filter(row -> row.rate() > 0 && row.upperBound() >= best.rate())
                    .map(Row::label)
                    .toList();
            details.add(
                    alike.isEmpty()
                            ? ""
                            : "The search cannot tell that from the safe rate of " + Text.allOf(alike) + ".");
            Row worst = ranked.stream()
                    .filter(row -> row.rate() >= 0)
                    .reduce((higher, lower) -> lower)
                    .orElse(best);
            List<String> between = ranked.stream()
                    .skip(1)
                    .filter(row -> row.rate() > 0 && !row.equals(worst))
                    .map(row -> row.label() + " (" + Units.figure(row.rate()) + ")")
                    .toList();
            details.add(between.isEmpty() ? "" : "Next: " + Text.allOf(between) + ".");
            details.add(
                    worst.equals(best) ? reason(best) : "At the other end: " + statement(worst) + " " + reason(worst));
            ranked.stream()
                    .skip(1)
                    .filter(row -> row.rate() < 0)
                    .map(this::statement)
                    .forEach(details::add);
        }
        details.add(meaningOfSafe());
        ranked.forEach(row -> row.search()
                .caveats()
                .forEach(caveat -> details.add(
                        "With " + row.label() + ", " + caveat + "; independent callers may meet a lower safe rate.")));
        return List.of(new Headline(question, cure(best) + statement(best), details));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                Table.of(
                        "Safe rate",
                        "Calls a second. A burst is at twice the capacity, and the objective must hold again within "
                                + Units.formatTime(burst.recover())
                                + " of its end. The time with no good reply is that of the safe rate. Calls for each request and abandoned calls are those of the rate that does not recover.",
                        ranked,
                        List.of(
                                text("cell", Row::label),
                                number(
                                        "safe rate",
                                        row -> row.rate() < 0
                                                ? "unfinished"
                                                : row.rate() == 0 ? "no rate" : Units.figure(row.rate())),
                                number(
                                        "fails at",
                                        row -> Text.figure(row.search()
                                                .lowestNotRecovered()
                                                .map(BurstResult::rate)
                                                .orElse(null))),
                                number("no good reply s", row -> row.rate() > 0 ? Text.whole(row.outageSeconds()) : ""),
                                number(
                                        "capacity",
                                        row -> Units.figure(row.capacity().rate())),
                                number(
                                        "calls for each request",
                                        row -> Text.figure(row.search()
                                                .lowestNotRecovered()
                                                .map(BurstResult::callsPerRequest)
                                                .orElse(null))),
                                number(
                                        "abandoned",
                                        row -> row.search()
                                                .lowestNotRecovered()
                                                .map(BurstResult::abandonedShare)
                                                .map(Units::percent)
                                                .orElse("")))),
                ranked.stream().map(this::chart).toList()));
    }

    @Override
    public List<Table> details() {
        return List.of(Table.of(
                "Bursts",
                "In the order that they were sent. A call is abandoned if its caller had left before the reply came.",
                ranked.stream()
                        .flatMap(row -> row.search().bursts().stream().map(result -> Map.entry(row, result)))
                        .toList(),
                List.of(
                        text(
                                "cell",
                                row -> ranked.size() == 1 ? "" : row.getKey().label()),
                        number("rate", row -> Units.figure(row.getValue().rate())),
                        number(
                                "burst",
                                row -> Units.figure(row.getValue().step().burstRate())),
                        number(
                                "connections",
                                row -> Units.count(row.getValue().step().connections())),
                        number(
                                "calls for each request",
                                row -> Text.figure(row.getValue().callsPerRequest())),
                        number(
                                "abandoned",
                                row -> Optional.ofNullable(row.getValue().abandonedShare())
                                        .map(Units::percent)
                                        .orElse("")),
                        text(
                                "result",
                                row -> row.getKey().search().counts(row.getValue())
                                        ? outcome(row.getValue())
                                        : "failing before the burst; not counted"))));
    }

    /** Names the one setting that sets the best cell apart from the worst that it is shown to beat. Empty if there is none. */
    private String cure(Row best) {
        Settings cured = best.capacity().settings();
        return ranked.stream()
                .filter(row -> row.rate() >= 0 && row.upperBound() < best.rate())
                .sorted(Comparator.comparingDouble(Row::rate))
                .map(row -> row.capacity().settings())
                .filter(other -> CellLabels.differences(cured, other).size() == 1)
                .findFirst()
                .map(other -> change(CellLabels.differences(cured, other).get(0), other, cured))
                .orElse("");
    }

    private static String change(Key<?> key, Settings from, Settings to) {
        if (key.equals(Keys.QUEUE) && from.get(Keys.QUEUE).isEmpty()) {
            return "Bound the queue. ";
        }
        return "Change %s from %s to %s. ".formatted(key.name(), from.text(key), to.text(key));
    }

    /** A cell that counts as safe may still have been down for most of the time that it had to recover. */
    private String meaningOfSafe() {
        List<String> outages = ranked.stream()
                .filter(row -> row.rate() > 0 && Math.round(row.outageSeconds()) > 0)
                .sorted(Comparator.comparingDouble(row -> -row.outageSeconds()))
                .map(row -> Text.whole(row.outageSeconds()) + " s" + (ranked.size() == 1 ? "" : " with " + row.label()))
                .toList();
        return ranked.get(0).rate() <= 0
                ? ""
                : "\"Safe\" means only that the objective holds again within " + Units.formatTime(burst.recover())
                        + " of the burst's end."
                        + (outages.isEmpty()
                                ? ""
                                : " At the safe rate, callers got no good reply at all for " + Text.allOf(outages)
                                        + ".");
    }

    private String statement(Row row) {
        if (row.rate() < 0) {
            return row.search()
                    .gaveUpAfter()
                    .map(patience ->
                            "%s did not answer in time again within %s of the load's end, so no more bursts were sent, and there is no safe rate."
                                    .formatted(row.label(), Units.formatTime(patience)))
                    .orElse("The search of " + row.label() + " is not over, so there is no safe rate yet.");
        }
        return row.rate() == 0
                ? row.label() + " recovers from no rate that was tried."
                : "%s is safe up to %s calls/s, which is %s of its capacity of %s."
                        .formatted(
                                row.label(),
                                Units.figure(row.rate()),
                                Units.percent(row.rate() / row.capacity().rate()),
                                Units.figure(row.capacity().rate()));
    }

    private String reason(Row row) {
        return row.search()
                .lowestNotRecovered()
                .map(failed -> {
                    double calls = Optional.ofNullable(failed.callsPerRequest()).orElse(1.0);
                    double abandoned =
                            Optional.ofNullable(failed.abandonedShare()).orElse(0.0);
                    List<String> sentences = new ArrayList<>(
                            List.of("At %s calls/s it had not recovered %s after a burst of %s calls/s: %s."
                                    .formatted(
                                            Units.figure(failed.rate()),
                                            Units.formatTime(burst.recover()),
                                            Units.figure(failed.step().burstRate()),
                                            String.join(", and ", failed.missed()))));
                    if (abandoned >= WASTEFUL) {
                        sentences.add(
                                row.capacity().settings().hasTarget()
                                        ? Units.percent(abandoned)
                                                + " of the calls timed out, and a service that does not notice that still does their work."
                                        : Units.percent(abandoned)
                                                + " of the provider's work was for callers that had left.");
                    }
                    if (calls >= AMPLIFIED) {
                        sentences.add(
                                "Retries made each request cost %s calls, so %s requests a second became %s calls."
                                        .formatted(
                                                Units.figure(calls),
                                                Units.figure(failed.rate()),
                                                Text.whole(calls * failed.rate())));
                    }
                    return String.join(" ", sentences);
                })
                .orElse("");
    }

    private static String outcome(BurstResult result) {
        if (!result.recovered()) {
            return "did not recover: " + String.join(", ", result.missed());
        }
        double seconds = requireNonNull(result.recoverySeconds());
        return seconds == 0 ? "recovered at once" : "recovered within " + Units.figure(seconds) + " s";
    }

    private Chart chart(Row row) {
        return new Chart.Lines(
                "Good replies through a burst" + (ranked.size() == 1 ? "" : ": " + row.label()),
                "The burst of %s calls/s runs from 0 to %s. A reply is good if it is correct and comes before the time-out."
                        .formatted(Units.figure(row.search().burstRate()), Units.formatTime(burst.length())),
                Chart.Axis.linear("seconds since the burst began"),
                Chart.Axis.linear("good replies/s"),
                Stream.concat(row.search().highestRecovered().stream(), row.search().lowestNotRecovered().stream())
                        .map(this::line)
                        .toList());
    }

    private Chart.Line line(BurstResult result) {
        List<List<Tick>> drivers = result.trial().ticks();
        return new Chart.Line(
                Units.figure(result.rate()) + "/s "
                        + (result.recovered() ? "recovers" : "does not within " + Units.formatTime(burst.recover())),
                IntStream.range(0, drivers.stream().mapToInt(List::size).min().orElse(0))
                        .filter(second -> drivers.get(0).get(second).seconds() >= SHORTEST_TICK_SECONDS)
                        .mapToObj(second -> new Chart.Point(
                                drivers.get(0).get(second).elapsedSeconds() - Units.seconds(BurstStep.BEFORE),
                                drivers.stream()
                                        .map(ticks -> ticks.get(second))
                                        .mapToDouble(tick -> tick.ok() / tick.seconds())
                                        .sum()))
                        .toList());
    }
}
