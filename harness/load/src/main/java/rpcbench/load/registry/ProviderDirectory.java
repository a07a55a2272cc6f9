package rpcbench.load.registry;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.load.protocol.SharedConnections;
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
    private final Subscription subscription;
    private final String protocol;
    private final CopyOnWriteArrayList<Endpoint> endpoints = new CopyOnWriteArrayList<>();
    private final Map<Provider, Endpoint> endpointOf = new HashMap<>();
    private final Map<Endpoint, Provider> providerAt = new ConcurrentHashMap<>();

    /** For each method, the providers that take its calls. */
    private volatile List<Map<Endpoint, Provider.Offer>> offers = List.of();

    private volatile boolean listsNone;
    private volatile boolean closed;

    private record Query(String url, String service, String group, String version, List<Subscription.Call> calls) {}

    /** Where providers offer both protocols, it takes Dubbo's own, so that none is called twice as often. */
    private ProviderDirectory(Query query, RegistryConsumer consumer) {
        this.query = query;
        this.consumer = consumer;
        subscription = consumer.subscribe(query.service(), query.group(), query.version());
        var unused = Threads.waitFor(() -> !subscription.providers().isEmpty(), FIRST_PROVIDER);
        protocol = subscription.providers().stream()
                .filter(Provider::isCallable)
                .map(Provider::protocol)
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> noProvider(query, consumer));
        refresh();
        for (int method = 0; method < query.calls().size(); method++) {
            if (offers.isEmpty() || offers.get(method).isEmpty()) {
                throw new PeerException(
                        "the registry lists providers of %s, but its routing rules and weights leave none for %s"
                                .formatted(
                                        query.service(),
                                        query.calls().get(method).method()));
            }
        }
    }

    /**
     * All the trials of a run share one directory, which lasts as long as the process.
     *
     * @param methods the options of each method that is called
     */
    public static synchronized ProviderDirectory of(Target target, List<Target> methods) {
        Query query = new Query(
                target.get(TargetKey.URL),
                target.get(TargetKey.INTERFACE).replaceFirst(".*/", ""),
                target.find(TargetKey.GROUP).orElse(""),
                target.find(TargetKey.VERSION).orElse(""),
                methods.stream().map(ProviderDirectory::call).toList());
        return OPEN.computeIfAbsent(query, unseen -> open(query, target));
    }

    /** A view that changes as providers come and go. When none is left it keeps the last, so it is never empty. */
    public List<Endpoint> endpoints() {
        return Collections.unmodifiableList(endpoints);
    }

    /** For any endpoint that it has ever listed. */
    public Provider provider(Endpoint endpoint) {
        return requireNonNull(providerAt.get(endpoint));
    }

    /** It has a time-out only if the registry gives one. */
    public SharedConnections.Route route(Endpoint endpoint, int method) {
        Provider.Offer offer = offers.get(method).get(endpoint);
        return offer == null
                ? new SharedConnections.Route(0, null)
                : new SharedConnections.Route(offer.weight(), offer.timeout());
    }

    /** False while it only keeps the last providers that it knew. */
    public boolean listsAny() {
        return !listsNone;
    }

    /** The time in which Dubbo's consumers raise a new provider's weight to its full value. */
    public Duration warmup(Endpoint endpoint) {
        return Optional.ofNullable(offers.get(0).get(endpoint))
                .map(Provider.Offer::warmup)
                .orElse(Duration.ZERO);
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
            throw RegistryConsumer.unreadable(target, e);
        }
    }

    private void follow() {
        for (Threads.sleep(REFRESH); !closed; Threads.sleep(REFRESH)) {
            refresh();
        }
    }

    private static Subscription.Call call(Target method) {
        return new Subscription.Call(
                method.get(TargetKey.METHOD).replaceFirst(".*\\.", ""),
                method.all(TargetKey.ATTACHMENTS).stream()
                        .map(pair -> pair.strip().split("\\s*=\\s*", 2))
                        .filter(pair -> pair.length == 2)
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (earlier, later) -> later)));
    }

    /** One address may have several versions, or come back with a new token, so each provider's path has a number of its own. */
    private Endpoint endpoint(Provider provider) {
        return endpointOf.computeIfAbsent(provider, unseen -> {
            Endpoint address = Endpoint.parse(provider.toString());
            Endpoint own = new Endpoint(address.scheme(), address.host(), address.port(), "/" + providerAt.size());
            providerAt.put(own, provider);
            return own;
        });
    }

    private void refresh() {
        List<Map<Endpoint, Provider.Offer>> routed = query.calls().stream()
                .map(call -> subscription.offers(call).stream()
                        .filter(offer -> offer.weight() > 0
                                && offer.provider().protocol().equals(protocol))
                        .collect(Collectors.toMap(
                                offer -> endpoint(offer.provider()), offer -> offer, (one, same) -> one)))
                .toList();
        listsNone = subscription.providers().isEmpty();
        if (listsNone) {
            return;
        }
        offers = routed;
        List<Endpoint> current =
                routed.stream().flatMap(each -> each.keySet().stream()).toList();
        if (!current.isEmpty()) {
            endpoints.addAllAbsent(current);
            endpoints.retainAll(current);
            endpoints.sort(Comparator.comparing(Endpoint::toString));
        }
    }

    private static PeerException noProvider(Query query, RegistryConsumer consumer) {
        String others = consumer.subscribe(query.service(), "*", "*").providers().stream()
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
                        ? " that is enabled; check --interface, --group, --version and the registry's namespace, or list all with rpcbench methods"
                        : " with that --group and --version, but has: " + others));
    }
}
