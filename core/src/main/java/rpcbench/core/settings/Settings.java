package rpcbench.core.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Choices.CallPath;
import rpcbench.core.settings.Choices.Dispatch;

/** Values for matrix keys, in their stored spelling. A key that is not there has its default. Immutable. */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private final Map<String, String> values;

    private Settings(Map<String, String> values) {
        this.values = values;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Settings of(Map<String, ?> typed) {
        Map<String, String> values = new HashMap<>();
        typed.forEach((name, value) -> {
            Key<?> key = Keys.named(name);
            values.put(key.name(), key.canonical(String.valueOf(value)));
        });
        return new Settings(values);
    }

    public <T> T get(Key<T> key) {
        return key.syntax().parse(text(key));
    }

    public String text(Key<?> key) {
        String given = values.get(key.name());
        return given == null ? defaultText(key) : given;
    }

    /** Whether {@code defaults: library} is set, and the key has the value that its library ships with. */
    public boolean isLeftToLibrary(Key<?> key) {
        return libraryDefault(key)
                .filter(value -> !has(key) || value.equals(text(key)))
                .isPresent();
    }

    /** Whether {@code defaults} is there, and the key is one that it decides and has the value that it gives. */
    public boolean followsDefaults(Key<?> key) {
        return has(Keys.DEFAULTS)
                && LibraryDefaults.of(key, this).isPresent()
                && (isLeftToLibrary(key) || (!isAuto(key) && text(key).equals(defaultText(key))));
    }

    /** Whether {@code defaults: library} would change anything. */
    public boolean hasLibraryDefaults() {
        return LibraryDefaults.exist(this);
    }

    public boolean has(Key<?> key) {
        return values.containsKey(key.name());
    }

    /** The keys that are there, in report order. */
    public List<Key<?>> keys() {
        return Keys.all().stream().filter(this::has).toList();
    }

    public <T> Settings with(Key<T> key, T value) {
        return withText(key, key.syntax().format(value));
    }

    public Settings withText(Key<?> key, String typed) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(key.name(), key.canonical(typed));
        return new Settings(changed);
    }

    /** These settings, and the other's for each key that is not here. */
    public Settings orElse(Settings other) {
        Map<String, String> both = new HashMap<>(other.values);
        both.putAll(values);
        return new Settings(both);
    }

    public Settings only(Predicate<Key<?>> wanted) {
        return new Settings(keys().stream().filter(wanted).collect(Collectors.toMap(Key::name, this::text)));
    }

    /** Every key that has an effect and no other, so that two setups that behave alike are equal. */
    public Settings resolved() {
        Settings full = get(Keys.SERVER).isThrift() ? this : with(Keys.CLIENT, ClientKind.OF_DUBBO);
        Settings decided = full.with(Keys.DISPATCH, dispatch())
                .with(Keys.THREADS, hasVirtualThreads() ? Choices.ThreadKind.VIRTUAL : Choices.ThreadKind.PLATFORM)
                .with(Keys.DEFAULTS, full.hasLibraryDefaults() ? get(Keys.DEFAULTS) : Choices.Defaults.TUNED)
                .with(Keys.PATH, viaConsumer() ? CallPath.CONSUMER : CallPath.DIRECT);
        Set<Key<?>> ofTargets = Set.of(
                Keys.TARGET,
                Keys.PROTOCOL,
                Keys.SERIALIZATION,
                Keys.IDLE,
                Keys.REPLICA,
                Keys.TIMEOUT,
                Keys.RETRIES,
                Keys.CONSUMERS);
        return new Settings(Keys.all().stream()
                .filter(key -> hasTarget()
                        ? ofTargets.contains(key)
                                || (key.scope() == Key.Scope.LOAD
                                        && key.applies().test(decided))
                        : key.applies().test(decided))
                .filter(key -> has(key) || !decided.isAuto(key))
                .collect(Collectors.toMap(Key::name, decided::text)));
    }

    /** A consumer can only call echo, so a user's own service is always called directly. */
    public boolean viaConsumer() {
        return get(Keys.PATH) == CallPath.CONSUMER && ownService().isEmpty();
    }

    /** Whether the load goes to a service that is already running, so that no provider is started. */
    public boolean hasTarget() {
        return get(Keys.TARGET).isPresent();
    }

    public boolean hasHandler() {
        return get(Keys.HANDLER).isPresent();
    }

    /** The name of the cell's target or handler. */
    public Optional<String> ownService() {
        return get(Keys.TARGET).or(() -> get(Keys.HANDLER));
    }

    /** How many providers the cell starts. */
    public int providers() {
        return hasTarget() ? 0 : get(Keys.PROVIDERS);
    }

    public boolean isOpenLoop() {
        return get(Keys.RATE).isPresent() || get(Keys.STAGES).isPresent();
    }

    /** The same load at one rate, or with none in a closed loop. Any stages are dropped. */
    public Settings withRate(Optional<Double> rate) {
        return (has(Keys.STAGES) ? with(Keys.STAGES, Optional.empty()) : this).with(Keys.RATE, rate);
    }

    /** The load that a warm-up may send to a user's service: the same, but with stages replaced by their opening rate. */
    public Settings withoutStages() {
        return get(Keys.STAGES)
                .map(stages -> withRate(Optional.of(stages.openingRate())))
                .orElse(this);
    }

    /** Whether handlers run on a pool of workers, and not on the threads that read the sockets. */
    public boolean hasWorkers() {
        ServerKind server = get(Keys.SERVER);
        if (server.has(ServerTrait.NETTY_OPTIONS)) {
            return dispatch() == Dispatch.WORKERS;
        } else if (server.has(ServerTrait.DUBBO_DISPATCHER)) {
            return get(Keys.DUBBO_DISPATCHER) != Choices.DubboDispatcher.DIRECT;
        }
        return server.has(ServerTrait.WORKERS);
    }

    /** Whether {@code workers} and {@code queue} have an effect. Dubbo's virtual pool reads neither. */
    public boolean hasWorkerLimit() {
        return hasWorkers() && (get(Keys.SERVER).isThrift() || !hasVirtualThreads());
    }

    public boolean hasVirtualThreads() {
        ServerKind server = get(Keys.SERVER);
        return hasWorkers()
                && (get(Keys.THREADS) == Choices.ThreadKind.VIRTUAL
                        || server.has(ServerTrait.VIRTUAL_THREADS)
                        || (!server.isThrift() && get(Keys.DUBBO_POOL) == DubboPool.VIRTUAL));
    }

    /** The oldest Java that runs the provider. */
    public int minimumJava() {
        return hasVirtualThreads() ? 21 : 17;
    }

    /** Whether a call spends time waiting, in the handler or on the way, which does not depend on the machine's speed. */
    public boolean waitsOnTheClock() {
        return get(Keys.WORKLOAD).mayBlock() || !get(Keys.RTT).isZero();
    }

    /** Whether calls go through a consumer whose client has the trait. */
    public boolean hasClient(ClientTrait trait) {
        return viaConsumer() && get(Keys.CLIENT).has(trait);
    }

    /** The most connections that one consumer's client opens to a provider; empty if only its callers limit them. */
    public OptionalInt clientConnections() {
        ClientKind client = get(Keys.CLIENT);
        if (client.has(ClientTrait.POOL)) {
            return OptionalInt.of(get(Keys.POOL_SIZE));
        } else if (client.has(ClientTrait.CONCURRENT_CALLS)) {
            return OptionalInt.of(get(Keys.CONNECTIONS));
        }
        return client.has(ClientTrait.ONE_CONNECTION) ? OptionalInt.of(1) : OptionalInt.empty();
    }

    /** How many handlers one provider can run at once. */
    public int handlerThreads() {
        if (hasWorkers()) {
            return Math.min(get(Keys.WORKERS), Keys.MAX_THREADS);
        }
        return get(Keys.SERVER).hasSelectors() ? get(Keys.SELECTORS) : 1;
    }

    /** By default the driver waits longer than the consumer, so that the consumer can report why a call failed. */
    public Duration driverTimeout() {
        Duration call = get(Keys.TIMEOUT);
        return get(Keys.DRIVER_TIMEOUT)
                .orElse(
                        viaConsumer()
                                ? call.plus(get(Keys.POOL_WAIT))
                                        .multipliedBy(1L + get(Keys.RETRIES))
                                        .plusSeconds(2)
                                : call);
    }

    /** How often the generator tries a request again. Where there is a consumer, that retries and the generator does not. */
    public int driverRetries() {
        return viaConsumer() ? 0 : get(Keys.RETRIES);
    }

    /** The keys by name, with numbers and booleans as JSON numbers and booleans. */
    @JsonValue
    public Map<String, Object> asJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        for (Key<?> key : keys()) {
            String text = text(key);
            Object value = get(key) instanceof Optional<?> optional && optional.isPresent() ? optional.get() : get(key);
            boolean number = value instanceof Number && Character.isDigit(text.charAt(text.length() - 1));
            json.put(key.name(), number ? new BigDecimal(text) : value instanceof Boolean ? value : text);
        }
        return json;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return keys().stream().map(key -> key.name() + "=" + text(key)).collect(Collectors.joining(" "));
    }

    private String defaultText(Key<?> key) {
        return libraryDefault(key)
                .filter(value -> !value.equals(LibraryDefaults.AUTO))
                .orElseGet(() -> tunedDefault(key));
    }

    private String tunedDefault(Key<?> key) {
        if (key.equals(Keys.WORKERS) && hasVirtualThreads() && !get(Keys.SERVER).has(ServerTrait.VIRTUAL_THREADS)) {
            // Virtual threads are not meant to be pooled.
            return "unbounded";
        }
        return key.equals(Keys.QUEUE) && needsEmptyQueue() ? "0" : key.fallback();
    }

    private Optional<String> libraryDefault(Key<?> key) {
        return "library".equals(values.get(Keys.DEFAULTS.name()))
                        && values.getOrDefault(Keys.TARGET.name(), "none").equals("none")
                ? LibraryDefaults.of(key, this)
                : Optional.empty();
    }

    /** Whether the library works the value out on the provider's host, so that a plan cannot know it. */
    private boolean isAuto(Key<?> key) {
        return libraryDefault(key).equals(Optional.of(LibraryDefaults.AUTO));
    }

    private boolean needsEmptyQueue() {
        return !get(Keys.SERVER).isThrift() && get(Keys.DUBBO_POOL).growsOnlyWhenQueueIsFull();
    }

    private Dispatch dispatch() {
        if (get(Keys.DISPATCH) != Dispatch.AUTO) {
            return get(Keys.DISPATCH);
        }
        return hasHandler() || get(Keys.WORKLOAD).mayBlock() || get(Keys.THREADS) == Choices.ThreadKind.VIRTUAL
                ? Dispatch.WORKERS
                : Dispatch.EVENT_LOOP;
    }
}
