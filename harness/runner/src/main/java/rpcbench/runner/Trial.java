package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import rpcbench.agent.Agent;
import rpcbench.model.Extras;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.ProcessRecord;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.Census;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.control.Preparation;
import rpcbench.wire.control.Sample;
import rpcbench.wire.settings.Choices;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** One turn of one cell on a rig: prepare, drive a window, and drain. Whatever happens, it leaves nothing queued for the next. */
final class Trial {
    private final TrialParticipants cast;
    private final Settings cell;
    private final Footprints footprints;
    private final ParallelTasks tasks;

    Trial(Settings cell, RunningJvms rig, ParallelTasks tasks) {
        this.cell = cell;
        this.tasks = tasks;
        cast = TrialParticipants.of(cell, rig);
        footprints = rig.footprints();
    }

    List<RunningJvm> running() {
        return cast.running();
    }

    /** Load that is not measured, and so has no idle connections, restart or journal. */
    TrialOutcome rehearse(LoadAmount dose) {
        return run(dose, cast.running(), false, MeasurementWindow::drive);
    }

    /** @param keeping used if it is a soak */
    TrialOutcome measure(LoadAmount dose, JournalWriter.Keeping keeping) {
        boolean holds = cell.get(Keys.IDLE) > 0;
        boolean restarts = cell.get(Keys.OUTAGE) == Choices.Outage.RESTART;
        boolean soaks = !restarts && dose.isSoak();
        Map<RunningJvm, Census> atStart = soaks && !holds ? footprints.census(cast.running()) : Map.of();
        TrialOutcome outcome = restarts
                ? run(dose, cast.consumers(), holds, MeasurementWindow::driveThroughRestart)
                : run(
                        dose,
                        cast.running(),
                        holds,
                        soaks ? window -> JournalWriter.driveAndKeep(window, cast, keeping) : MeasurementWindow::drive);
        return outcome.with(holds ? footprints.ofIdle(cast.providers()) : footprints.since(atStart));
    }

    private TrialOutcome run(
            LoadAmount dose, List<RunningJvm> watched, boolean holds, Consumer<MeasurementWindow> drive) {
        Map<RunningJvm, Sample> before;
        MeasurementWindow window;
        Map<AgentConnection, Agent.Watched> seen;
        IdleConnectionCounts held;
        try (IdleConnections idle = holds ? hold() : null) {
            before = prepare(dose);
            window = new MeasurementWindow(cast, dose, watched, tasks);
            drive.accept(window);
            seen = window.endWatch();
            held = idle == null ? null : idle.total();
        } catch (PeerException e) {
            try {
                settle();
            } catch (PeerException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
        Map<RunningJvm, Sample> after = settle();
        Function<AgentConnection, Agent.Watched> on = station -> requireNonNull(seen.get(station));
        Map<String, Long> jit = new HashMap<>();
        after.forEach((jvm, sample) -> jit.put(jvm.name(), sample.jvm().jitMillis()));
        cast.drivers()
                .forEach(station ->
                        jit.put(station.spec().name(), on.apply(station).ownJitMillis()));
        return new TrialOutcome(
                window.startMillis(),
                window.outputs(),
                watched.stream()
                        .map(jvm -> record(
                                jvm,
                                on.apply(jvm.station()),
                                requireNonNull(before.get(jvm)).calls(),
                                requireNonNull(after.get(jvm)).calls()))
                        .toList(),
                cast.stations().stream().map(on).map(Agent.Watched::host).toList(),
                jit,
                new Extras(null, window.restart(), held, List.of(), false));
    }

    private IdleConnections hold() {
        return footprints.hold(
                cast.runningProviders(),
                () -> new IdleConnections(
                        cast.drivers(),
                        tasks,
                        share -> new HoldSpec(
                                cell,
                                cast.endpoints(),
                                share,
                                cell.get(Keys.IDLE),
                                Duration.ZERO,
                                true,
                                null,
                                List.of())));
    }

    private Map<RunningJvm, Sample> prepare(LoadAmount dose) {
        return tasks.byItem(
                cast.running(),
                jvm -> jvm.agent()
                        .prepare(
                                jvm.name(),
                                new Preparation(
                                        cell, cast.endpoints(), jvm.slot().index(), dose.sleeps())));
    }

    /** Consumers first: they may still be sending, and some providers are busy until the connections close. */
    private Map<RunningJvm, Sample> settle() {
        Duration limit = cell.driverTimeout()
                .plus(cell.get(Keys.WORKLOAD).longestSleep())
                .plusSeconds(5);
        Function<RunningJvm, Sample> settle = jvm -> jvm.agent().settle(jvm.name(), limit);
        Map<RunningJvm, Sample> after = new HashMap<>(tasks.byItem(cast.consumers(), settle));
        after.putAll(tasks.byItem(cast.runningProviders(), settle));
        return after;
    }

    private static ProcessRecord record(
            RunningJvm jvm, Agent.Watched watched, Sample.Calls before, Sample.Calls after) {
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
}
