package rpcbench.report.tune;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.CellResults;
import rpcbench.analysis.Question;
import rpcbench.analysis.Sampling;
import rpcbench.analysis.tune.StageResult;
import rpcbench.analysis.tune.StageText;
import rpcbench.analysis.tune.Tuning;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.Run;
import rpcbench.model.tune.TuneGoal;
import rpcbench.report.Chart;
import rpcbench.report.Gate;
import rpcbench.report.GoalReport;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;

/** Says which settings to change, and what that gains. Its cells are today's settings, and the winner if there is one. */
public record TuneReport(Tuning tuning, Analysis analysis) implements GoalReport, StudyReport {
    public static TuneReport of(Run whole) {
        Tuning tuning = Tuning.of(whole);
        Run shown =
                tuning.confirmedGain().or(tuning::today).map(StageResult::asRun).orElse(whole);
        List<CellResult> cells = CellResults.of(
                        shown,
                        shown.header().plan().cells().stream()
                                .map(cell -> cell.only(Keys.TARGET::equals))
                                .toList())
                .cells();
        return new TuneReport(
                tuning,
                new Analysis(
                        shown,
                        new Sampling(shown.header().plan()),
                        cells,
                        List.of(),
                        cells.stream().map(Question::alone).toList()));
    }

    @Override
    public String method() {
        return "from a search of " + Units.plural(tuning.goal().variants().size() - 1L, "change");
    }

    @Override
    public String trials() {
        return "in " + Units.plural(tuning.results().size(), "stage") + ", as under What was tried";
    }

    @Override
    public List<StudyReport> studies() {
        return Stream.concat(Stream.of(this), StudyReport.ofCells(analysis).stream())
                .toList();
    }

    @Override
    public List<Headline> headlines() {
        return List.of(new Headline(
                "What should I change?",
                text().statement(),
                text().details(),
                List.of(),
                tuning.confirmedGain()
                        .map(gain ->
                                Map.of("the service", tuning.goal().service().commandFor(gain.settings())))
                        .orElse(Map.of())));
    }

    @Override
    public List<Section> sections() {
        Map<String, Chart.Bar> bars = new LinkedHashMap<>();
        tuning.results().stream()
                .filter(StageResult::isMeasured)
                .map(result -> new Chart.Bar(
                        TuneGoal.label(result.settings()),
                        List.of(result.candidate().rate())))
                .forEach(bar -> bars.put(bar.label(), bar));
        String today = TuneGoal.label(Map.of());
        tuning.confirmation()
                .filter(StageResult::isMeasured)
                .ifPresent(last -> bars.put(
                        today, new Chart.Bar(today, List.of(last.reference().rate()))));
        return List.of(Section.of(
                table(),
                new Chart.Bars(
                        "The " + text().figure() + " of each set of settings",
                        "As it was last measured.",
                        "calls/s",
                        List.of(text().figure()),
                        bars.size() < 2 ? List.of() : List.copyOf(bars.values()))));
    }

    @Override
    public boolean replacesRanking() {
        return true;
    }

    @Override
    public Gate gate() {
        Gate.Result result = switch (text().advice()) {
            case CHANGE, KEEP -> Gate.Result.PASSED;
            case UNDECIDED -> Gate.Result.UNDECIDED;
            case FAILED -> Gate.Result.FAILED;
        };
        return new Gate(
                "tune",
                text().statement(),
                table(),
                headlines().get(0).details(),
                List.of(new Gate.Case("the search has an answer", result, text().statement())));
    }

    @Override
    public boolean isComplete() {
        return tuning.isComplete();
    }

    @Override
    public String json() {
        return Json.pretty(TuneJson.of(tuning, text()));
    }

    @Override
    public Map<String, Object> fields() {
        return Map.of("tune", TuneJson.of(tuning, text()));
    }

    private TuneText text() {
        return new TuneText(tuning);
    }

    private Table table() {
        return Table.of(
                "What was tried",
                "The figure is the " + text().figure() + ". Each gain is over the settings that it was compared with.",
                tuning.results().stream().skip(1).toList(),
                List.of(
                        Table.text("stage", result -> result.stage().kind().toString()),
                        Table.text("change", result -> TuneGoal.label(result.change())),
                        Table.text(
                                "against",
                                result -> TuneGoal.label(tuning.goal()
                                        .variants()
                                        .get(result.reference().cell()))),
                        Table.number(
                                "calls/s",
                                result -> result.isMeasured()
                                        ? Units.figure(result.candidate().rate())
                                        : ""),
                        Table.number("gain", result -> StageText.gain(result.ratio())),
                        Table.number("interval", result -> StageText.range(result.interval())),
                        Table.text("result", StageText::verdict)));
    }
}
