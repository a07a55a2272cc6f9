package rpcbench.runner.hosts;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.agent.AgentMain;
import rpcbench.core.LineReader;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.model.HostFacts;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.Caller;
import rpcbench.process.control.PeerException;

/** Starts an agent as a child process, on this machine or through ssh or kubectl, and talks to it. */
final class AgentProcess implements AgentConnection {
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration UPLOAD_LIMIT = Duration.ofMinutes(15);
    private static final int MAX_LOG_CHARS = 1 << 20;
    private static final int CLOCK_READINGS = 3;
    private static final int OUTPUT_LINES = 4;

    /** Runs its arguments in a UTF-8 locale. Without one, Java cannot handle a file name that is not ASCII. */
    private static final String IN_UTF_8 =
            "LC_ALL=$(locale -a 2>/dev/null | grep -aiE '^(C|en_US)[.]utf-?8$' | head -n 1);"
                    + " export LC_ALL=\"${LC_ALL:-C.UTF-8}\"; exec \"$@\"";

    private final HostSpec spec;
    private final Host host;
    private final Installation installation;
    private final Deque<String> lastOutput = new ArrayDeque<>();
    private final StringBuilder log = new StringBuilder();
    private volatile @Nullable Process process;
    private volatile @Nullable Caller caller;
    private volatile @Nullable HostFacts facts;
    private volatile String address = "";

    AgentProcess(HostSpec spec, Host host, Installation installation) {
        this.spec = spec;
        this.host = host;
        this.installation = installation;
    }

    @Override
    public HostSpec spec() {
        return spec;
    }

