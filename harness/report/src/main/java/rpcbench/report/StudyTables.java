package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Measurement;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.studies.IdleConnectionCost;
import rpcbench.analysis.studies.RestartRecovery;
import rpcbench.analysis.studies.SlowTail;
import rpcbench.analysis.studies.Studies;
import rpcbench.analysis.studies.Study;
import rpcbench.analysis.studies.TimeoutPrediction;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** The tables of the cells that have a study or a mix, and what each comes to in a sentence. */
final class StudyTables {
    private final List<Row<Studies>> cells;

    private record Row<T>(CellResult cell, T study) {
        String label() {
            return cell.label();
        }
    }

    StudyTables(Analysis analysis) {
        cells = analysis.cells().stream()
                .map(cell -> new Row<>(cell, cell.studies()))
                .toList();
    }

    List<Table> all() {
        return Stream.of(methods(), queueing(), slowTail(), recovery(), holding(), trends())
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        List<Row<TimeoutPrediction>> predicted = rows(Study.QUEUEING);
        long wasting = predicted.stream()
                .filter(row -> row.study().measured().wasted() > 0.5)
                .count();
        predicted.stream()
                .filter(row -> row.study().saturated() && wasting > 0)
                .mapToDouble(row -> Math.abs(row.study().error()))
                .max()
                .ifPresent(error -> sentences.add(
                        "In %s most of the provider's work was for callers that had given up. Wherever it was saturated, its throughput was within %s of workers over service time."
                                .formatted(Text.plural(wasting, "cell"), Units.percent(Math.ceil(100 * error) / 100))));
        extremes(
                        rows(Study.SLOW_TAIL),
                        SlowTail::heldUpBySlowCall,
                        "Other calls held up by each slow one",
                        value -> Text.whole(value))
                .ifPresent(sentences::add);
        sentences.addAll(recoverySentences());
        extremes(
                        mostHeld(),
                        study -> requireNonNull(study.bytesEach()),
                        "Memory for each idle connection",
                        bytes -> Units.figure(bytes / 1024) + " KB")
                .ifPresent(sentences::add);
        rows(Study.TRENDS).stream()
                .limit(4)
                .forEach(row -> sentences.add("Over the soak of " + row.label() + ", "
                        + (row.cell().has(FindingId.GROWTH)
                                ? row.cell().total().findings().stream()
                                        .filter(finding -> finding.id() == FindingId.GROWTH)
                                        .findFirst()
                                        .orElseThrow()
                                        .evidence()
                                : "nothing grew steadily")
                        + "."));
        return sentences;
    }

    /** A trial that ended first counted only some of its failures, so its cell is not ranked. */
    private List<String> recoverySentences() {
        List<Row<RestartRecovery>> recovered = rows(Study.RECOVERY).stream()
                .filter(row -> row.study().recovered())
                .toList();
        int unfinished = rows(Study.RECOVERY).size() - recovered.size();
        List<String> sentences = new ArrayList<>();
        extremes(
                        recovered,
                        RestartRecovery::failedAfterReady,
                        "Calls that failed after the provider was back" + (unfinished > 0 ? ", where seen" : ""),
                        value -> Text.whole(value))
                .ifPresent(sentences::add);
        if (unfinished > 0) {
            sentences.add("In %s a trial ended before the clients were seen to recover; set a longer duration."
                    .formatted(Text.plural(unfinished, "cell")));
        }
        return sentences;
    }

    /** Each setup at its largest number of connections, where the figure for each is surest. */
    private List<Row<IdleConnectionCost>> mostHeld() {
        Set<Settings> seen = new HashSet<>();
        return rows(Study.IDLE_CONNECTIONS).stream()
                .filter(row -> row.study().bytesEach() != null)
                .sorted(Comparator.comparingInt(row -> -row.study().wanted()))
                .filter(row -> seen.add(row.cell().settings().only(key -> !key.equals(Keys.IDLE))))
                .toList();
    }

    private static <T> Optional<String> extremes(
            List<Row<T>> rows, ToDoubleFunction<T> figure, String what, DoubleFunction<String> format) {
        List<String> sorted = rows.stream()
                .sorted(Comparator.comparingDouble(row -> figure.applyAsDouble(row.study())))
                .map(row -> format.apply(figure.applyAsDouble(row.study())) + " with " + row.label())
                .toList();
        List<String> values = rows.stream()
                .map(row -> format.apply(figure.applyAsDouble(row.study())))
                .distinct()
                .toList();
        if (values.size() == 1 && rows.size() > 1) {
            return Optional.of(what + ": " + values.get(0) + " in every cell.");
        }
        return sorted.stream()
                .findFirst()
                .map(least -> what + ": "
                        + (sorted.size() == 1 ? least : "from " + least + ", to " + sorted.get(sorted.size() - 1))
                        + ".");
    }

