package rpcbench.runner.hosts;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Targets;
import rpcbench.model.service.TargetFiles;

/** The hosts that a plan uses. Closing it ends every agent, and with them every process and pod. */
public final class AgentConnections implements AutoCloseable {
    private final Map<HostSpec, AgentConnection> hosts = new LinkedHashMap<>();
    private final Map<HostSpec, Set<String>> programs = new LinkedHashMap<>();
    private final Set<Map.Entry<HostSpec, HostSpec>> routes = new LinkedHashSet<>();

    private Targets staged = new Targets();

    public AgentConnections(Plan plan, Installation installation, Pods pods) {
        this(plan, host -> new AgentProcess(host, Host.of(host, pods), installation));
    }

    /** For a plan that starts no process and names no host. */
    public static AgentConnections inThisProcess(Plan plan, TargetFiles files) {
        return new AgentConnections(plan, host -> new InProcessAgent(files));
    }

    public AgentConnections(Plan plan, Function<HostSpec, AgentConnection> connector) {
        for (Settings cell : plan.cells()) {
            List<HostSpec> providers = IntStream.range(0, plan.providersOf(cell))
                    .mapToObj(plan.hosts()::provider)
                    .toList();
            providers.forEach(host -> programsOf(host).add("provider"));
            for (int i = 0; i < cell.get(Keys.CONSUMERS); i++) {
                HostSpec consumer = plan.hosts().consumer(i);
                programsOf(consumer).add(cell.viaConsumer() ? "consumer" : "agent");
                providers.stream()
                        .filter(provider -> !provider.equals(consumer))
                        .forEach(provider -> routes.add(Map.entry(consumer, provider)));
            }
        }
        programs.keySet().forEach(host -> hosts.put(host, connector.apply(host)));
    }

    /**
     * Names every host that cannot be reached.
     *
     * @param install false to leave nothing on the hosts, which then can only be examined
     */
    public void open(ParallelTasks tasks, boolean install) {
        // A scheduler places pods in the order they come. Consumers that came first could spread over every node.
        tasks.forEach(
                hosts.values().stream()
                        .filter(connection -> programsOf(connection.spec()).contains("provider"))
                        .toList(),
                AgentConnection::request);
        tasks.forEach(
                hosts.values(), connection -> connection.open(install ? programsOf(connection.spec()) : Set.of()));
    }

    /** Gives every host the targets, and the files that they name. */
    public void stage(Targets targets, ParallelTasks tasks) {
        staged = targets;
        if (!targets.live().isEmpty()) {
            tasks.forEach(
                    hosts.values(),
                    connection -> connection
                            .agent()
                            .uploadTargets(targets.live(), targets.sources().read()));
        }
    }

    /** The same again, for a plan that has gained targets which name no new file. */
    public void stageMore(Plan plan, ParallelTasks tasks) {
        staged.addFrom(plan);
        stage(staged, tasks);
    }

    public AgentConnection host(HostSpec host) {
        return requireNonNull(hosts.get(host));
    }

    public List<AgentConnection> hosts() {
        return List.copyOf(hosts.values());
    }

    /** Each consumer host with each other host whose providers it calls. */
    public List<Map.Entry<HostSpec, HostSpec>> routes() {
        return List.copyOf(routes);
    }

    @Override
    public void close() {
        new ParallelTasks().forEach(hosts.values(), AgentConnection::close);
    }

    private Set<String> programsOf(HostSpec host) {
        return programs.computeIfAbsent(host, unseen -> new TreeSet<>());
    }
}
