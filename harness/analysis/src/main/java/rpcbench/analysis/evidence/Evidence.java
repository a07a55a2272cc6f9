package rpcbench.analysis.evidence;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostRecord;
import rpcbench.model.LaunchRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.RunHeader;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.watch.ServiceWatch;

/** All that was measured of one cell.  */
public final class Evidence {
    private final Settings settings;
    private final Traffic traffic;
    private final List<TrialRecord> trials;
    private final List<TrialRecord.Failure> failures;
    private final List<Traffic> drivers;
    private final Histogram latency;
    private final List<ServiceWatch> watches;
    private final Run run;

    public Evidence(Run run, int cell) {
        this(
                run,
                run.header().plan().cells().get(cell),
                run.trials().stream().filter(trial -> trial.cell() == cell).toList());
    }

    /** Of some trials that ran with these settings. */
    public Evidence(Run run, Settings settings, List<TrialRecord> all) {
        this.run = run;
        this.settings = settings;
        Plan plan = run.header().plan();
        trials = all.stream().filter(trial -> trial.failure() == null).toList();
        failures =
                all.stream().map(TrialRecord::failure).filter(Objects::nonNull).toList();
        traffic = Traffic.of(
                trials,
                trials.stream().mapToDouble(trial -> trial.seconds(plan)).sum());
        drivers = IntStream.range(0, trials.isEmpty() ? 0 : settings.get(Keys.CONSUMERS))
                .mapToObj(share ->
                        trials.stream().map(trial -> trial.drivers().get(share)).toList())
                .map(results -> new Traffic(
                        results,
                        results.stream().mapToDouble(LoadResult::seconds).sum()))
                .toList();
        latency = traffic.latency();
        watches = trials.stream()
                .flatMap(trial -> trial.extras().get(ServiceWatch.FIELD).stream())
                .toList();
    }

