package rpcbench.cli;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.service.KeyFlags;

/** The flags that describe a user's own service: how to start and watch it, its requests, and the load that they make. */
final class ServiceFlags {
    private static final List<Key<?>> LOAD = List.of(
            Keys.CONCURRENCY,
            Keys.RATE,
            Keys.STAGES,
            Keys.ARRIVAL,
            Keys.ABORT_ON,
            Keys.RETRIES,
            Keys.PIPELINE,
            Keys.DRIVER_THREADS,
            Keys.KEEP_ALIVE);
    private static final Map<Key<?>, List<String>> OWN_NAMES =
            Map.of(Keys.CONCURRENCY, List.of("-c", "--concurrency"), Keys.DRIVER_THREADS, List.of("--threads"));
    private static final Map<TargetKey, String> ALIASES =
            Map.of(TargetKey.METHOD, "--request", TargetKey.INSECURE, "-k", TargetKey.VERSION, "--service-version");

    /** What each key that only some targets use is for. */
    private static final Map<Key<?>, String> PURPOSES = Map.of(
            Keys.PAYLOAD,
                    "a provider's echo; a consumer takes the size from its route, such as string100k, and your own service takes --data",
            Keys.SHAPE, "a provider's echo",
            Keys.PROTOCOL, "thrift:// URLs, and HTTP ones with --idl",
            Keys.SERIALIZATION, "dubbo:// and tri:// URLs");

    private final Map<TargetKey, OptionSpec> flags = new EnumMap<>(TargetKey.class);
    private final KeyFlags keys = new KeyFlags();
    private final OptionSpec url = OptionSpec.builder("--url")
            .type(String.class)
            .paramLabel("URL")
            .description(
                    "with a command that starts the service, what to call, such as 'http://127.0.0.1:{{port}}/find'.")
            .build();
    private @Nullable CommandLine commandLine;

    private ServiceFlags(List<Key<?>> load, Predicate<TargetKey> offered) {
        load.forEach(key -> keys.addAs(
                key, OWN_NAMES.getOrDefault(key, List.of("--" + key.name())).toArray(String[]::new)));
        keys.add(Keys.PAYLOAD, Keys.SHAPE, Keys.TIMEOUT, Keys.PROTOCOL, Keys.SERIALIZATION);
        Arrays.stream(TargetKey.values())
                .filter(key -> !key.flags().isEmpty() && offered.test(key))
                .forEach(key -> flags.put(key, flag(key)));
    }

    static ServiceFlags withLoad(List<Key<?>> leftOut) {
        return new ServiceFlags(
                LOAD.stream().filter(key -> !leftOut.contains(key)).toList(), key -> true);
    }

    /** For a command that makes no load, and so has nothing to watch. */
    static ServiceFlags withoutLoad() {
        return new ServiceFlags(List.of(), key -> key != TargetKey.PID && key != TargetKey.METRICS);
    }

    /** For a command that only looks at a service. */
    static ServiceFlags only(Set<TargetKey> offered) {
        return new ServiceFlags(List.of(), offered::contains);
    }

    /** For a command that only calls rpcbench's own providers. */
    static ServiceFlags ofEcho(List<Key<?>> load) {
        return new ServiceFlags(load, key -> false);
    }

    static boolean isUrl(String typed) {
        return typed.matches("(?s)\\s*[A-Za-z]\\w*://.*");
    }

    CommandLine attachTo(Object command) {
        commandLine = keys.attachTo(command);
        if (!flags.isEmpty()) {
            commandLine.getCommandSpec().addOption(url);
        }
        flags.values().forEach(commandLine.getCommandSpec()::addOption);
        return commandLine;
    }

    CommandLine commandLine() {
        return requireNonNull(commandLine);
    }

    /** The matrix keys whose flags were given. */
    Settings settings() {
        return keys.given();
    }

    boolean describesAService() {
        return url.getValue() != null || !options().options().isEmpty();
    }

    /** Whether the argument is a URL or a command, or a saved curl command stands for it. Otherwise it names a plan. */
    boolean isService(@Nullable String argument) {
        return argument == null ? describesAService() : isUrl(argument) || isCommand(argument);
    }

    /** The flags with their paths as they were typed, and the URL if there is one. */
    Target asTyped(@Nullable String argument) {
        return options()
                .with(
                        TargetKey.URL,
                        Stream.ofNullable(argument == null ? url.<String>getValue() : argument)
                                .toList());
    }

    /** The service that runs at a URL, or that a command starts. */
    Target target(@Nullable String argument) {
        Target target = options();
        String called = url.getValue();
        if (argument != null && isCommand(argument)) {
            if (called == null && !target.has(TargetKey.CURL)) {
                throw new BadInputException(
                        "with a command, --url says what to call, such as --url 'http://127.0.0.1:{{port}}/'");
            }
            target = target.with(TargetKey.COMMAND, List.of(argument))
                    .with(
                            TargetKey.PLAN_FOLDER,
                            List.of(Path.of("").toAbsolutePath().toString()));
        } else if (argument != null && called != null) {
            throw new BadInputException("--url is for a command that starts the service; this one has a URL already");
        } else if (argument != null) {
            called = argument;
        } else if (called == null && !target.has(TargetKey.CURL)) {
            throw new BadInputException("the URL is missing");
        }
        return target.with(TargetKey.URL, Stream.ofNullable(called).toList()).within(Path.of(""));
    }

    /** Refuses a flag that would have no effect on the reader's targets, and a pid that no process on this machine has. */
    PlanReader checked(PlanReader reader, boolean onOtherHosts) {
        for (Target target : reader.targets().live().values()) {
            BadInputException.throwIfAny(settings().keys().stream()
                    .filter(key -> !target.uses(key))
                    .map(key -> "--" + key.name() + " is for " + PURPOSES.get(key))
                    .toList());
            WatchSpec.of(target).stream()
                    .flatMap(spec -> spec.ids().stream())
                    .filter(id -> !onOtherHosts && ProcessHandle.of(id).isEmpty())
                    .findFirst()
                    .ifPresent(id -> {
                        throw new BadInputException("--pid: there is no process " + id + " on this machine");
                    });
        }
        return reader;
    }

    private boolean isCommand(String argument) {
        return !isUrl(argument)
                && (url.getValue() != null
                        || options().has(TargetKey.CURL)
                        || (argument.strip().contains(" ") && !new File(argument).isFile()));
    }

    private Target options() {
        Map<TargetKey, List<String>> given = new HashMap<>();
        flags.forEach((key, flag) -> given.put(
                key,
                key.form() == TargetKey.Form.SWITCH
                        ? Boolean.TRUE.equals(flag.getValue()) ? List.of("true") : List.of()
                        : flag.originalStringValues()));
        given.values().removeIf(List::isEmpty);
        return new Target(given, List.of());
    }

    private static OptionSpec flag(TargetKey key) {
        boolean bare = key.form() == TargetKey.Form.SWITCH;
        return OptionSpec.builder(Stream.concat(key.flags().stream(), Stream.ofNullable(ALIASES.get(key)))
                        .toArray(String[]::new))
                .type(bare ? boolean.class : key.isRepeatable() ? String[].class : String.class)
                .arity(bare ? "0" : "1")
                .paramLabel(key.form() == TargetKey.Form.FILE || key.form() == TargetKey.Form.FILES ? "FILE" : "VALUE")
                .description(key.help() + ".")
                .build();
    }
}
