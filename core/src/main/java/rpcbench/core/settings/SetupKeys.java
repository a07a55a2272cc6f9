package rpcbench.core.settings;

import static rpcbench.core.settings.Syntax.choice;
import static rpcbench.core.settings.Syntax.count;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import rpcbench.core.settings.Key.Scope;

/** The keys that say what is called, and by which client; and what the declarations of all keys share. */
abstract class SetupKeys {
    /** The keys in the order of their declarations. */
    static final Map<String, Key<?>> BY_NAME = new LinkedHashMap<>();

    static final Syntax<Duration> WAIT = Syntax.time(Duration.ofMillis(1), Duration.ofMinutes(30));
    static final Syntax<Optional<Integer>> FILES = count(64, 1 << 20).or("inherited");

    public static final Key<Optional<String>> TARGET = key(
            "target",
            Scope.PROVIDER,
            Syntax.text("URL").or("none"),
            "none",
            Settings::hasTarget,
            "a running service to call in place of a provider");
    public static final Key<ServerKind> SERVER = key(
            "server",
            Scope.PROVIDER,
            choice(ServerKind.class),
            "threaded-selector",
            SetupKeys::always,
            "the server model");
    public static final Key<Optional<String>> HANDLER = key(
            "handler",
            Scope.PROVIDER,
            Syntax.text("NAME").or("none"),
            "none",
            Settings::hasHandler,
            "a user's handler to host in place of echo");
    public static final Key<ClientKind> CLIENT = key(
            "client",
            Scope.CLIENT,
            choice(ClientKind.class),
            "pooled",
            Settings::viaConsumer,
            "the connection strategy");

    public static final Key<Choices.Defaults> DEFAULTS = key(
            "defaults",
            Scope.PROVIDER,
            choice(Choices.Defaults.class),
            "tuned",
            SetupKeys::always,
            "where keys that are not set get their values");

    SetupKeys() {}

    static boolean always(Settings unused) {
        return true;
    }

    static boolean echoes(Settings settings) {
        return !settings.hasHandler();
    }

    static boolean thrift(Settings settings) {
        return settings.get(SERVER).isThrift();
    }

    static Predicate<Settings> server(ServerTrait trait) {
        return settings -> settings.get(SERVER).has(trait);
    }

    /** A stored cell that lacks the key gets its default, so the default must mean what happened before the key existed. */
    static <T> Key<T> key(
            String name, Scope scope, Syntax<T> syntax, String fallback, Predicate<Settings> applies, String help) {
        Key<T> key = new Key<>(name, scope, syntax, fallback, applies, help);
        BY_NAME.put(name, key);
        return key;
    }
}
