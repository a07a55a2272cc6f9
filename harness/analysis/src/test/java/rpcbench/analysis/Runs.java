package rpcbench.analysis;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.HostFacts;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.Sample;

/** Made-up runs on the direct path, whose trials a test fills in. */
final class Runs {
    private static final Latencies ONE_MILLI = latencies(Map.of(1, 100));

    private Runs() {}

    static Plan plan(int forks, int rounds, List<Map<String, ?>> cells) {
        List<Settings> resolved = cells.stream()
                .map(cell -> Settings.of(cell).withText(Keys.PATH, "direct").resolved())
                .toList();
        return new Plan(
                "test",
                resolved,
                List.of(),
                forks,
                rounds,
                Duration.ofSeconds(1),
                null,
                null,
                Duration.ofMinutes(1),
                1,
                Hosts.NONE,
                Map.of(),
                DecisionSpec.FIXED,
                Goal.RANK);
    }

    static Analysis analyse(Plan plan, List<TrialRecord> trials) {
        HostFacts host = new HostFacts(
                "local",
                "m",
                "cpu",
                List.of(0, 1),
                2,
                1L << 33,
                1L << 32,
                "os",
                "java",
                17,
                1024,
                null,
                null,
                null,
                Map.of(),
                null);
        RunHeader header = new RunHeader(
                RunHeader.FORMAT,
                Instant.EPOCH,
                "",
                "",
                Map.of(),
                plan,
                Map.of(),
                false,
                List.of(host),
                Map.of(),
                List.of());
        return Analysis.of(new Run(header, List.of(), trials, Map.of()));
    }

    /** One load at a running service. */
    static CellResult load(Map<String, ?> settings, LoadResult result, Extras extras) {
        Plan plan = plan(1, 1, List.of(Map.of())).withCells(List.of(Settings.of(settings)));
        TrialRecord trial =
                new TrialRecord(0, 1, 1, 1, 0, null, List.of(result), List.of(), List.of(), List.of(), extras);
        return analyse(plan, List.of(trial)).cells().get(0);
    }

    static TrialRecord trial(int cell, int fork, int round, LoadResult... drivers) {
        return trial(
                cell,
                fork,
                round,
                fork,
                Arrays.stream(drivers).mapToLong(LoadResult::ok).sum(),
                drivers);
    }

    static TrialRecord trial(int cell, int fork, int round, int launch, long served, LoadResult... drivers) {
        ProcessRecord provider = new ProcessRecord(
                "provider", Role.PROVIDER, "local", List.of(sample(0), sample(1_000_000_000)), 0, served, Map.of(), 0);
        return new TrialRecord(
                cell, fork, round, launch, 0, null, List.of(drivers), List.of(), List.of(provider), List.of());
    }

    static LoadResult result(long ok) {
        return result(1, ok, Map.of(), ONE_MILLI);
    }

    static LoadResult result(double seconds, long ok, Map<FailureKind, Long> errors, Latencies latency) {
        return new LoadResult(seconds, ok, 0, ok, errors, latency, 0, null, null, null);
    }

    static Latencies latencies(Map<Integer, Integer> countsByMillis) {
        Histogram histogram = Latencies.newHistogram();
        countsByMillis.forEach((millis, count) -> histogram.recordValueWithCount(millis * 1_000_000L, count));
        return Latencies.of(histogram);
    }

    private static Sample sample(long atNanos) {
        return new Sample(
                atNanos, new Sample.Jvm(0, 0, 0, 0, 0, 0, 0, 1, 10, 1024, 2, Map.of(), null, null), Sample.Calls.NONE);
    }
}
