package rpcbench.load.service;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.SharedConnections;
import rpcbench.load.registry.Provider;
import rpcbench.load.registry.ProviderDirectory;
import rpcbench.model.service.RealClient;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;

/** The servers of a target, and what a real client of its protocol would do with each. It asks a registry only when it must. */
final class TargetServers {
    private static final Syntax<Integer> CONNECTIONS = Syntax.count(1, 20_000);

    private final Target target;
    private final Settings settings;
    private final List<Target> methods;
    private final boolean usesConsumersTimeout;
    private final int connections;
    private final Map<List<Object>, Function<Endpoint, ProtocolAdapter>> adapters = new ConcurrentHashMap<>();
    private @Nullable ProviderDirectory directory;

    /** @param timed false for a look at single replies, which may wait longer than a real consumer would */
    TargetServers(Target target, RequestMix mix, Settings settings, boolean timed) {
        this.settings = settings;
        methods = mix.methods();
        this.target = target.scheme().isRegistry() ? withOneService(target, mix) : target;
        usesConsumersTimeout = timed
                && target.callsJava()
                && !settings.has(Keys.TIMEOUT)
                && settings.get(Keys.DRIVER_TIMEOUT).isEmpty();
        // A pipeline says how many calls each connection carries, and so how many connections there are.
        connections = target.parse(TargetKey.SHARED_CONNECTIONS, CONNECTIONS)
                .orElse(settings.get(Keys.PIPELINE) > 1 ? settings.get(Keys.CONCURRENCY) : 1);
    }

    /** A registry lists the providers of one service, which the calls may name in place of the target. */
    private static Target withOneService(Target target, RequestMix mix) {
        Target one = target;
        for (TargetKey key : List.of(TargetKey.INTERFACE, TargetKey.GROUP, TargetKey.VERSION)) {
            Set<List<String>> named = mix.requests().stream()
                    .map(request -> request.method().all(key))
                    .collect(Collectors.toSet());
            if (named.size() > 1) {
                throw new BadInputException("these calls have more than one " + key
                        + ", and a registry is asked for one; pick calls with only, or give a provider's own URL");
            }
            one = one.with(key, named.iterator().next());
        }
        return one;
    }

    List<Endpoint> endpoints() {
        if (!target.has(TargetKey.PROVIDER_PORT)) {
            return target.scheme().isRegistry() ? directory().endpoints() : List.of(target.endpoint());
        }
        String port = target.get(TargetKey.PROVIDER_PORT);
        List<Endpoint> started = directory().endpoints().stream()
                .filter(endpoint -> String.valueOf(endpoint.port()).equals(port))
                .toList();
        if (started.size() != 1) {
            throw new PeerException("the registry lists %s on port %s, which the started service was given"
                    .formatted(Units.plural(started.size(), "provider"), port));
        }
        return started;
    }

    /** Of the first provider that a registry lists. */
    Duration weightWarmup() {
        return directory().warmup(endpoints().get(0));
    }

    @Nullable
    SharedConnections shared() {
        return RealClient.sharesConnections(target) ? new SharedConnections(connections, this::route) : null;
    }

    /** Calls of a Java interface as one provider wants them. What the user gave wins over what a registry says. */
    ProtocolAdapter javaCalls(Endpoint endpoint, Requests<JavaCalls.Checked> calls) {
        Settings own = new SharedConnections(connections, this::route)
                .withTimeout(settings, List.of(endpoint), methods.size());
        Provider provider = target.scheme().isRegistry() ? directory().provider(endpoint) : null;
        Map<String, String> added = new HashMap<>();
        if (endpoint.scheme() == Endpoint.Scheme.DUBBO) {
            added.put("timeout", Long.toString(own.driverTimeout().toMillis()));
            added.put("remote.application", "rpcbench");
        }
        if (provider != null) {
            added.putAll(Map.of("group", provider.group(), "version", provider.version(), "token", provider.token()));
            added.values().removeIf(String::isEmpty);
            own = settings.has(Keys.SERIALIZATION) ? own : own.with(Keys.SERIALIZATION, preferred(provider));
        }
        Settings used = own;
        // Providers that want the same bytes share them.
        return adapters.computeIfAbsent(
                        List.of(endpoint.scheme(), used, added, provider == null ? "" : provider.path()),
                        first -> JavaCalls.adapters(
                                endpoint.scheme(),
                                TargetPreparer.isSecure(target),
                                used,
                                calls.map(call -> asWantedBy(provider, added, call))))
                .apply(endpoint);
    }

    private static JavaCalls.Checked asWantedBy(
            @Nullable Provider provider, Map<String, String> added, JavaCalls.Checked call) {
        Invocation written = call.invocation();
        Map<String, String> attachments = new HashMap<>(written.attachments());
        if (provider != null) {
            // These two chose the providers, and may be * or a list.
            attachments.keySet().removeAll(Set.of("group", "version"));
        }
        added.forEach(attachments::putIfAbsent);
        return new JavaCalls.Checked(
                new Invocation(
                        provider == null ? written.service() : provider.path(),
                        written.method(),
                        written.types(),
                        written.arguments(),
                        attachments),
                call.check(),
                call.view());
    }

    private synchronized ProviderDirectory directory() {
        if (directory == null) {
            directory = ProviderDirectory.of(target, methods);
        }
        return directory;
    }

    private SharedConnections.Route route(Endpoint server, int method) {
        if (target.has(TargetKey.PROVIDER_PORT) && !directory().listsAny()) {
            return new SharedConnections.Route(0, null);
        }
        SharedConnections.Route listed =
                target.scheme().isRegistry() ? directory().route(server, method) : SharedConnections.Route.EQUAL;
        return new SharedConnections.Route(
                listed.weight(),
                usesConsumersTimeout && listed.weight() > 0
                        ? Objects.requireNonNullElse(listed.timeout(), RealClient.DUBBO_TIMEOUT)
                        : null);
    }

    /** The first that the generator has. A provider that names none of them may still take Dubbo's default. */
    private static Choices.Serialization preferred(Provider provider) {
        return provider.serializations().stream()
                .flatMap(name -> Arrays.stream(Choices.Serialization.values())
                        .filter(each -> Words.of(each).equals(name)))
                .findFirst()
                .orElse(Choices.Serialization.HESSIAN2);
    }
}