    public Settings settings() {
        return settings;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Empty unless the cell's service was watched. */
    public Optional<ServiceUsage> service() {
        return watches.isEmpty() ? Optional.empty() : Optional.of(new ServiceUsage(watches));
    }

    /** Each consumer's part of the traffic. */
    public List<Traffic> drivers() {
        return drivers;
    }

    /** Merged once. Do not change it. */
    public Histogram latency() {
        return latency;
    }

    public long wholeTrials() {
        return trials.stream().filter(trial -> !trial.extras().cutShort()).count();
    }

    /** Whether the cell calls a target on the machine of its own generator. */
    public boolean targetIsLocal() {
        return settings.hasTarget()
                && traffic.details().stream()
                        .flatMap(detail -> detail.addresses().keySet().stream())
                        .anyMatch(address -> address.matches("127\\..*|\\[::1].*"));
    }

    /** Whether the service may have used the CPU of the run's hosts without being sampled, so that it looks like any other process. */
    public boolean serviceCpuIsUnaccounted() {
        return jvms(Role.PROVIDER).isEmpty() && (!settings.hasTarget() || targetIsLocal());
    }

    /** The most connections that one driver had open at the end of a second. */
    public int mostConnections() {
        return trials.stream()
                .flatMap(trial -> trial.ticks().stream())
                .flatMap(List::stream)
                .mapToInt(Tick::connections)
                .max()
                .orElse(0);
    }

    /** The mean length of one window. */
    public double windowSeconds() {
        return traffic.seconds() / Math.max(1, trials.size());
    }

    public boolean loadSharesCoresWithService() {
        RunHeader header = run().header();
        return targetIsLocal()
                || jvms(Role.PROVIDER).stream()
                        .anyMatch(provider -> IntStream.range(0, drivers.size())
                                .anyMatch(share ->
                                        header.host(provider.host()).sharesCoresWith(header.host(driverHost(share)))));
    }

    /** Those that have figures: whole ones, and soaks as far as their journals go. */
    public List<TrialRecord> trials() {
        return trials;
    }

    public List<TrialRecord.Failure> failures() {
        return failures;
    }

    public double meanLatencyNanos() {
        return latency.getMean();
    }

    /** The mean of a time that the built-in generator adds up over the requests that it timed. */
    public double meanNanos(ToLongFunction<LoadResult.Detail> total) {
        long timed = latency.getTotalCount();
        return timed == 0
                ? 0
                : (double) traffic.details().stream().mapToLong(total).sum() / timed;
    }

    public Run run() {
        return run;
    }

    public List<ProcessUsage> jvms(Role role) {
        return IntStream.range(
                        0, trials.isEmpty() ? 0 : trials.get(0).processes(role).size())
                .mapToObj(index -> new ProcessUsage(trials.stream()
                        .map(trial -> trial.processes(role).get(index))
                        .toList()))
                .toList();
    }

    public List<HostRecord> host(String name) {
        return trials.stream()
                .flatMap(trial -> trial.hosts().stream())
                .filter(host -> host.host().equals(name))
                .toList();
    }

    public List<String> hosts() {
        return trials.stream()
                .flatMap(trial -> trial.hosts().stream())
                .map(HostRecord::host)
                .distinct()
                .toList();
    }

    public double hostMean(String name, ToDoubleFunction<HostRecord> figure) {
        return host(name).stream().mapToDouble(figure).average().orElse(0);
    }

    public long hostTotal(String name, Function<HostRecord, @Nullable Long> counter) {
        return host(name).stream()
                .map(counter)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .sum();
    }

    /** The host's CPU quota, with the mean over the trials of how often it ran out. */
    public Optional<HostRecord.Quota> cpuQuota(String name) {
        List<HostRecord.Quota> quotas = host(name).stream()
                .map(HostRecord::cpuQuota)
                .filter(Objects::nonNull)
                .toList();
        return quotas.stream()
                .findFirst()
                .map(first -> new HostRecord.Quota(
                        first.cores(),
                        quotas.stream()
                                .mapToDouble(HostRecord.Quota::throttledShare)
                                .average()
                                .orElseThrow()));
    }

    /** The CPU that the drivers on some hosts used together, where 1 is one core. */
    public double driverCores(Predicate<String> onHost) {
        return IntStream.range(0, drivers.size())
                .filter(share -> onHost.test(driverHost(share)))
                .mapToDouble(share -> drivers.get(share).cpuCores())
                .sum();
    }

    public String driverHost(int share) {
        return run().header().plan().hosts().consumer(share).name();
    }

    /** The slowest idle round trip from this driver's host to one of the cell's providers, if they are on other hosts. */
    public OptionalDouble roundTripMillis(int share) {
        Set<String> providerHosts =
                jvms(Role.PROVIDER).stream().map(ProcessUsage::host).collect(Collectors.toSet());
        return run().launches().stream()
                .filter(launch -> launch.launch() == trials.get(0).launch())
                .flatMap(launch -> launch.links().stream())
                .filter(link -> link.from().equals(driverHost(share)) && providerHosts.contains(link.to()))
                .mapToDouble(LaunchRecord.Link::roundTripMillis)
                .max();
    }

    /** Failures of one kind as the consumers saw them. ab and wrk see only a status. */
    public long consumerFailures(FailureKind kind) {
        return jvms(Role.CONSUMER).stream()
                .mapToLong(jvm -> jvm.total(trial -> trial.trialFailures().getOrDefault(kind, 0L)))
                .sum();
    }

    /** Failures of one kind, by whoever saw more of them. */
    public long failed(FailureKind kind) {
        return Math.max(traffic.errors().getOrDefault(kind, 0L), consumerFailures(kind));
    }

    /** The text of one such failure, ready to follow a count; empty if there is none. */
    public String example(FailureKind kind) {
        Stream<Map<FailureKind, String>> consumers = jvms(Role.CONSUMER).stream()
                .flatMap(jvm -> jvm.trials().stream())
                .filter(trial -> trial.trialFailures().containsKey(kind))
                .map(trial -> trial.last().calls().examples());
        return Stream.concat(consumers, traffic.details().stream().map(LoadResult.Detail::examples))
                .map(examples -> examples.get(kind))
                .filter(Objects::nonNull)
                .findFirst()
                .map(text -> " (" + Words.quote(text) + ")")
                .orElse("");
    }
}
