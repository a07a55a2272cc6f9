package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;
import static rpcbench.core.Units.count;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.DescriptiveStatistics;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.evidence.CpuShares;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostRecord;
import rpcbench.model.ImportedResult;
import rpcbench.model.LaunchRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.ProcessRecord;
import rpcbench.model.RequestCounts;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.model.service.ServiceCommand;

/** Reasons not to trust a cell's figures. */
final class MeasurementWarnings {
    private static final double STILL_COMPILING = 0.1;
    private static final double SCATTERED = 0.15;
    private static final double STOLEN = 0.05;
    private static final double CROWDED = 0.25;
    private static final double MISALIGNED = 0.05;

    /** wrk looks at the clock ten times a second. */
    private static final double LENGTH_SLACK_SECONDS = 0.15;

    private MeasurementWarnings() {}

    /** The compiler's share from which a user's service is not warm. One that rpcbench has warmed is held to the warm-up's own mark. */
    static double shareOfColdService(Evidence cell) {
        boolean warmed = ServiceCommand.of(cell.run().header().plan().targets(), cell.settings())
                        .isPresent()
                && cell.trials().stream()
                        .allMatch(trial -> launchOf(trial, cell)
                                .anyMatch(launch -> launch.warm().contains(trial.cell())));
        return warmed ? CellDoubts.NEARLY_WARM : STILL_COMPILING;
    }

    static Stream<Finding> notWarm(Evidence cell) {
        Stream<Finding> capped = cell.trials().stream()
                .flatMap(trial -> launchOf(trial, cell)
                        .filter(launch -> !launch.warm().contains(trial.cell()))
                        .map(launch -> launch.warmup().stream()
                                .filter(window -> window.cell() == trial.cell())
                                .reduce((earlier, later) -> later)
                                .map(last ->
                                        "the warm-up ended before compilers were quiet and throughput level; a compiler was then "
                                                + percent(Math.min(1, last.jitShare())) + " busy")
                                .orElse("there was no warm-up")))
                .map(evidence -> FindingId.NOT_WARM.found(
                        evidence,
                        cell.run().header().plan().warmup() == null ? "raise warmup-cap" : "set warmup: auto"));
        Stream<Finding> compiling = Arrays.stream(Role.values())
                .flatMap(role -> cell.jvms(role).stream()
                        .filter(jvm -> jvm.jitShare() >= STILL_COMPILING)
                        .map(jvm -> FindingId.NOT_WARM.found(
                                "the " + role + "'s compiler ran for " + percent(Math.min(1, jvm.jitShare()))
                                        + " of a typical trial",
                                "set a longer warmup")));
        return Stream.concat(capped, compiling);
    }

    private static Stream<LaunchRecord> launchOf(TrialRecord trial, Evidence cell) {
        return cell.run().launches().stream().filter(launch -> launch.launch() == trial.launch());
    }

    static Stream<Finding> noisy(Evidence cell) {
        DescriptiveStatistics rates = new DescriptiveStatistics(cell.trials().stream()
                .mapToDouble(trial -> trial.throughput(cell.run().header().plan()))
                .toArray());
        boolean scattered = rates.getN() >= 3 && rates.getStandardDeviation() > SCATTERED * rates.getMean();
        List<String> causes =
                cell.hosts().stream().flatMap(host -> disturbances(cell, host)).toList();
        Stream<String> effect = Stream.of(rates)
                .filter(any -> scattered)
                .map(trials -> "its trials ran from %s to %s calls/s"
                        .formatted(figure(trials.getMin()), figure(trials.getMax())));
        return when(
                scattered || !causes.isEmpty(),
                () -> FindingId.NOISY.found(
                        Stream.concat(causes.stream(), effect).collect(Collectors.joining(", and ")),
                        causes.isEmpty()
                                ? "raise rounds or duration, or use a quieter machine"
                                : "measure on a host that does nothing else"));
    }

