package rpcbench.model.plan;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.secrets.CredentialNames;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.CommandTemplate;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** A plan's {@code launch:}. It turns a target into one started service for each combination of its options. */
final class LaunchOptions {
    static final LaunchOptions NONE = new LaunchOptions();

    private static final List<TargetKey> SINGLE_VALUES =
            List.of(TargetKey.COMMAND, TargetKey.FOLDER, TargetKey.READY, TargetKey.START_TIMEOUT);

    private final Map<TargetKey, List<String>> keys = new EnumMap<>(TargetKey.class);

    /** Each option's values. A value is a list of words. */
    private final Map<String, List<List<String>>> options = new LinkedHashMap<>();

    private LaunchOptions() {}

    /** Every problem goes to the node that has it. */
    static LaunchOptions read(Yaml node) {
        LaunchOptions launch = new LaunchOptions();
        Map<String, Yaml> entries =
                node.entries(List.of("command", "options", "folder", "env", "dependencies", "ready", "start-timeout"));
        for (TargetKey key : SINGLE_VALUES) {
            Optional.ofNullable(entries.get(key.toString()))
                    .flatMap(value -> value.value(String::strip))
                    .ifPresent(text -> launch.keys.put(key, List.of(text)));
        }
        for (TargetKey key : List.of(TargetKey.ENV, TargetKey.DEPENDENCIES)) {
            Optional.ofNullable(entries.get(key.toString()))
                    .ifPresent(pairs -> launch.keys.put(
                            key,
                            pairs.namedEntries().entrySet().stream()
                                    .map(entry -> entry.getKey() + "="
                                            + entry.getValue()
                                                    .value(text -> text)
                                                    .orElse(""))
                                    .toList()));
        }
        Optional.ofNullable(entries.get("options"))
                .ifPresent(all -> all.namedEntries().forEach(launch::readOption));
        if (launch.keys.getOrDefault(TargetKey.COMMAND, List.of("")).get(0).isEmpty()) {
            node.problem("launch needs a command");
        }

        launch.keys.put(
                TargetKey.PLAN_FOLDER,
                List.of(node.folder().toAbsolutePath().normalize().toString()));
        return launch;
    }

    /** Of a target that a command line describes. Only {@code --set} gives it options. */
    static LaunchOptions of(Target target) {
        LaunchOptions launch = new LaunchOptions();
        target.find(TargetKey.COMMAND).ifPresent(command -> launch.keys.put(TargetKey.COMMAND, List.of(command)));
        return launch;
    }

    /** Whether a change, given as {@code NAME=VALUE}, names a place in the command, a dependency or the readiness probe. It is then no key of the plan. */
    boolean takes(String change) {
        String name = change.split("=", 2)[0].strip();
        return change.contains("=")
                && (places().contains(name) || ownKey(name).isPresent())
                && !name.equals(ServiceCommand.PORT)
                && !name.equals(ServiceCommand.HOST);
    }

    /** Applies the changes that it {@link #takes}. Commas separate the values, and spaces the words of one value. */
    LaunchOptions with(List<String> changes) {
        changes.stream().filter(this::takes).map(change -> change.split("=", 2)).forEach(parts -> {
            Optional<TargetKey> key = ownKey(parts[0].strip());
            if (key.isPresent()) {
                Stream<String> earlier =
                        key.get().isRepeatable() ? keys.getOrDefault(key.get(), List.of()).stream() : Stream.empty();
                keys.put(key.get(), Stream.concat(earlier, Stream.of(parts[1])).toList());
                return;
            } else if (parts[1].matches("(.*\\D)?\\d{1,3},0\\d\\d(\\D.*)?")) {
                throw new BadInputException(
                        "--set: " + parts[0] + " is ambiguous: here a comma separates values; write 1000, not 1,000");
            }
            options.put(
                    parts[0].strip(),
                    Arrays.stream(parts[1].split(",", -1))
                            .map(value -> Stream.of(value.strip().split("\\s+"))
                                    .map(word -> concealed(parts[0].strip(), word))
                                    .toList())
                            .distinct()
                            .toList());
        });
        double count = options.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
        if (count > Plan.MAX_CELLS) {
            throw Matrix.tooMany(count);
        }
        return this;
    }

    private Optional<TargetKey> ownKey(String name) {
        return Stream.of(TargetKey.DEPENDENCIES, TargetKey.READY)
                .filter(key -> key.toString().equals(name) && !places().contains(name))
                .findFirst();
    }

    private static String concealed(String option, String word) {
        return CredentialNames.isCredential(option, word) ? Secrets.VARIABLES.reference(option, word) : word;
    }

    private Set<String> places() {
        return CommandTemplate.names(
                keys.get(TargetKey.COMMAND) + " " + keys.get(TargetKey.ENV) + " " + keys.get(TargetKey.FOLDER));
    }

    /** Without a command, the target as it is. */
    List<Target> applyTo(Target target) {
        if (!keys.containsKey(TargetKey.COMMAND)) {
            return List.of(target);
        }
        List<Map<String, List<String>>> combinations = List.of(Map.of());
        for (Map.Entry<String, List<List<String>>> option : options.entrySet()) {
            combinations = combinations.stream()
                    .flatMap(chosen -> option.getValue().stream().map(value -> {
                        Map<String, List<String>> longer = new LinkedHashMap<>(chosen);
                        longer.put(option.getKey(), value);
                        return longer;
                    }))
                    .toList();
        }
        return combinations.stream().map(chosen -> with(target, chosen)).toList();
    }

    private void readOption(String name, Yaml values) {

        if (name.equals(ServiceCommand.PORT) || name.equals(ServiceCommand.HOST)) {
            values.problem("the name " + name + " is reserved: rpcbench fills {{" + name + "}} itself");
        } else if (!places().contains(name)) {
            values.problem(
                    "option " + Words.quote(name) + " would change nothing: the command has no {{" + name + "}}");
        }
        List<Yaml> items = values.items();
        IntStream.range(1, items.size())
                .filter(i -> items.get(i).continuesNumber(items.get(i - 1)))
                .forEach(i -> items.get(i)
                        .problem(name + " is ambiguous: in a list a comma separates values; write 1000, not 1,000"));
        options.put(
                name,
                items.stream()
                        .map(value -> value.items().stream()
                                .flatMap(word -> word.value(text -> text).stream())
                                .map(word -> concealed(name, word))
                                .toList())
                        .distinct()
                        .toList());
    }

    private Target with(Target target, Map<String, List<String>> chosen) {
        Target launched = target;
        for (Map.Entry<TargetKey, List<String>> key : keys.entrySet()) {
            launched = launched.with(
                    key.getKey(),
                    key.getValue().stream()
                            .map(text -> key.getKey() == TargetKey.COMMAND
                                    ? CommandTemplate.fill(text, chosen)
                                    : CommandTemplate.fillText(text, chosen))
                            .toList());
        }
        String label = Stream.concat(
                        target.find(TargetKey.NAME).stream(),
                        chosen.entrySet().stream()
                                .filter(option -> requireNonNull(options.get(option.getKey()))
                                                .size()
                                        > 1)
                                .map(option -> option.getKey() + "=" + String.join(" ", option.getValue())))
                .collect(Collectors.joining(" "));
        return label.isEmpty() ? launched : launched.with(TargetKey.NAME, List.of(label));
    }
}
