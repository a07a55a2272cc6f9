package rpcbench.report.tune;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.analysis.tune.Outcome;
import rpcbench.analysis.tune.StageResult;
import rpcbench.analysis.tune.Tuning;
import rpcbench.core.Words;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;
import rpcbench.report.Reports;

/**
 * What {@code tune --json} writes. Its fields are a promise to other programs: add to them, and change none.
 *
 * @param best the value of each place in the command, and of each other setting that should change
 * @param ratio of the best settings over today's, in the confirmation; 1 if nothing should change
 */
record TuneJson(
        int format,
        String verdict,
        String summary,
        Map<String, String> best,
        @Nullable Double ratio,
        @Nullable Interval interval,
        String command,
        String figure,
        @Nullable Double todayRate,
        @Nullable Double bestRate,
        List<Try> changes,
        List<Try> tried,
        List<Map<String, String>> untried,
        @Nullable String limit) {
    /** One stage. Its ratio is over the settings that it was compared with. */
    record Try(
            Stage.Kind stage,
            Map<String, String> change,
            Map<String, String> against,
            Outcome outcome,
            @Nullable Double ratio,
            @Nullable Interval interval,
            @Nullable String reason) {}

    static TuneJson of(Tuning tuning, TuneText text) {
        TuneGoal goal = tuning.goal();
        Optional<StageResult> gain = tuning.confirmedGain();
        Map<String, String> changed = gain.map(StageResult::settings).orElse(Map.of());
        Map<String, String> best = goal.service().today();
        best.putAll(changed);
        Optional<Stage.Side> today =
                tuning.today().filter(StageResult::isMeasured).map(StageResult::candidate);
        return new TuneJson(
                Reports.JSON_FORMAT,
                Words.of(text.advice()),
                text.statement(),
                best,
                gain.isPresent() ? gain.get().ratio() : today.map(side -> 1.0).orElse(null),
                gain.isPresent()
                        ? gain.get().interval()
                        : today.map(side -> new Interval(1, 1)).orElse(null),
                goal.service().commandFor(changed),
                goal.objective() == null ? "throughput" : "capacity",
                gain.map(StageResult::reference)
                        .or(() -> today)
                        .map(Stage.Side::rate)
                        .orElse(null),
                gain.map(StageResult::candidate)
                        .or(() -> today)
                        .map(Stage.Side::rate)
                        .orElse(null),
                gain.isPresent() ? tries(goal, tuning.kept().stream()) : List.of(),
                tries(goal, tuning.results().stream().skip(1)),
                tuning.untried(),
                text.limit().orElse(null));
    }

    private static List<Try> tries(TuneGoal goal, Stream<StageResult> results) {
        return results.map(result -> new Try(
                        result.stage().kind(),
                        result.change(),
                        goal.variants().get(result.stage().reference().cell()),
                        result.outcome(),
                        result.ratio(),
                        result.interval(),
                        result.reason().isEmpty() ? null : result.reason()))
                .toList();
    }
}
