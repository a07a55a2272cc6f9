package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.model.service.TargetWarnings;
import rpcbench.process.service.KeyFlags;

/** The flags that describe a user's own service, and the matrix keys that say how it is called. */
final class TargetFlags {
    private final Map<TargetKey, OptionSpec> flags = new EnumMap<>(TargetKey.class);
    private final KeyFlags keys;

    /** @param keys the command's other matrix keys */
    TargetFlags(KeyFlags keys) {
        this.keys = keys.add(Keys.PAYLOAD, Keys.SHAPE, Keys.TIMEOUT, Keys.PROTOCOL, Keys.SERIALIZATION);
        Map<TargetKey, String> aliases =
                Map.of(TargetKey.METHOD, "--request", TargetKey.INSECURE, "-k", TargetKey.VERSION, "--service-version");
        for (TargetKey key : TargetKey.values()) {
            boolean bare = key.form() == TargetKey.Form.SWITCH;
            if (!key.flags().isEmpty()) {
                flags.put(
                        key,
                        OptionSpec.builder(Stream.concat(key.flags().stream(), Stream.ofNullable(aliases.get(key)))
                                        .toArray(String[]::new))
                                .type(bare ? boolean.class : key.isRepeatable() ? String[].class : String.class)
                                .arity(bare ? "0" : "1")
                                .paramLabel(
                                        key.form() == TargetKey.Form.FILE || key.form() == TargetKey.Form.FILES
                                                ? "FILE"
                                                : "VALUE")
                                .description(key.help() + ".")
                                .build());
            }
        }
    }

    CommandLine attachTo(Object command) {
        CommandLine line = keys.attachTo(command);
        flags.values().forEach(line.getCommandSpec()::addOption);
        return line;
    }

    Settings settings() {
        return keys.given();
    }

    /** Only what the flags say, without a URL. */
    Target options() {
        Map<TargetKey, List<String>> given = new HashMap<>();
        flags.forEach((key, flag) -> given.put(
                key,
                key.form() == TargetKey.Form.SWITCH
                        ? Boolean.TRUE.equals(flag.getValue()) ? List.of("true") : List.of()
                        : flag.originalStringValues()));
        given.values().removeIf(List::isEmpty);
        return new Target(given, List.of());
    }

    /** The target that the flags describe. Refuses a flag that would have no effect on it, and prints any warnings. */
    Target target(@Nullable String url, TargetFiles sources) {
        return target(url, sources, UnaryOperator.identity());
    }

    /** The same, with further options that no flag gives. */
    Target target(@Nullable String url, TargetFiles sources, UnaryOperator<Target> more) {
        if (url == null && !options().has(TargetKey.CURL)) {
            throw new BadInputException("the URL is missing");
        }
        Target target = more.apply(options())
                .with(TargetKey.URL, Stream.ofNullable(url).toList())
                .within(Path.of(""));
        Target expanded = target.expanded(sources);
        Map<Key<?>, String> purposes = Map.of(
                Keys.PAYLOAD,
                        "a provider's echo; a consumer takes the size from its route, such as string100k, and your own service takes --data",
                Keys.SHAPE, "a provider's echo",
                Keys.PROTOCOL, "thrift:// URLs, and HTTP ones with --idl",
                Keys.SERIALIZATION, "dubbo:// and tri:// URLs");
        BadInputException.throwIfAny(settings().keys().stream()
                .filter(key -> !expanded.uses(key))
                .map(key -> "--" + key.name() + " is for " + purposes.get(key))
                .toList());
        TargetWarnings.of(expanded, sources).forEach(warning -> System.err.println("warning: " + warning));
        return target;
    }

    /** The arguments that give the same target, but for its credentials. */
    List<String> repeat(Target target) {
        Target masked = Credentials.masked(target);
        List<String> words = new ArrayList<>(masked.all(TargetKey.URL));
        flags.forEach((key, flag) -> masked.all(key)
                .forEach(value -> words.addAll(
                        key.form() == TargetKey.Form.SWITCH
                                ? List.of("--" + key)
                                : List.of(key.flags().get(key.flags().size() - 1), value))));
        return words;
    }
}
