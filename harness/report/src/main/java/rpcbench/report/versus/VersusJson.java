package rpcbench.report.versus;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.analysis.MemoryGrowth;
import rpcbench.analysis.MetricChange;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.versus.Cause;
import rpcbench.analysis.versus.Versus;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.report.Reports;

/** What {@code versus --json} writes. Its fields are a promise to other programs: add to them, and change none. */
record VersusJson(
        int format,
        @Nullable Double ratio,
        @Nullable Interval interval,
        String verdict,
        String summary,
        double maxRegression,
        int rounds,
        int launches,
        List<Figure> figures,
        List<Doubt> doubts,
        List<AnswerComparison.Difference> differences,
        List<Cause> causes,
        double sustainedSeconds,
        @Nullable MemoryGrowth memory,
        boolean newFailures,
        Versus.Build old,
        @JsonProperty("new") Versus.Build next) {
    record Figure(
            String figure,
            String unit,
            double old,
            @JsonProperty("new") double next,
            double ratio,
            @Nullable Interval interval,
            @Nullable Double maxLoss,
            String verdict) {}

    static VersusJson of(Versus versus, String summary, List<Cause> causes) {
        MetricChange throughput = versus.speed().throughput();
        return new VersusJson(
                Reports.JSON_FORMAT,
                throughput == null ? null : throughput.ratio(),
                throughput == null ? null : throughput.interval(),
                VersusText.word(versus.verdict().outcome()),
                summary,
                versus.tolerance(),
                versus.speed().rounds().size(),
                versus.launches(),
                versus.checks().stream()
                        .map(check -> new Figure(
                                check.figure().name().toLowerCase(Locale.ROOT),
                                check.figure().unit(),
                                check.base(),
                                check.next(),
                                check.ratio(),
                                check.interval(),
                                check.interval() == null ? null : check.maxLoss(),
                                VersusText.word(versus.outcomeOf(check))))
                        .toList(),
                versus.verdict().doubts(),
                versus.differences(),
                causes,
                versus.sustained().seconds(),
                versus.sustained().memory(),
                versus.hasNewFailures(),
                versus.old(),
                versus.next());
    }
}
