package rpcbench.runner;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.LaunchRecord;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.Plan;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.MemoryBatches;

/** Checks that each host has the memory, tools and limits that the plan needs. It changes nothing. */
public final class HostChecks {
    /** Descriptors for a JVM's jars, logs and selectors. */
    private static final int SPARE_FILES = 256;

    private static final Map<String, String> PACKAGES =
            Map.of("ab", "apache2-utils (macOS has ab already)", "wrk", "wrk (macOS: brew install wrk)");

    private final Plan plan;
    private final AgentConnections agents;
    private final Map<String, Problem> problems = new LinkedHashMap<>();
    private final Map<Map.Entry<HostSpec, String>, Integer> javaFeatures = new HashMap<>();
    private final List<LaunchRecord.Link> links = new CopyOnWriteArrayList<>();

    /** How much a problem matters. */
    public enum Severity {
        /** The run can go ahead, but a figure may suffer. */
        WARNING,
        /** The plan asks for what the host does not have. */
        UNMET,
        UNREACHABLE
    }

    public record Problem(Severity severity, String text, String fix) {
        @Override
        public String toString() {
            return text + "\n  fix: " + fix;
        }
    }

    HostChecks(PreparedPlan prepared, AgentConnections agents, ParallelTasks tasks) {
        this.agents = agents;
        plan = prepared.plan();
        MemoryBatches batches = new MemoryBatches(
                plan, prepared.profiles(), host -> agents.host(host).facts());
        List<Integer> largestFirst = IntStream.range(0, plan.cells().size())
                .boxed()
                .sorted(Comparator.comparing(
                                (Integer cell) -> connections(plan.cells().get(cell)))
                        .reversed())
                .toList();
        for (int index : largestFirst) {
            Settings cell = plan.cells().get(index);
            batches.shortfall(List.of(index))
                    .ifPresent(shortfall -> report(
                            shortfall.host(),
                            "memory",
                            Severity.UNMET,
                            "has %s MB of memory free, and one cell's JVMs need %s MB"
                                    .formatted(
                                            Units.count(shortfall.availableBytes() >> 20),
                                            Units.count(shortfall.neededBytes() >> 20)),
                            "add --set provider-jvm=small --set consumer-jvm=small"));
            IntStream.range(0, cell.providers())
                    .forEach(i -> checkProviderHost(plan.hosts().provider(i), cell));
            IntStream.range(0, cell.get(Keys.CONSUMERS))
                    .forEach(i -> checkConsumerHost(plan.hosts().consumer(i), cell));
        }
        checkRoutes(tasks);
    }

    /** By host, in the plan's order. */
    public Map<HostSpec, HostFacts> facts() {
        Map<HostSpec, HostFacts> facts = new LinkedHashMap<>();
        agents.hosts().forEach(host -> facts.put(host.spec(), host.facts()));
        return facts;
    }

    public synchronized List<Problem> problems() {
        return List.copyOf(problems.values());
    }

    public List<LaunchRecord.Link> links() {
        return links.stream()
                .sorted(Comparator.comparing(LaunchRecord.Link::from).thenComparing(LaunchRecord.Link::to))
                .toList();
    }

    /** Passes on the warnings, and refuses with every other problem. */
    void requireFit(Consumer<String> warnings) {
        Map<Severity, List<String>> found = problems().stream()
                .collect(Collectors.groupingBy(
                        Problem::severity, Collectors.mapping(Problem::toString, Collectors.toList())));
        found.getOrDefault(Severity.WARNING, List.of()).forEach(warnings);
        List<String> unmet = found.getOrDefault(Severity.UNMET, List.of());
        List<String> unreachable = found.getOrDefault(Severity.UNREACHABLE, List.of());
        if (!unreachable.isEmpty()) {
            throw new PeerException(
                    Stream.concat(unreachable.stream(), unmet.stream()).collect(Collectors.joining("\n")));
        }
        BadInputException.throwIfAny(unmet);
    }

    private void checkProviderHost(HostSpec host, Settings cell) {
        HostFacts facts = agents.host(host).facts();
        checkJava(host, cell);
        checkOpenFiles(host, connections(cell));
        if (facts.somaxconn() != null && facts.somaxconn() < cell.get(Keys.BACKLOG)) {
            report(
                    host,
                    "somaxconn",
                    Severity.WARNING,
                    "cuts every backlog to %d, and the plan asks for %d"
                            .formatted(facts.somaxconn(), cell.get(Keys.BACKLOG)),
                    "sudo sysctl -w net.core.somaxconn=" + cell.get(Keys.BACKLOG));
        }
    }

    private void checkJava(HostSpec host, Settings cell) {
        Optional<String> jdk = cell.get(Keys.PROVIDER_JAVA);
        String subject = "java " + jdk.orElse("");
        int needed = cell.minimumJava();
        String fix = "add --set provider-java=<the folder of a JDK %d or later%s>"
                .formatted(needed, host.isLocal() ? "" : " on that host");
        try {
            AgentConnection connection = agents.host(host);
            int found = jdk.isEmpty()
                    ? connection.facts().javaFeature()
                    : javaFeatures.computeIfAbsent(
                            Map.entry(host, jdk.get()),
                            unseen -> connection.agent().javaFeature(jdk.get()));
            if (found < needed) {
                report(
                        host,
                        subject,
                        Severity.UNMET,
                        "has Java %d%s, and %s needs Java %d or later"
                                .formatted(
                                        found,
                                        jdk.map(path -> " in " + path).orElse(""),
                                        cell.text(Keys.SERVER)
                                                + (cell.has(Keys.THREADS) && cell.hasVirtualThreads()
                                                        ? " on virtual threads"
                                                        : ""),
                                        needed),
                        fix);
            }
        } catch (PeerException e) {
            report(host, subject, Severity.UNMET, "cannot run provider-java: " + e.getMessage(), fix);
        }
    }

