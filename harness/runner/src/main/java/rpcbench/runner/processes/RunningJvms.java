package rpcbench.runner.processes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import rpcbench.agent.Agent;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.ServiceFacts;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;

/** The running JVMs of some cells. */
public final class RunningJvms implements AutoCloseable {
    private final Plan plan;
    private final Cluster cluster;

    private final Map<JvmSpec, List<Integer>> cellsOf = new LinkedHashMap<>();
    private final Map<JvmSpec, RunningJvm> jvms = new ConcurrentHashMap<>();
    private final Map<JvmSpec, String> startErrors = new ConcurrentHashMap<>();

    public RunningJvms(Plan plan, List<Integer> cells, Cluster cluster) {
        this.plan = plan;
        this.cluster = cluster;
        cells.forEach(cell -> JvmSpec.of(plan, plan.cells().get(cell))
                .forEach(spec -> cellsOf.computeIfAbsent(spec, unseen -> new ArrayList<>())
                        .add(cell)));
    }

    public Cluster cluster() {
        return cluster;
    }

    /** How many are still to be started. */
    public int unstarted() {
        return cellsOf.size() - jvms.size();
    }

    /** Gives up the processes of these cells, which then outlive {@link #close}. */
    public List<RunningJvm> handOver(List<Integer> cells) {
        List<RunningJvm> kept = cellsOf.entrySet().stream()
                .filter(spec -> cells.containsAll(spec.getValue()))
                .flatMap(spec -> Stream.ofNullable(jvms.get(spec.getKey())))
                .filter(jvm -> failureOf(jvm).isEmpty())
                .toList();
        jvms.values().removeAll(kept);
        return kept;
    }

    /** Takes processes that an earlier launch has handed over, and returns the cells that they serve. */
    public List<Integer> takeOver(List<RunningJvm> running) {
        running.forEach(jvm -> jvms.put(jvm.spec(), jvm));
        return running.stream()
                .flatMap(jvm -> cellsOf.getOrDefault(jvm.spec(), List.of()).stream())
                .toList();
    }

    /**
     * A JVM that fails to start does not stop the others: {@link #failureOf} reports it.
     *
     * @param flags gives the text of each one's argument file
     */
    public void start(int launch, Function<JvmSpec, String> flags) {
        List<JvmSpec> specs = cellsOf.keySet().stream()
                .filter(spec -> !jvms.containsKey(spec))
                .toList();
        Map<String, Semaphore> permits = new ConcurrentHashMap<>();
        cluster.tasks().forEach(specs, spec -> {
            AgentConnection connection = cluster.agents().host(spec.host());
            String kind = spec.command() != null
                    ? "service"
                    : spec.role() == Role.PROVIDER
                            ? "provider-" + spec.settings().text(Keys.SERVER)
                            : "consumer";
            String name = "%s-%d-%d".formatted(kind, launch, specs.indexOf(spec) + 1);
            // A few at a time on each machine, so that none starves past its start limit.
            Semaphore permit = permits.computeIfAbsent(
                    connection.facts().machine(),
                    machine -> new Semaphore(connection.facts().cores() + 1));
            permit.acquireUninterruptibly();
            try {
                jvms.put(spec, new RunningJvm(name, spec, connection, null, null));
                jvms.put(spec, start(name, spec, connection, flags));
                if (spec.isDown()) {
                    connection.agent().stop(name);
                }
            } catch (PeerException e) {
                startErrors.put(spec, String.valueOf(e.getMessage()));
            } finally {
                permit.release();
            }
        });
    }

    /** In place of {@link #start}, for a cell with a command: gives its service a port, so that its load can be prepared before it runs. */
    public void reserveService(int launch, Settings cell) {
        JvmSpec spec = JvmSpec.of(plan, cell).get(0);
        AgentConnection host = cluster.agents().host(spec.host());
        String name = "service-" + launch + "-1";
        jvms.put(spec, new RunningJvm(name, spec, host, null, null));
        int port = host.agent().reserveService(name, cell.text(Keys.TARGET));
        jvms.put(spec, new RunningJvm(name, spec, host, new ServiceFacts(port, List.of(), Map.of()), null));
    }

    /** Runs the command of that service, and returns as soon as callers could find it. */
    public Agent.StartedService startService(Settings cell) {
        RunningJvm reserved = of(cell).get(0);
        Agent.StartedService service = cluster.tasks()
                .map(List.of(reserved), jvm -> startService(jvm.name(), jvm.spec(), jvm.host()))
                .get(0);
        jvms.put(
                reserved.spec(),
                new RunningJvm(reserved.name(), reserved.spec(), reserved.host(), reserved.facts(), service.pid()));
        return service;
    }

    public List<RunningJvm> of(Settings cell) {
        return JvmSpec.of(plan, cell).stream()
                .map(spec -> requireNonNull(jvms.get(spec)))
                .toList();
    }

    /** Where each of the cell's drivers runs. */
    public List<AgentConnection> drivers(Settings cell) {
        return IntStream.range(0, cell.get(Keys.CONSUMERS))
                .mapToObj(i -> cluster.agents().host(plan.hosts().consumer(i)))
                .toList();
    }

    /** What keeps the cell from running, if anything: a lost host, or a JVM that died or hung. */
    public Optional<TrialRecord.Failure> failureOf(Settings cell) {
        Optional<TrialRecord.Failure> died =
                of(cell).stream().flatMap(jvm -> failureOf(jvm).stream()).findFirst();
        return Stream.concat(of(cell).stream().map(RunningJvm::host), drivers(cell).stream())
                .distinct()
                .flatMap(connection -> connection.loss().stream())
                .map(loss -> new TrialRecord.Failure(loss, null, false))
                .findFirst()
                .or(() -> died);
    }

    public List<LaunchRecord.Started> started() {
        return cellsOf.entrySet().stream()
                .filter(spec -> jvms.containsKey(spec.getKey()) && !startErrors.containsKey(spec.getKey()))
                .map(spec -> {
                    RunningJvm jvm = requireNonNull(jvms.get(spec.getKey()));
                    return new LaunchRecord.Started(
                            jvm.name(),
                            jvm.spec().role(),
                            jvm.spec().host().name(),
                            spec.getValue(),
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
                LoggerFactory.getLogger(RunningJvms.class)
                        .debug("the host is unreachable, and its agent ends the process", lostHost);
            }
        });
    }

    private static RunningJvm start(String name, JvmSpec spec, AgentConnection host, Function<JvmSpec, String> flags) {
        if (spec.command() == null) {
            return new RunningJvm(
                    name, spec, host, host.agent().start(spec.launch(name, host, flags.apply(spec))), null);
        }
        Agent.StartedService service = startService(name, spec, host);
        return new RunningJvm(name, spec, host, new ServiceFacts(service.port(), List.of(), Map.of()), service.pid());
    }

    private static Agent.StartedService startService(String name, JvmSpec spec, AgentConnection host) {
        return host.agent()
                .startService(
                        name,
                        spec.settings().text(Keys.TARGET),
                        host.bind(),
                        spec.host().isLocal());
    }

    private Optional<TrialRecord.Failure> failureOf(RunningJvm jvm) {
        try {
            return Optional.ofNullable(jvm.agent().failureOf(jvm.name()))
                    .or(() -> Optional.ofNullable(startErrors.get(jvm.spec()))
                            .map(error ->
                                    new TrialRecord.Failure(error, jvm.spec().role(), false)));
        } catch (PeerException lostHost) {
            return Optional.empty();
        }
    }
}