    private Table methods() {
        List<Row<Map.Entry<String, Measurement>>> rows = cells.stream()
                .flatMap(row -> Stream.ofNullable(row.cell().total().methods())
                        .flatMap(methods -> methods.entrySet().stream())
                        .map(method -> new Row<>(row.cell(), method)))
                .toList();
        return Table.of(
                "Methods",
                "Latency is in milliseconds.",
                rows,
                List.of(
                        text("cell", Row::label),
                        text("method", row -> row.study().getKey()),
                        number(
                                "calls/s",
                                row -> Units.figure(row.study().getValue().throughput())),
                        number("p50", row -> Text.latency(row.study().getValue(), Percentiles::p50)),
                        number("p99", row -> Text.latency(row.study().getValue(), Percentiles::p99)),
                        number(
                                "ok",
                                row -> Units.count(
                                        row.study().getValue().requests().ok())),
                        text("failed", row -> Text.failures(row.study().getValue()))));
    }

    private Table queueing() {
        List<Table.Column<Row<TimeoutPrediction>>> columns = new ArrayList<>(List.of(
                text("cell", Row::label), text("saturated", row -> row.study().saturated() ? "yes" : "no")));
        BiConsumer<String, Function<TimeoutPrediction.Rates, String>> add = (name, figure) -> {
            columns.add(number(name, row -> figure.apply(row.study().measured())));
            columns.add(number("predicted", row -> figure.apply(row.study().predicted())));
        };
        add.accept("provider/s", rates -> Units.figure(rates.provider()));
        add.accept("ok/s", rates -> Units.figure(rates.ok()));
        add.accept("failed/s", rates -> Units.figure(rates.failed()));
        add.accept("wasted", rates -> Units.percent(rates.wasted()));
        return Table.of(
                "Measured and predicted",
                "Wasted is the share of the provider's calls whose caller had given up. The prediction needs only callers, workers, service time and time-out.",
                rows(Study.QUEUEING),
                columns);
    }

    private Table slowTail() {
        return Table.of(
                "Slow calls",
                "Delayed calls failed, or took longer than the threshold. Without a rate, callers wait and send less, which hides most of it.",
                rows(Study.SLOW_TAIL),
                List.of(
                        text("cell", Row::label),
                        number("slow", row -> Units.formatShare(row.study().planted())),
                        number("delayed", row -> Units.figure(100 * row.study().delayed()) + "%"),
                        number("threshold ms", row -> Units.figure(row.study().thresholdMs())),
                        number(
                                "held up by each slow call",
                                row -> Text.whole(row.study().heldUpBySlowCall()))));
    }

    private Table recovery() {
        return Table.of(
                "Restarts",
                "Means for one restart. Recovery runs from when the new provider took connections to the last call that failed.",
                rows(Study.RECOVERY),
                List.of(
                        text("cell", Row::label),
                        number("restarts", row -> Units.count(row.study().restarts())),
                        number("down s", row -> Units.figure(row.study().downSeconds())),
                        number("failed", row -> failures(row.study(), RestartRecovery::failed)),
                        number(
                                "failed once it was back",
                                row -> failures(row.study(), RestartRecovery::failedAfterReady)),
                        number(
                                "recovery s",
                                row -> row.study().recoverySeconds() == null
                                        ? "not in the trial"
                                        : Text.figure(row.study().recoverySeconds()))));
    }

    private static String failures(RestartRecovery study, ToDoubleFunction<RestartRecovery> count) {
        return (study.recovered() ? "" : "at least ") + Text.whole(count.applyAsDouble(study));
    }

    private Table holding() {
        return Table.of(
                "Idle connections",
                "Bytes and threads are the provider's, for each connection, without the kernel's socket memory. The heap part is exact; the rest can be off by some megabytes in all, as the compiler takes memory and gives it back. Latency is that of the live load.",
                rows(Study.IDLE_CONNECTIONS),
                List.of(
                        text("cell", Row::label),
                        number("held", row -> Units.count(row.study().held())),
                        text("not held", row -> Text.errors(row.study().failures())),
                        number("bytes", row -> Text.figure(row.study().bytesEach())),
                        number("of which heap", row -> Text.figure(row.study().heapBytesEach())),
                        number("threads", row -> Text.figure(row.study().threadsEach())),
                        number("p50 ms", row -> Text.latency(row.cell().total(), Percentiles::p50)),
                        number("p99 ms", row -> Text.latency(row.cell().total(), Percentiles::p99))));
    }

    private Table trends() {
        return Table.of(
                "Trends",
                "Start and end are the medians of the first and last sixth of the trial. A figure is steady if it moved the wrong way throughout.",
                rows(Study.TRENDS).stream()
                        .flatMap(row -> row.study().stream().map(trend -> new Row<>(row.cell(), trend)))
                        .toList(),
                List.of(
                        text("cell", row -> cells.size() == 1 ? "" : row.label()),
                        text(
                                "figure",
                                row -> row.study().figure()
                                        + (row.study().unit().isEmpty()
                                                ? ""
                                                : ", " + row.study().unit())),
                        number("start", row -> Units.figure(row.study().start())),
                        number("end", row -> Units.figure(row.study().end())),
                        number(
                                "an hour at that pace",
                                row -> row.study().steady()
                                        ? Units.figure(row.study().perHour())
                                        : ""),
                        text("steady", row -> row.study().steady() ? "YES" : "no")));
    }

    private <T> List<Row<T>> rows(Study<T> which) {
        return cells.stream()
                .flatMap(row -> row.study().get(which).stream().map(study -> new Row<>(row.cell(), study)))
                .toList();
    }
}