    private void checkConsumerHost(HostSpec host, Settings cell) {
        HostFacts facts = agents.host(host).facts();
        String driver = cell.text(Keys.DRIVER);
        if (PACKAGES.containsKey(driver) && !facts.tools().containsKey(driver)) {
            report(
                    host,
                    driver,
                    Severity.UNMET,
                    "has no " + driver + " on its PATH",
                    "sudo apt-get install " + PACKAGES.get(driver));
        }
        int sockets = cell.get(Keys.CONCURRENCY)
                + (cell.viaConsumer() ? Math.min(cell.get(Keys.CONCURRENCY), cell.get(Keys.CONSUMER_THREADS)) : 0);
        // A relay holds two sockets for each connection that it passes on.
        int relayed = cell.get(Keys.RTT).isZero() ? 0 : 2 * (cell.get(Keys.CONCURRENCY) + cell.get(Keys.IDLE));
        checkOpenFiles(host, sockets + cell.get(Keys.IDLE) + relayed);
        boolean loopback = cell.hasTarget()
                ? cell.text(Keys.TARGET).matches(".*//(127\\.|localhost).*")
                : host.equals(plan.hosts().provider(0))
                        || agents.host(plan.hosts().provider(0)).address().startsWith("127.");
        sockets += loopback ? 0 : cell.get(Keys.IDLE) / Math.max(1, cell.providers());
        boolean churns = !loopback
                && (cell.viaConsumer() ? cell.hasClient(ClientTrait.CONNECTION_PER_CALL) : !cell.get(Keys.KEEP_ALIVE));
        if (facts.localPorts() != null && facts.localPorts() < (churns ? 28_000 : sockets)) {
            report(
                    host,
                    "ports",
                    facts.localPorts() < sockets ? Severity.UNMET : Severity.WARNING,
                    "has only %s local ports".formatted(Units.count(facts.localPorts())),
                    "sudo sysctl -w net.ipv4.ip_local_port_range='10000 65000'");
        }
        if (churns && facts.tcpTwReuse() != null && facts.tcpTwReuse() != 1) {
            report(
                    host,
                    "tw-reuse",
                    Severity.WARNING,
                    "keeps each closed connection's port for 60 s, and the plan opens a connection for each call",
                    "sudo sysctl -w net.ipv4.tcp_tw_reuse=1");
        }
    }

    private void checkOpenFiles(HostSpec host, int sockets) {
        long limit = agents.host(host).facts().maxOpenFiles();
        int needed = sockets + SPARE_FILES;
        if (limit < needed) {
            report(
                    host,
                    "open-files",
                    Severity.UNMET,
                    "allows %s open files, and the plan needs %s".formatted(Units.count(limit), Units.count(needed)),
                    "echo \"$USER - nofile " + Math.max(needed, 65_536)
                            + "\" | sudo tee /etc/security/limits.d/rpcbench.conf, then log in again");
        }
    }

    private void checkRoutes(ParallelTasks tasks) {
        Map<HostSpec, Integer> ports = new ConcurrentHashMap<>();
        tasks.forEach(
                agents.routes().stream().map(Map.Entry::getValue).distinct().toList(), host -> {
                    AgentConnection connection = agents.host(host);
                    try {
                        ports.put(host, connection.agent().listen(connection.bind()));
                    } catch (PeerException e) {
                        report(
                                host,
                                "bind",
                                Severity.UNREACHABLE,
                                String.valueOf(e.getMessage()),
                                "give it an \"address:\" that it has, or behind NAT a \"bind:\" as well");
                    }
                });
        // One at a time, so that the handshakes do not slow each other.
        for (Map.Entry<HostSpec, HostSpec> route : agents.routes()) {
            Integer port = ports.get(route.getValue());
            if (port != null) {
                tasks.forEach(List.of(route), each -> checkRoute(each.getKey(), each.getValue(), port));
            }
        }
    }

    private void checkRoute(HostSpec from, HostSpec to, int port) {
        String address = agents.host(to).address();
        try {
            links.add(new LaunchRecord.Link(
                    from.name(), to.name(), agents.host(from).agent().roundTripMillis(address, port)));
        } catch (PeerException e) {
            report(
                    from,
                    "reach " + to.name(),
                    Severity.UNREACHABLE,
                    "cannot reach %s at %s, port %d: %s".formatted(to.describe(), address, port, e.getMessage()),
                    "give the provider host an \"address:\" that consumers reach, and let TCP from them in on it: sudo ufw allow proto tcp from "
                            + agents.host(from).address());
        }
    }

    private static int connections(Settings cell) {
        return (cell.get(Keys.CONCURRENCY) + cell.get(Keys.IDLE) / Math.max(1, cell.providers()))
                * cell.get(Keys.CONSUMERS);
    }

    /** Only the first of each subject on a host is kept. */
    private synchronized void report(HostSpec host, String subject, Severity severity, String text, String fix) {
        problems.putIfAbsent(
                host.name() + " " + subject, new Problem(severity, "host " + host.describe() + " " + text, fix));
    }
}
