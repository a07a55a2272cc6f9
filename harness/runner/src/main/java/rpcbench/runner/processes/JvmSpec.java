package rpcbench.runner.processes;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.Role;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.runner.hosts.AgentConnection;

/**
 * One JVM that a cell needs. Cells whose specs are equal share the process.
 *
 * @param settings only those that take a restart to change
 * @param index among the cell's processes of this role
 * @param command the command line of a user's own service, which need not be a JVM; absent for a provider or a consumer
 */
public record JvmSpec(
        Role role,
        Settings settings,
        int index,
        HostSpec host,
        @Nullable String command) {
    /** What a JVM takes beside its heap: classes, compiled code, stacks and buffers. */
    private static final long OVERHEAD_BYTES = 256L << 20;

    /** A guess for a service whose command sets no heap size. */
    private static final long SERVICE_BYTES = 768L << 20;

    private static final Pattern MAX_HEAP = Pattern.compile("(?m)^[^#\\n]*-(?:Xmx|XX:MaxHeapSize=)(\\d+[kKmMgG]?)");

    /** Of all the plan's cells, each once. */
    public static List<JvmSpec> all(Plan plan) {
        return plan.cells().stream()
                .flatMap(cell -> of(plan, cell).stream())
                .distinct()
                .toList();
    }

    /** Providers first. On the direct path there are no consumers. */
    public static List<JvmSpec> of(Plan plan, Settings cell) {
        Optional<String> command = ServiceCommand.of(plan.targets(), cell).map(ServiceCommand::text);
        Stream<JvmSpec> providers = IntStream.range(0, plan.providersOf(cell))
                .mapToObj(i -> new JvmSpec(
                        Role.PROVIDER,
                        cell.only(key -> needsOwnProvider(key, cell)),
                        i,
                        plan.hosts().provider(i),
                        command.orElse(null)));
        Stream<JvmSpec> consumers = IntStream.range(0, cell.viaConsumer() ? cell.get(Keys.CONSUMERS) : 0)
                .mapToObj(i -> new JvmSpec(
                        Role.CONSUMER,
                        cell.only(key -> key.scope() == Key.Scope.CONSUMER),
                        i,
                        plan.hosts().consumer(i),
                        null));
        return Stream.concat(providers, consumers).toList();
    }

    /** A provider keeps the buffers that its connections once needed, so held connections of another size need another. */
    private static boolean needsOwnProvider(Key<?> key, Settings cell) {
        return key.scope() == Key.Scope.PROVIDER
                || (cell.get(Keys.IDLE) > 0 && (key.equals(Keys.PAYLOAD) || key.equals(Keys.SHAPE)));
    }

    public String profile() {
        return Objects.requireNonNullElse(
                host.jvm(), settings.get(role == Role.PROVIDER ? Keys.PROVIDER_JVM : Keys.CONSUMER_JVM));
    }

    /** Whether it is a provider or a consumer that is up, and so can be prepared and sampled. */
    public boolean hasControlChannel() {
        return command == null && !isDown();
    }

    public boolean isDown() {
        return settings.get(Keys.OUTAGE) == Choices.Outage.DOWN;
    }

    /** With no -Xmx, a JVM may take a quarter of the memory. */
    long bytes(Map<String, String> profiles, HostFacts facts) {
        return OVERHEAD_BYTES
                + MAX_HEAP.matcher(command == null ? requireNonNull(profiles.get(profile())) : command)
                        .results()
                        .map(flag -> Units.parseSize(flag.group(1)))
                        .reduce((earlier, later) -> later)
                        .orElse(command == null ? facts.memoryBytes() / 4 : SERVICE_BYTES);
    }

    Agent.Launch launch(String name, AgentConnection connection, String flags) {
        Set<Key<?>> notFlags = Set.of(
                Keys.PROVIDER_JVM,
                Keys.CONSUMER_JVM,
                Keys.PROVIDER_JAVA,
                Keys.PROVIDER_OPEN_FILES,
                Keys.CONSUMER_OPEN_FILES,
                Keys.OUTAGE,
                Keys.REPLICA,
                Keys.IDLE,
                Keys.HANDLER);
        List<String> arguments = new ArrayList<>(
                List.of("--port=0", "--bind=" + (role == Role.PROVIDER ? connection.bind() : Endpoint.LOOPBACK)));
        settings.keys().stream()
                .filter(key -> key.scope() != Key.Scope.LOAD && !notFlags.contains(key))
                .forEach(key -> arguments.add("--" + key.name() + "=" + settings.text(key)));
        return new Agent.Launch(
                name,
                role,
                connection.classPath(role.toString()),
                flags,
                arguments,
                settings.get(role == Role.PROVIDER ? Keys.PROVIDER_OPEN_FILES : Keys.CONSUMER_OPEN_FILES)
                        .orElse(null),
                settings.get(Keys.HANDLER).orElse(null),
                settings.get(Keys.PROVIDER_JAVA).orElse(null));
    }
}