    @Override
    public HostFacts facts() {
        return requireNonNull(facts);
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public Agent agent() {
        return requireNonNull(caller).proxy(Agent.class, Units.MAX_TIME);
    }

    @Override
    public Optional<String> loss() {
        if (!requireNonNull(caller).hasEnded()) {
            return Optional.empty();
        }
        return Optional.of(
                ("host " + spec.describe() + " was lost. " + lastOutput() + " " + host.explainLoss()).strip());
    }

    /** From the quickest of a few exchanges, so the error is at most half of that round trip. */
    @Override
    public ClockOffset clockOffset() {
        Agent agent = agent();
        return Stream.generate(() -> {
                    long sent = System.nanoTime();
                    long theirs = agent.clockNanos();
                    long roundTrip = System.nanoTime() - sent;
                    return new ClockOffset(theirs - (sent + roundTrip / 2), roundTrip);
                })
                .limit(CLOCK_READINGS)
                .min(Comparator.comparingLong(ClockOffset::roundTripNanos))
                .orElseThrow();
    }

    @Override
    public List<String> classPath(String program) {
        List<Path> jars = installation.classPath(program);
        return host.cache().isPresent()
                ? jars.stream().map(JarUpload::nameOf).toList()
                : List.of(jars.get(0).toAbsolutePath().toString());
    }

    @Override
    public void request() {
        host.request();
    }

    @Override
    public void open(Set<String> programs) {
        try {
            host.create();
            address = spec.address() == null ? host.address() : spec.address();
            Caller connected = connect(programs);
            Threads.start("heartbeat", () -> beat(connected));
            facts = agent().facts(spec.name()).onNode(host.node());
        } catch (PeerException | IOException e) {
            Optional.ofNullable(process)
                    .ifPresent(started -> Threads.waitFor(() -> !started.isAlive(), Duration.ofSeconds(1)));
            Threads.sleep(Duration.ofMillis(100));
            String said = lastOutput();
            throw new PeerException("host %s cannot be used: %s%s"
                    .formatted(spec.describe(), said.isEmpty() ? e.getMessage() : said, advice(said)));
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(caller).ifPresent(Caller::hangUp);
        Process started = process;
        if (started != null) {

            Optional.ofNullable(caller)
                    .ifPresent(connected -> Threads.waitFor(connected::hasEnded, Duration.ofSeconds(5)));
            Threads.waitFor(() -> !started.isAlive(), Duration.ofSeconds(1));
            started.destroy();
        }
        host.destroy();
    }

    private Caller connect(Set<String> programs) throws IOException {
        List<String> agent = agentCommand();
        List<String> there = host.cache().isEmpty()
                ? agent
                : JarUpload.thenRun(host.cache().filter(cache -> !programs.isEmpty()), agent);
        // Ctrl-C goes to the whole process group. The harness alone should take it, and then end the agents in order.
        List<String> command = Stream.concat(
                        Stream.of("sh", "-c", "trap '' INT; exec \"$@\"", "sh"), host.command(there).stream())
                .toList();
        Process started = new ProcessBuilder(command).start();
        process = started;
        Threads.start("errors", () -> readErrors(started));
        if (host.cache().isPresent()) {
            CompletableFuture<Void> uploaded = new CompletableFuture<>();
            var unused = uploaded.orTimeout(UPLOAD_LIMIT.toMinutes(), TimeUnit.MINUTES)
                    .exceptionally(late -> {
                        started.destroy();
                        return null;
                    });
            JarUpload.send(
                    Stream.concat(Stream.of("agent"), programs.stream())
                            .flatMap(program -> installation.classPath(program).stream())
                            .toList(),
                    started,
                    this::addOutput);
            uploaded.complete(null);
        }
        Caller connected = new Caller(started.getInputStream(), started.getOutputStream(), this::addOutput);
        caller = connected;
        connected.proxy(Agent.class, Agent.START_LIMIT).clockNanos();
        return connected;
    }

    private List<String> agentCommand() {
        List<String> command = new ArrayList<>(spec.isLocal() ? List.of() : List.of("sh", "-c", IN_UTF_8, "sh"));
        if (spec.cpus() != null) {
            command.addAll(List.of("taskset", "-c", spec.cpus()));
        }
        command.add(Objects.requireNonNullElse(spec.java(), spec.isLocal() ? Agent.OWN_JAVA : "java"));
        command.addAll(List.of(
                "-XX:+UseSerialGC",
                "-Xms64m",
                "-Xmn32m",
                "-XX:+AlwaysPreTouch",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED"));
        command.addAll(List.of("-cp", String.join(":", classPath("agent")), AgentMain.class.getName()));
        return command;
    }

    private void beat(Caller connected) {
        try {
            Agent agent = connected.proxy(Agent.class, Agent.ANSWER_LIMIT);
            while (!connected.hasEnded()) {
                agent.clockNanos();
                Threads.sleep(HEARTBEAT);
            }
        } catch (PeerException e) {
            addOutput("Its agent " + e.getMessage() + ".");
            connected.end(String.valueOf(e.getMessage()));
        }
    }

    private void readErrors(Process started) {
        try {
            new LineReader(started.getErrorStream()).forEach(this::addOutput);
        } catch (IOException closed) {
            addOutput(String.valueOf(closed.getMessage()));
        }
    }

    @Override
    public synchronized String log() {
        return log.toString();
    }

    private synchronized void addOutput(String line) {
        if (Secrets.learnFromAgent(line)) {
            return;
        }
        if (log.length() < MAX_LOG_CHARS) {
            log.append(line).append('\n');
        }
        if (!line.isBlank() && !line.startsWith("WARNING: ") && !line.startsWith("\tat ")) {
            lastOutput.add(line.strip());
        }
        if (lastOutput.size() > OUTPUT_LINES) {
            lastOutput.remove();
        }
    }

    private synchronized String lastOutput() {
        return String.join(" ", lastOutput);
    }

    private static String advice(String said) {
        if (said.matches(".*(java.*(not found|No such file)|UnsupportedClassVersion|Unrecognized option).*")) {
            return "\n  fix: sudo apt-get install openjdk-17-jre-headless, or name a Java 17 or later with \"java:\"";
        }
        return said.contains("Host key verification failed")
                ? "\n  fix: ssh to it once by hand, and check its key"
                : "";
    }
}
