package rpcbench.load.registry;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;

/** The providers of one interface, group and version, kept up to date from their registry until it is closed. */
public final class ProviderDirectory implements AutoCloseable {
    private static final Duration REFRESH = Duration.ofMillis(250);

    /** The first answer of a registry may be empty, while Dubbo still asks an application what it exports. */
    private static final Duration FIRST_PROVIDER = Duration.ofSeconds(1);

    private static final Map<Query, ProviderDirectory> OPEN = new HashMap<>();

    private final Query query;
    private final RegistryConsumer consumer;
    private final Supplier<List<Provider>> listed;
    private final Provider first;
    private final CopyOnWriteArrayList<Endpoint> endpoints = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    private record Query(String url, String service, String group, String version, Map<String, String> attachments) {}

    /** Where providers offer both protocols, it takes Dubbo's own, so that none is called twice as often. */
    private ProviderDirectory(Query query, RegistryConsumer consumer) {
        this.query = query;
        this.consumer = consumer;
        listed = consumer.subscribe(query.service(), query.group(), query.version(), query.attachments());
        var unused = Threads.waitFor(() -> !listed.get().isEmpty(), FIRST_PROVIDER);
        first = listed.get().stream()
                .filter(Provider::isCallable)
                .min(Comparator.comparing(Provider::protocol).thenComparing(Provider::path))
                .orElseThrow(() -> noProvider(query, consumer));
        endpoints.add(first.endpoint());
        refresh();
    }

    /** All the trials of a run share one directory, which lasts as long as the process. */
    public static synchronized ProviderDirectory of(Target target) {
        Query query = new Query(
                target.get(TargetKey.URL),
                target.get(TargetKey.INTERFACE).replaceFirst(".*/", ""),
                target.find(TargetKey.GROUP).orElse(""),
                target.find(TargetKey.VERSION).orElse(""),
                target.all(TargetKey.ATTACHMENTS).stream()
                        .map(pair -> pair.strip().split("\\s*=\\s*", 2))
                        .filter(pair -> pair.length == 2)
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (earlier, later) -> later)));
        return OPEN.computeIfAbsent(query, unseen -> open(query, target));
    }

    /** A view that changes as providers come and go. When none is left it keeps the last, so it is never empty. */
    public List<Endpoint> endpoints() {
        return Collections.unmodifiableList(endpoints);
    }

    /** The interface's name, after the providers' context path if they have one. */
    public String servicePath() {
        return first.path();
    }

    @Override
    public void close() {
        closed = true;
        synchronized (ProviderDirectory.class) {
            OPEN.remove(query);
        }
        consumer.close();
    }

    private static ProviderDirectory open(Query query, Target target) {
        RegistryConsumer consumer = new RegistryConsumer(query.url());
        try {
            ProviderDirectory directory = new ProviderDirectory(query, consumer);
            Threads.start("registry", directory::follow);
            return directory;
        } catch (RuntimeException e) {
            consumer.close();
            throw e instanceof PeerException
                    ? e
                    : new PeerException("the registry at " + target.endpoint().authority() + " cannot be read: "
                            + Credentials.scrubber(target)
                                    .apply(FailureKind.describe(e).replaceAll("\\w+://\\S+", "it")));
        }
    }

    private void follow() {
        for (Threads.sleep(REFRESH); !closed; Threads.sleep(REFRESH)) {
            refresh();
        }
    }

    /** The requests are encoded once, so they suit only providers with the first one's protocol and path. */
    private void refresh() {
        List<Endpoint> current = listed.get().stream()
                .filter(provider -> provider.protocol().equals(first.protocol())
                        && provider.path().equals(first.path()))
                .map(Provider::endpoint)
                .toList();
        if (!current.isEmpty()) {
            endpoints.addAllAbsent(current);
            endpoints.retainAll(current);
            endpoints.sort(Comparator.comparing(Endpoint::toString));
        }
    }

    private static PeerException noProvider(Query query, RegistryConsumer consumer) {
        String others = consumer.subscribe(query.service(), "*", "*", query.attachments()).get().stream()
                .map(provider -> "group \"%s\" version \"%s\"%s"
                        .formatted(
                                provider.group(),
                                provider.version(),
                                provider.isCallable() ? "" : " on " + provider.protocol()))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return new PeerException("the registry lists no provider of " + query.service()
                + (others.isEmpty()
                        ? " that is enabled and routed here; check --interface, --group, --version and the registry's namespace"
                        : " with that --group and --version, but has: " + others));
    }
}
