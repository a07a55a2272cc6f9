package rpcbench.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.analysis.decide.CountingError;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.findings.Findings;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.ImportedResult;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;

/** Every cell of a run, analysed, with the data of the questions that they answer. */
public record CellResults(List<CellResult> cells, List<QuestionData> questions) {
    /** The cells take their labels from the named settings. */
    public static CellResults of(Run run, List<Settings> named, Sampling sampling) {
        Plan plan = run.header().plan();
        List<Integer> indexes = IntStream.range(0, named.size()).boxed().toList();
        List<Evidence> evidence =
                indexes.stream().map(cell -> new Evidence(run, cell)).toList();
        List<List<Finding>> findings =
                evidence.stream().map(cell -> Findings.of(cell, evidence)).toList();
        Set<Integer> miscounted = indexes.stream()
                .filter(cell -> findings.get(cell).stream().anyMatch(one -> one.id() == FindingId.COUNT_MISMATCH))
                .collect(Collectors.toSet());
        Jvms jvms = Jvms.of(plan);
        List<QuestionData> questions = Rivals.of(plan).stream()
                .map(rivals -> QuestionData.of(run, rivals, jvms, miscounted))
                .toList();
        Map<Integer, Series> adjusted = new HashMap<>();
        questions.stream()
                .filter(QuestionData::isAdjusted)
                .flatMap(question -> question.rivals().cells().stream().map(question::throughput))
                .filter(series -> series.size() > 0)
                .forEach(series -> adjusted.put(series.cell(), series));
        ThroughputIntervals intervals = new ThroughputIntervals(
                plan.cells(),
                indexes.stream()
                        .map(cell -> {
                            Series series = adjusted.get(cell);
                            return series != null
                                    ? series.samples()
                                    : sampling.samples(evidence.get(cell).trials()).values().stream()
                                            .mapToDouble(Traffic::throughput)
                                            .toArray();
                        })
                        .toList(),
                jvms);
        CellLabels labels = new CellLabels(named);
        List<CellResult> cells = new ArrayList<>();
        for (int index : indexes) {
            Evidence cell = evidence.get(index);
            Measurement windows = Measurement.of(cell.settings(), cell.traffic(), findings.get(index));
            Series series = adjusted.get(index);
            Measurement total = series == null ? windows : windows.withThroughput(series.figure());
            long launches = series == null
                    ? cell.trials().stream().map(TrialRecord::launch).distinct().count()
                    : series.launches().length;
            cells.add(CellResult.of(
                    index,
                    label(cell, named.get(index), labels),
                    cell,
                    total,
                    intervals.of(index, total.throughput(), launches, CountingError.of(run, index)),
                    sampling));
        }
        return new CellResults(List.copyOf(cells), questions);
    }

    public List<Comparison> comparisons(Sampling sampling) {
        return Comparisons.among(cells, questions, sampling);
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
