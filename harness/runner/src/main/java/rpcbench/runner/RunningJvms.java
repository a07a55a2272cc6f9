package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** The running JVMs of some cells. */
final class RunningJvms implements AutoCloseable {
    private final Plan plan;
    private final AgentConnections fleet;
    private final ParallelTasks tasks;
    private final Footprints footprints;
    private final Map<JvmSpec, List<Integer>> cellsOf = new LinkedHashMap<>();
    private final Map<JvmSpec, RunningJvm> jvms = new ConcurrentHashMap<>();
    private final Map<JvmSpec, String> startErrors = new ConcurrentHashMap<>();

    RunningJvms(Plan plan, List<Integer> cells, AgentConnections fleet, ParallelTasks tasks) {
        this.plan = plan;
        this.fleet = fleet;
        this.tasks = tasks;
        footprints = new Footprints(tasks);
        cells.forEach(cell -> JvmSpec.of(plan, plan.cells().get(cell))
                .forEach(slot -> cellsOf.computeIfAbsent(slot, unseen -> new ArrayList<>())
                        .add(cell)));
    }

    Footprints footprints() {
        return footprints;
    }

    int size() {
        return cellsOf.size();
    }

    /** One that fails to start does not stop the others: {@link #failureOf} tells of it. */
    void start(int launch, Map<String, String> profiles) {
        List<JvmSpec> slots = List.copyOf(cellsOf.keySet());
        Map<String, Semaphore> turns = new ConcurrentHashMap<>();
        tasks.forEach(slots, slot -> {
            AgentConnection station = fleet.station(slot.host());
            String kind =
                    slot.role() == Role.PROVIDER ? "provider-" + slot.settings().text(Keys.SERVER) : "consumer";
            String name = "%s-%d-%d".formatted(kind, launch, slots.indexOf(slot) + 1);
            // A few at a time on each machine, so that none starves past its start limit.
            Semaphore turn = turns.computeIfAbsent(
                    station.facts().machine(),
                    machine -> new Semaphore(station.facts().cores() + 1));
            turn.acquireUninterruptibly();
            try {
                jvms.put(slot, new RunningJvm(name, slot, station, null));
                jvms.put(
                        slot,
                        new RunningJvm(
                                name, slot, station, station.agent().start(slot.launch(name, station, profiles))));
                if (slot.isDown()) {
                    station.agent().stop(name);
                }
            } catch (PeerException e) {
                startErrors.put(slot, String.valueOf(e.getMessage()));
            } finally {
                turn.release();
            }
        });
    }

    List<RunningJvm> jvms(Settings cell) {
        return JvmSpec.of(plan, cell).stream()
                .map(slot -> requireNonNull(jvms.get(slot)))
                .toList();
    }

    /** Where each of the cell's drivers runs. */
    List<AgentConnection> drivers(Settings cell) {
        return IntStream.range(0, cell.get(Keys.CONSUMERS))
                .mapToObj(i -> fleet.station(plan.hosts().consumer(i)))
                .toList();
    }

    /** What keeps the cell from running, if anything: a lost host, or a JVM that died or hung. */
    Optional<TrialRecord.Failure> failureOf(Settings cell) {
        Optional<TrialRecord.Failure> died =
                jvms(cell).stream().flatMap(jvm -> failureOf(jvm).stream()).findFirst();
        return Stream.concat(jvms(cell).stream().map(RunningJvm::station), drivers(cell).stream())
                .distinct()
                .flatMap(station -> station.loss().stream())
                .map(loss -> new TrialRecord.Failure(loss, null, false))
                .findFirst()
                .or(() -> died);
    }

    List<LaunchRecord.Started> started() {
        return cellsOf.entrySet().stream()
                .filter(slot -> jvms.containsKey(slot.getKey()) && !startErrors.containsKey(slot.getKey()))
                .map(slot -> {
                    RunningJvm jvm = requireNonNull(jvms.get(slot.getKey()));
                    return new LaunchRecord.Started(
                            jvm.name(),
                            jvm.slot().role(),
                            jvm.slot().host().name(),
                            slot.getValue(),
                            requireNonNull(jvm.facts()));
                })
                .toList();
    }

    /** Has tasks of its own, since it must also work after Ctrl-C. */
    @Override
    public void close() {
        new ParallelTasks().forEach(jvms.values(), jvm -> {
            try {
                jvm.agent().stop(jvm.name());
            } catch (PeerException lostHost) {
                LoggerFactory.getLogger(RunningJvms.class).debug("its agent has ended it", lostHost);
            }
        });
    }

    private Optional<TrialRecord.Failure> failureOf(RunningJvm jvm) {
        try {
            return Optional.ofNullable(jvm.agent().failureOf(jvm.name()))
                    .or(() -> Optional.ofNullable(startErrors.get(jvm.slot()))
                            .map(error ->
                                    new TrialRecord.Failure(error, jvm.slot().role(), false)));
        } catch (PeerException lostHost) {
            return Optional.empty();
        }
    }
}