    private static Stream<String> disturbances(Evidence cell, String host) {
        double stolen = cell.hostMean(host, HostRecord::cpuStolen);
        // Stolen time counts as busy too.
        double others =
                cell.serviceCpuIsUnaccounted() ? 0 : CpuShares.on(host, cell).others() - stolen;
        return Stream.of(
                        stolen >= STOLEN ? "the hypervisor withheld " + percent(stolen) + " of the CPU of " + host : "",
                        others >= CROWDED ? "other processes used " + percent(others) + " of the CPU of " + host : "")
                .filter(cause -> !cause.isEmpty());
    }

    /** ab and wrk drop the requests in flight when their time is up, and are allowed that many. */
    static Stream<Finding> countMismatch(Evidence cell) {
        Settings settings = cell.settings();
        long dropped = settings.get(Keys.DRIVER) == Choices.DriverKind.BUILTIN
                ? 0
                : (long) settings.get(Keys.CONCURRENCY) * settings.get(Keys.CONSUMERS);
        boolean counted = !settings.hasTarget() && !cell.jvms(Role.PROVIDER).isEmpty();
        return cell.trials().stream()
                .filter(trial -> counted && !trial.extras().cutShort())
                .flatMap(trial -> {
                    Traffic traffic = Traffic.of(List.of(trial), 0);
                    RequestCounts requests = traffic.requests();
                    long attempts = traffic.attempts().orElse(requests.total());
                    long served = trial.processes(Role.PROVIDER).stream()
                            .mapToLong(ProcessRecord::trialCalls)
                            .sum();
                    return when(
                            served < requests.ok() || served > attempts + dropped,
                            () -> FindingId.COUNT_MISMATCH.found(
                                    "in round %d of fork %d the provider counted %s calls, against %s ok and %s failed%s"
                                            .formatted(
                                                    trial.round(),
                                                    trial.fork(),
                                                    count(served),
                                                    count(requests.ok()),
                                                    count(requests.failed()),
                                                    attempts == requests.total()
                                                            ? ""
                                                            : " in " + count(attempts) + " attempts"),
                                    "something else called the provider, or replies were miscounted; do not use this cell"));
                });
    }

    static Stream<Finding> unequalImports(Evidence cell) {
        Traffic traffic = cell.traffic();
        var lengths =
                traffic.results().stream().mapToDouble(LoadResult::seconds).summaryStatistics();
        return when(
                traffic.statedOverlap() < Traffic.ALIKE,
                () -> FindingId.UNEQUAL_WINDOWS.found(
                        "the results ran from %s to %s s. Their rates add up to %s/s, but never all held at once; the total is taken over the longest, and so is a floor"
                                .formatted(
                                        figure(lengths.getMin()),
                                        figure(lengths.getMax()),
                                        figure(traffic.stated().stream()
                                                .mapToDouble(ImportedResult::throughput)
                                                .sum())),
                        "run each for the same time (ab -t, wrk -d), and start them together"));
    }

    static Stream<Finding> unequalWindows(Evidence cell) {
        return cell.trials().stream().flatMap(trial -> {
            Plan plan = cell.run().header().plan();
            var lengths =
                    trial.drivers().stream().mapToDouble(LoadResult::seconds).summaryStatistics();
            if (plan.requests() != null) {
                return when(
                        lengths.getCount() > 1,
                        () -> FindingId.UNEQUAL_WINDOWS.found(
                                "each driver ran to a count, and took from %s to %s s; the total is taken over the longest, and so is a floor"
                                        .formatted(figure(lengths.getMin()), figure(lengths.getMax())),
                                "use duration in place of requests"));
            }
            double late = trial.drivers().stream()
                            .mapToLong(LoadResult::lateNanos)
                            .max()
                            .orElse(0)
                    / 1e9;
            double apart = Math.max(
                    late - Units.seconds(Timing.of(plan, cell.settings()).leadIn()),
                    lengths.getMax() - lengths.getMin() - LENGTH_SLACK_SECONDS);
            return when(
                    apart > MISALIGNED * lengths.getMax(),
                    () -> FindingId.UNEQUAL_WINDOWS.found(
                            "a driver missed %s s of the %s s window"
                                    .formatted(figure(apart), figure(lengths.getMax())),
                            "raise duration, or use driver: builtin"));
        });
    }
}
