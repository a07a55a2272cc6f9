package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.PooledNoise;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.findings.Findings;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.ImportedResult;
import rpcbench.model.Run;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;

/** Every cell of a run, analysed, with the data of the questions that they answer. */
public record CellResults(List<CellResult> cells, List<QuestionData> questions, RunDoubts doubts) {
    /** The cells take their labels from the named settings. */
    public static CellResults of(Run run, List<Settings> named) {
        Plan plan = run.header().plan();
        List<Integer> indexes = IntStream.range(0, named.size()).boxed().toList();
        List<Evidence> evidence =
                indexes.stream().map(cell -> new Evidence(run, cell)).toList();
        List<List<Finding>> findings =
                evidence.stream().map(cell -> Findings.of(cell, evidence)).toList();
        Set<Integer> miscounted = indexes.stream()
                .filter(cell -> findings.get(cell).stream().anyMatch(one -> one.id() == FindingId.COUNT_MISMATCH))
                .collect(Collectors.toSet());
        Jvms jvms = Jvms.of(run);
        List<SustainedRace> races = Rivals.of(plan).stream()
                .map(rivals -> new SustainedRace(run, rivals, jvms, miscounted))
                .toList();
        Map<Integer, SustainedRace> raceOf = new HashMap<>();
        races.forEach(race -> race.question().rivals().cells().forEach(cell -> raceOf.put(cell, race)));
        PooledNoise typical = PooledNoise.ofEach(indexes.stream()
                .filter(cell -> followsTheMachine(plan.cells().get(cell)))
                .map(cell -> requireNonNull(raceOf.get(cell)).question().throughput(cell))
                .toList());
        CellLabels labels = new CellLabels(named);
        List<CellResult> cells = new ArrayList<>();
        for (int index : indexes) {
            Evidence cell = evidence.get(index);
            Measurement windows = Measurement.of(cell.settings(), cell.traffic(), findings.get(index));
            QuestionData question = requireNonNull(raceOf.get(index)).question();
            Series series = question.throughput(index);
            Measurement total =
                    question.isAdjusted() && series.size() > 0 ? windows.withThroughput(series.figure()) : windows;
            Noise noise = followsTheMachine(cell.settings())
                    ? Noise.of(series, jvms.of(index), typical, question.isAdjusted())
                    : Noise.of(series, 0, PooledNoise.NONE, question.isAdjusted());
            Series tail = Series.ofPercentile(index, cell.trials(), 99);
            cells.add(CellResult.of(
                    index,
                    label(cell, named.get(index), labels),
                    cell,
                    total,
                    Interval.ifInformative(total.throughput(), noise.margin(2)),
                    Interval.ifInformative(
                            tail.figure(),
                            Noise.of(tail, jvms.of(index), PooledNoise.NONE, false)
                                    .margin(2))));
        }
        List<CellDoubts> doubts = cells.stream()
                .map(cell -> CellDoubts.of(
                        run, cell.index(), cell.evidence(), cell.total().findings(), cell.label()))
                .toList();
        return new CellResults(
                List.copyOf(cells),
                races.stream().map(SustainedRace::question).toList(),
                new RunDoubts(doubts, raceOf));
    }

    public List<Comparison> comparisons(Sampling sampling) {
        return Comparisons.among(cells, questions, doubts, sampling);
    }

    /** A set rate or a sleep makes a throughput as steady as the clock. */
    private static boolean followsTheMachine(Settings cell) {
        return !cell.isOpenLoop() && !cell.waitsOnTheClock();
    }

    private static String label(Evidence cell, Settings named, CellLabels labels) {
        List<ImportedResult> saved = cell.traffic().stated();
        if (saved.size() != 1) {
            return saved.isEmpty() ? labels.of(named) : saved.size() + " results together";
        }
        Settings varying = named.only(key -> labels.varying().contains(key) && !key.equals(Keys.TARGET));
        return (saved.get(0).source() + " " + CellLabels.of(varying, true)).strip();
    }
}
