package rpcbench.process.service;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Offers matrix keys as the flags of a command. */
public final class KeyFlags {
    private final Map<Key<?>, OptionSpec> flags = new LinkedHashMap<>();

    /** Each flag is named after its key. */
    public KeyFlags add(Key<?>... keys) {
        Arrays.stream(keys).forEach(key -> addAs(key, "--" + key.name()));
        return this;
    }

    public KeyFlags addAs(Key<?> key, String... names) {
        boolean bare = key.syntax().parse(key.fallback()) instanceof Boolean;
        flags.put(
                key,
                OptionSpec.builder(names)
                        .type(String.class)
                        .arity(bare ? "0..1" : "1")
                        .fallbackValue(bare ? "true" : "")
                        .paramLabel("VALUE")
                        .description("%s: %s. Default: %s."
                                .formatted(key.help(), key.syntax().label().replace("|", ", "), defaultOf(key)))
                        .build());
        return this;
    }

    private static String defaultOf(Key<?> key) {
        if (key.equals(Keys.CONCURRENCY)) {
            return "auto, which starts at 10 and adds what a rate or a comparison needs; for a bundled provider, 10";
        }
        return key.fallback() + (key.equals(Keys.ARRIVAL) ? "; for capacity, poisson" : "");
    }

    public CommandLine attachTo(Object command) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(command);
        flags.values().forEach(spec::addOption);
        return new CommandLine(spec);
    }

    /** Only the keys whose flags were given. */
    public Settings given() {
        Map<String, String> typed = new LinkedHashMap<>();
        flags.forEach((key, flag) -> flag.originalStringValues().forEach(value -> typed.put(key.name(), value)));
        return Settings.of(typed);
    }
}
