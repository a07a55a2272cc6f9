package rpcbench.report;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.Comparator;
import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.studies.RestartRecovery;
import rpcbench.analysis.studies.Study;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;

/** What a restart of the provider costs its callers. */
final class RestartReport implements StudyReport {
    private final Analysis analysis;
    private final List<CellStudy<RestartRecovery>> rows;

    /** A trial that ended before its clients recovered counted only some of its failures, so it is not ranked. */
    private final List<CellStudy<RestartRecovery>> recovered;

    private final List<String> unmeasurable;

    RestartReport(Analysis analysis) {
        this.analysis = analysis;
        rows = CellStudy.of(analysis, Study.RECOVERY);
        unmeasurable = analysis.cells().stream()
                .filter(cell -> isRestarted(cell) && !RestartRecovery.isMeasurable(cell.settings()))
                .map(CellResult::label)
                .toList();
        recovered = rows.stream()
                .filter(row -> row.study().recovered())
                .sorted(Comparator.comparingDouble(row -> -row.study().failedAfterReady()))
                .toList();
    }

    @Override
    public List<Headline> headlines() {
        if (rows.isEmpty() && unmeasurable.isEmpty()) {
            return List.of();
        }
        List<CellStudy<RestartRecovery>> late =
                recovered.stream().filter(row -> !recoveredAtOnce(row)).toList();
        List<String> prompt = recovered.stream()
                .filter(RestartReport::recoveredAtOnce)
                .map(CellStudy::label)
                .toList();
        int unfinished = rows.size() - recovered.size();
        return List.of(
                new Headline(
                        "How soon do callers recover once a restarted provider is back?",
                        statement(prompt.size(), late),
                        List.of(
                                prompt.isEmpty()
                                        ? ""
                                        : "Calls that failed after the provider was back: 0 with " + Text.allOf(prompt)
                                                + ".",
                                late.isEmpty()
                                        ? ""
                                        : "Calls that failed after the provider was back: "
                                                + Text.allOf(late.stream()
                                                        .map(row -> Text.whole(row.study()
                                                                        .failedAfterReady()) + " with " + row.label())
                                                        .toList())
                                                + ".",
                                unfinished == 0
                                        ? ""
                                        : "In %s a trial ended before the clients were seen to recover; set a longer duration."
                                                .formatted(Units.plural(unfinished, "cell")),
                                unmeasurable.isEmpty()
                                        ? ""
                                        : "There is no figure for " + Text.allOf(unmeasurable)
                                                + ", because rpcbench reconnects it by itself."
                                                + " Without a registry, Dubbo's own client looks for a restarted provider only once a minute.",
                                rows.stream()
                                                .allMatch(row ->
                                                        row.cell().settings().viaConsumer())
                                        ? ""
                                        : "With path=direct the callers are rpcbench's generator, so the figures say nothing of a library's client.",
                                "The provider was killed on purpose in each trial, so calls were meant to fail while it was down.")));
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                Table.of(
                        "Restarts",
                        "The figures are means for one restart. Recovery is the time from when the new provider took connections to the last call that failed.",
                        rows,
                        List.of(
                                text("cell", CellStudy::label),
                                number(
                                        "restarts",
                                        row -> Units.count(row.study().restarts())),
                                number("down s", row -> Units.figure(row.study().downSeconds())),
                                number(
                                        "failed",
                                        row -> failures(row.study(), row.study().failed())),
                                number(
                                        "failed once it was back",
                                        row -> failures(row.study(), row.study().failedAfterReady())),
                                number(
                                        "recovery s",
                                        row -> row.study().recovered()
                                                ? Text.figure(row.study().recoverySeconds())
                                                : "not in the trial"))),
                new Chart.Bars(
                        "Calls that one restart failed",
                        "",
                        "calls",
                        List.of("failed in all", "once it was back"),
                        recovered.stream()
                                .map(row -> new Chart.Bar(
                                        row.label(),
                                        List.of(
                                                row.study().failed(),
                                                row.study().failedAfterReady())))
                                .toList())));
    }

    @Override
    public boolean replacesRanking() {
        return !headlines().isEmpty() && analysis.cells().stream().allMatch(RestartReport::isRestarted);
    }

    private static boolean isRestarted(CellResult cell) {
        return cell.settings().get(Keys.OUTAGE) == Choices.Outage.RESTART;
    }

    private String statement(int prompt, List<CellStudy<RestartRecovery>> late) {
        if (recovered.isEmpty()) {
            return rows.isEmpty() ? "This run cannot tell." : "This run was too short to tell.";
        }
        String slowest = late.stream()
                .max(Comparator.comparingDouble(
                        row -> requireNonNull(row.study().recoverySeconds())))
                .map(row -> " With %s, calls kept failing for %s s."
                        .formatted(row.label(), Text.figure(row.study().recoverySeconds())))
                .orElse("");
        return (prompt == 0
                        ? "Not at once."
                        : "At once in " + Text.share(prompt, rows.size(), "cell")
                                + (unmeasurable.isEmpty() ? "." : " with a Thrift client."))
                + slowest;
    }

    private static boolean recoveredAtOnce(CellStudy<RestartRecovery> row) {
        return Math.round(row.study().failedAfterReady()) == 0;
    }

    private static String failures(RestartRecovery study, double count) {
        return (study.recovered() ? "" : "at least ") + Text.whole(count);
    }
}
