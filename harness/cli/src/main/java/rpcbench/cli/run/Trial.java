package rpcbench.cli.run;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.cli.hosts.Station;
import rpcbench.cli.hosts.Tasks;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.Held;
import rpcbench.model.HoldSpec;
import rpcbench.model.HostRecord;
import rpcbench.model.LoadSpec;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.Search;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Timing;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.Census;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.control.Preparation;
import rpcbench.wire.control.Sample;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** One turn of one cell on a rig: prepare, start every driver at one moment, watch the window, and drain. */
final class Trial {
    /** Time for the order to start to reach every host, beside the round trips that it takes. */
    private static final Duration NOTICE = Duration.ofMillis(20);

    /** A provider that restarts is killed after this part of the window. */
    private static final int KILLED_AFTER = 6;

    private final Settings cell;
    private final Rig rig;
    private final Tasks tasks;
    private final List<Jvm> providers;
    private final List<Jvm> consumers;
    private final List<Jvm> running;
    private final List<Station> drivers;
    private final List<Station> stations;

    /**
     * How much load to make.
     *
     * @param sleeps false to skip the workload's sleeps
     */
    record Dose(
            Duration leadIn,
            @Nullable Duration window,
            @Nullable Integer requests,
            boolean sleeps,
            long seed) {}

    /** @param jitMillis the total compile time so far of each JVM that took part, the generators' included */
    record Outcome(
            long startMillis,
            List<Driver.Output> outputs,
            List<ProcessRecord> processes,
            List<HostRecord> hosts,
            Map<String, Long> jitMillis,
            Extras extras) {
        TrialRecord record(int cell, int fork, int round, int launch, Search.@Nullable Step step) {
            return new TrialRecord(
                    cell,
                    fork,
                    round,
                    launch,
                    startMillis,
                    null,
                    outputs.stream().map(Driver.Output::result).toList(),
                    outputs.stream().map(Driver.Output::ticks).toList(),
                    processes,
                    hosts,
                    new Extras(step, extras.restart(), extras.held(), extras.footprints(), extras.cutShort()));
        }

        boolean timedOut() {
            return outputs.stream().anyMatch(output -> output.result().errors().containsKey(FailureKind.TIMEOUT));
        }

        double throughput() {
            return outputs.stream()
                    .mapToDouble(output -> output.result().throughput())
                    .sum();
        }
    }

