package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.studies.IdleConnectionCost;
import rpcbench.analysis.studies.Study;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;

/** What idle connections cost a provider, and what they do to live calls. */
final class IdleConnectionReport implements StudyReport {
    private final Analysis analysis;
    private final List<CellStudy<IdleConnectionCost>> rows;

    /** The rows whose memory is known, cheapest first. */
    private final List<CellStudy<IdleConnectionCost>> weighed;

    IdleConnectionReport(Analysis analysis) {
        this.analysis = analysis;
        rows = CellStudy.of(analysis, Study.IDLE_CONNECTIONS);
        weighed = rows.stream()
                .filter(row -> row.study().bytesEach() != null)
                .sorted(Comparator.comparingDouble(
                        row -> requireNonNull(row.study().bytesEach())))
                .toList();
    }

    @Override
    public List<Headline> headlines() {
        return rows.isEmpty()
                ? List.of()
                : List.of(new Headline(
                        "What does an idle connection cost?",
                        weighed.isEmpty() ? held() : memory(),
                        List.of(threads(), weighed.isEmpty() ? "" : held(), liveCalls())));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                Table.of(
                        "Idle connections",
                        "Memory and threads are the provider's, for each connection, without the kernel's socket memory. The heap part is exact. The rest can be off by some megabytes in all, because the compiler takes memory and gives it back. Latency is that of the live calls.",
                        rows,
                        List.of(
                                text("cell", CellStudy::label),
                                number("held", row -> Units.count(row.study().held())),
                                text("not held", row -> Text.errors(row.study().failures())),
                                number("KB each", row -> kilobytes(row.study().bytesEach())),
                                number(
                                        "of which heap",
                                        row -> kilobytes(row.study().heapBytesEach())),
                                number("threads", row -> Text.figure(row.study().threadsEach())),
                                number("p50 ms", row -> Text.latency(row.cell().total(), Percentiles::p50)),
                                number("p99 ms", row -> Text.latency(row.cell().total(), Percentiles::p99)))),
                new Chart.Bars(
                        "Memory for each idle connection",
                        "",
                        "KB",
                        List.of("all", "heap"),
                        weighed.stream()
                                .map(row -> new Chart.Bar(
                                        row.label(),
                                        List.of(
                                                requireNonNull(row.study().bytesEach()) / 1024,
                                                requireNonNull(row.study().heapBytesEach()) / 1024)))
                                .toList())));
    }

    private String memory() {
        Function<CellStudy<IdleConnectionCost>, String> cost =
                row -> kilobytes(row.study().bytesEach()) + " KB with " + row.label();
        return "Memory for each idle connection: "
                + (weighed.size() == 1
                        ? cost.apply(weighed.get(0))
                        : "from " + cost.apply(weighed.get(0)) + ", to " + cost.apply(weighed.get(weighed.size() - 1)))
                + ".";
    }

    private String threads() {
        List<String> threaded = weighed.stream()
                .filter(row -> Objects.requireNonNullElse(row.study().threadsEach(), 0.0) >= 0.5)
                .map(CellStudy::label)
                .toList();
        return threaded.isEmpty() ? "" : "Each connection also takes a thread with " + Text.allOf(threaded) + ".";
    }

    private String held() {
        List<String> fellShort = rows.stream()
                .filter(row -> row.study().held() < row.study().wanted())
                .map(row -> "%s held only %s of %s"
                        .formatted(
                                row.label(),
                                Units.count(row.study().held()),
                                Units.count(row.study().wanted())))
                .toList();
        return fellShort.isEmpty()
                ? "Every connection was held, up to %s."
                        .formatted(Units.count(rows.stream()
                                .mapToInt(row -> row.study().held())
                                .max()
                                .orElseThrow()))
                : "Not every connection was held: " + Text.allOf(fellShort) + ".";
    }

    /** The cell whose p99 rose most over that of the same setup without idle connections. */
    private String liveCalls() {
        record Change(String label, double without, double with) {}
        return rows.stream()
                .flatMap(row -> analysis.cells().stream()
                        .filter(other ->
                                other.settings().equals(row.cell().settings().with(Keys.IDLE, 0)))
                        .filter(other -> other.total().latencyMs() != null
                                && row.cell().total().latencyMs() != null)
                        .map(other -> new Change(
                                row.label(),
                                requireNonNull(other.total().latencyMs()).p99(),
                                requireNonNull(row.cell().total().latencyMs()).p99())))
                .max(Comparator.comparingDouble(change -> change.with() / change.without()))
                .map(change -> change.with() <= change.without()
                        ? "The p99 of live calls did not rise in any setup that also ran without idle connections."
                        : "The p99 of live calls rose most with %s: to %s ms, from %s ms without idle connections."
                                .formatted(change.label(), Units.figure(change.with()), Units.figure(change.without())))
                .orElse("");
    }

    private static String kilobytes(@Nullable Double bytes) {
        return bytes == null ? "" : Units.figure(bytes / 1024);
    }
}
