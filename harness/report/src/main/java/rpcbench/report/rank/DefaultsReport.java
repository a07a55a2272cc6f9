package rpcbench.report.rank;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.defaults.DefaultsGain;
import rpcbench.analysis.defaults.DefaultsGain.Change;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.LibraryLine;
import rpcbench.core.settings.Settings;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** Says what changing a library's defaults gains, and which change matters most. */
final class DefaultsReport implements StudyReport {
    private final List<DefaultsGain> gains;

    private record Row(DefaultsGain gain, Change change) {}

    DefaultsReport(Analysis analysis) {
        gains = DefaultsGain.of(analysis);
    }

    @Override
    public List<Headline> headlines() {
        return gains.isEmpty()
                ? List.of()
                : List.of(new Headline(
                        "What do I gain by changing the defaults?",
                        largestGain(),
                        gains.stream().map(DefaultsReport::sentence).toList()));
    }

    @Override
    public List<Section> sections() {
        List<Row> rows = gains.stream()
                .flatMap(gain -> gain.changes().stream().map(change -> new Row(gain, change)))
                .toList();
        return List.of(Section.of(Table.of(
                "Changing the defaults",
                "Good replies a second, before and after each change.",
                rows,
                List.of(
                        text("as shipped", row -> name(row.gain())),
                        text("change", row -> describe(row.gain(), row.change())),
                        number("before", row -> rate(row.gain().shipped())),
                        number("after", row -> rate(row.change().cell())),
                        number(
                                "ratio",
                                row -> Text.times(row.change().throughput().ratio())),
                        number(
                                "95% interval",
                                row -> Text.interval(row.change().throughput().interval())),
                        text(
                                "failures after",
                                row -> row.change().cell().isClean()
                                        ? ""
                                        : Text.failures(row.change().cell().total())),
                        text("line", row -> lines(row.change()))))));
    }

    private String largestGain() {
        return gains.stream()
                .flatMap(gain -> gain.bestChange().stream().map(change -> new Row(gain, change)))
                .filter(row -> row.change().throughput().ratio() != null)
                .max(Comparator.comparingDouble(
                        row -> requireNonNull(row.change().throughput().ratio())))
                .map(row -> "Up to %s the throughput, by changing %s for %s."
                        .formatted(
                                Text.times(row.change().throughput().ratio()),
                                describe(row.gain(), row.change()),
                                name(row.gain())))
                .orElse("No gain in throughput was shown.");
    }

    private static String sentence(DefaultsGain gain) {
        CellResult shipped = gain.shipped();
        long failed = shipped.total().requests().failed();
        String opening = "As shipped, %s carries %s calls/s%s. "
                .formatted(
                        name(gain),
                        rate(shipped),
                        failed == 0
                                ? ""
                                : ", and "
                                        + Units.percent(
                                                shipped.total().requests().failedShare()) + " of its requests fail");

        return opening
                + gain.bestChange()
                        .map(change -> "The change that gains most is %s: %s calls/s%s%s."
                                .formatted(
                                        describe(gain, change),
                                        rate(change.cell()),
                                        change.throughput().ratio() == null
                                                ? ""
                                                : ", or "
                                                        + Text.times(change.throughput()
                                                                .ratio()),
                                        failed > 0 && change.cell().isClean() ? ", with no failures" : ""))
                        .orElse("No change that was tried is shown to help.");
    }

    private static String name(DefaultsGain gain) {
        Settings cell = gain.shipped().settings();
        boolean ofPool = gain.changes().stream()
                .flatMap(change -> change.keys().stream())
                .allMatch(key -> key.scope() == Key.Scope.CLIENT);
        String label = gain.shipped().label().replace(" defaults=library", "");
        return ofPool && cell.viaConsumer() ? "the " + cell.text(Keys.CLIENT) + " client (" + label + ")" : label;
    }

    private static String describe(DefaultsGain gain, Change change) {
        Settings before = gain.shipped().settings();
        return change.keys().stream()
                .map(key -> "%s from %s to %s"
                        .formatted(
                                key.name(),
                                before.has(key) ? before.text(key) : "its default",
                                change.cell().settings().text(key)))
                .collect(Collectors.joining(", "));
    }

    private static String lines(Change change) {
        return change.keys().stream()
                .flatMap(key -> LibraryLine.of(key, change.cell().settings()).stream())
                .collect(Collectors.joining("; "));
    }

    private static String rate(CellResult cell) {
        return Units.figure(cell.total().throughput());
    }
}