    Trial(Settings cell, Rig rig, Tasks tasks) {
        this.cell = cell;
        this.rig = rig;
        this.tasks = tasks;
        List<Jvm> jvms = rig.jvms(cell);
        providers =
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.PROVIDER).toList();
        consumers =
                jvms.stream().filter(jvm -> jvm.slot().role() == Role.CONSUMER).toList();
        running = jvms.stream().filter(jvm -> !jvm.slot().isDown()).toList();
        drivers = rig.drivers(cell);
        stations = Stream.concat(jvms.stream().map(Jvm::station), drivers.stream())
                .distinct()
                .toList();
    }

    List<Jvm> running() {
        return running;
    }

    /** Load that is not measured, and so has no idle connections, restart or journal. */
    Outcome rehearse(Dose dose) {
        return run(dose, null);
    }

    /**
     * Whatever happens, nothing of this trial is left queued for the next.
     *
     * @param keeping absent for a rehearsal
     */
    Outcome run(Dose dose, Chronicle.@Nullable Keeping keeping) {
        boolean restarts = keeping != null && cell.get(Keys.OUTAGE) == Choices.Outage.RESTART;
        boolean soaks = keeping != null
                && !restarts
                && dose.window() != null
                && dose.window().compareTo(Timing.SOAK) >= 0;
        boolean holds = keeping != null && cell.get(Keys.IDLE) > 0;
        List<Jvm> watched = restarts ? consumers : running;
        Map<Jvm, Census> atStart = soaks && !holds ? rig.footprints().census(running) : Map.of();
        Map<Jvm, Sample> before;
        Window window;
        Held held;
        try (Holders idle = holds ? hold() : null) {
            before = prepare(dose);
            window = load(dose, watched, restarts, soaks ? keeping : null);
            held = idle == null ? null : idle.total();
        } catch (PeerException e) {
            try {
                settle();
            } catch (PeerException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
        Map<Jvm, Sample> after = settle();
        Map<String, Long> jit = new HashMap<>();
        after.forEach((jvm, sample) -> jit.put(jvm.name(), sample.jvm().jitMillis()));
        drivers.forEach(
                station -> jit.put(station.spec().name(), window.of(station).ownJitMillis()));
        List<ProcessRecord> processes = watched.stream()
                .map(jvm -> record(
                        jvm,
                        window.of(jvm.station()),
                        requireNonNull(before.get(jvm)).calls(),
                        requireNonNull(after.get(jvm)).calls()))
                .toList();
        List<Extras.Footprint> footprints =
                holds ? rig.footprints().ofIdle(providers) : rig.footprints().since(atStart);
        return new Outcome(
                window.startMillis(),
                window.outputs(),
                processes,
                stations.stream().map(station -> window.of(station).host()).toList(),
                jit,
                new Extras(null, window.restart(), held, footprints, false));
    }

    private Holders hold() {
        List<Endpoint> endpoints = providers.stream().map(Jvm::endpoint).toList();
        return rig.footprints()
                .hold(
                        providers.stream().filter(running::contains).toList(),
                        () -> new Holders(
                                drivers,
                                tasks,
                                share -> new HoldSpec(
                                        cell,
                                        endpoints,
                                        share,
                                        cell.get(Keys.IDLE),
                                        Duration.ZERO,
                                        true,
                                        null,
                                        List.of())));
    }

    private Map<Jvm, Sample> prepare(Dose dose) {
        List<Endpoint> endpoints = providers.stream().map(Jvm::endpoint).toList();
        return ask(
                running,
                jvm -> jvm.agent()
                        .prepare(
                                jvm.name(),
                                new Preparation(cell, endpoints, jvm.slot().index(), dose.sleeps())));
    }

    private Window load(Dose dose, List<Jvm> watched, boolean restarts, Chronicle.@Nullable Keeping keeping) {
        List<Integer> shares = IntStream.range(0, drivers.size()).boxed().toList();
        Duration leadIn = dose.leadIn();
        tasks.forEach(
                shares,
                share -> drivers.get(share)
                        .agent()
                        .arm(new LoadSpec(
                                cell,
                                targets(share),
                                leadIn,
                                dose.window(),
                                dose.requests(),
                                share,
                                dose.seed(),
                                true)));
        Map<Station, Station.Clock> clocks = ask(stations, Station::clock);
        long slowest = clocks.values().stream()
                .mapToLong(Station.Clock::roundTripNanos)
                .max()
                .orElseThrow();
        long start = System.nanoTime() + NOTICE.toNanos() + 3 * slowest + stations.size() * 2_000_000L;
        long startMillis = System.currentTimeMillis()
                + Duration.ofNanos(start - System.nanoTime()).plus(leadIn).toMillis();
        ToLongFunction<Station> startOn =
                station -> start + requireNonNull(clocks.get(station)).offsetNanos();
        tasks.forEach(
                stations,
                station -> station.agent()
                        .beginWatch(
                                watched.stream()
                                        .filter(jvm -> jvm.station().equals(station))
                                        .map(Jvm::name)
                                        .toList(),
                                startOn.applyAsLong(station) + leadIn.toNanos(),
                                dose.window()));
        AtomicReference<Extras.Restart> restart = new AtomicReference<>();
        Map<Integer, Driver.Output> outputs = new ConcurrentSkipListMap<>();
        List<Runnable> work = new ArrayList<>();
        shares.forEach(share -> work.add(() ->
                outputs.put(share, drivers.get(share).agent().drive(share, startOn.applyAsLong(drivers.get(share))))));
        if (restarts) {
            Jvm victim = providers.get(0);
            work.add(() -> restart.set(victim.agent()
                    .restart(
                            victim.name(),
                            startOn.applyAsLong(victim.station()) + leadIn.toNanos(),
                            requireNonNull(dose.window()).dividedBy(KILLED_AFTER))));
        }
        Optional<Chronicle> chronicle = Optional.ofNullable(keeping)
                .map(journal -> new Chronicle(journal, startMillis, drivers, stations, watched));
        try {
            tasks.forEach(work, Runnable::run);
        } finally {
            chronicle.ifPresent(Chronicle::close);
        }
        return new Window(
                startMillis,
                List.copyOf(outputs.values()),
                ask(stations, station -> station.agent().endWatch()),
                restart.get());
    }

    private List<Endpoint> targets(int share) {
        if (cell.viaConsumer()) {
            return List.of(Endpoint.consumer(consumers.get(share).port(), cell.get(Keys.PAYLOAD)));
        }
        List<Endpoint> all = providers.stream().map(Jvm::endpoint).toList();
        return cell.get(Keys.BALANCE) == Choices.Balance.STICKY ? List.of(all.get(share % all.size())) : all;
    }

    /** Consumers first: they may still be sending, and some providers are busy until the connections close. */
    private Map<Jvm, Sample> settle() {
        Duration limit = cell.driverTimeout()
                .plus(cell.get(Keys.WORKLOAD).longestSleep())
                .plusSeconds(5);
        Function<Jvm, Sample> settle = jvm -> jvm.agent().settle(jvm.name(), limit);
        Map<Jvm, Sample> after = new HashMap<>(ask(consumers, settle));
        after.putAll(ask(providers.stream().filter(running::contains).toList(), settle));
        return after;
    }

    private <T, R> Map<T, R> ask(List<T> whom, Function<T, R> question) {
        return tasks.map(whom, one -> Map.entry(one, question.apply(one))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static ProcessRecord record(Jvm jvm, Agent.Watched watched, Sample.Calls before, Sample.Calls after) {
        Map<FailureKind, Long> failures = new EnumMap<>(FailureKind.class);
        after.failures()
                .forEach((kind, count) ->
                        failures.put(kind, count - before.failures().getOrDefault(kind, 0L)));
        failures.values().removeIf(count -> count == 0);
        return new ProcessRecord(
                jvm.name(),
                jvm.slot().role(),
                jvm.slot().host().name(),
                requireNonNull(watched.samples().get(jvm.name())),
                watched.residentBytes().getOrDefault(jvm.name(), 0L),
                after.count() - before.count(),
                failures,
                after.rejected() - before.rejected());
    }

    private record Window(
            long startMillis,
            List<Driver.Output> outputs,
            Map<Station, Agent.Watched> watched,
            Extras.@Nullable Restart restart) {
        Agent.Watched of(Station station) {
            return requireNonNull(watched.get(station));
        }
    }
}
