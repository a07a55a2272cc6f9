package rpcbench.model.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.calls.CallsFile;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.model.service.TargetWarnings;

/** The targets and handlers of a plan, by name. */
public final class Targets {
    private static final int MAX_METHODS = 32;
    private static final List<TargetKey> OF_HANDLERS = List.of(TargetKey.JAR, TargetKey.SERVICE, TargetKey.CLASS);
    private static final List<TargetKey> OF_CONNECTIONS = List.of(
            TargetKey.URL,
            TargetKey.TRANSPORT,
            TargetKey.MULTIPLEX,
            TargetKey.TLS,
            TargetKey.CACERT,
            TargetKey.CERT,
            TargetKey.KEY,
            TargetKey.INSECURE);

    private final Map<String, Target> stored = new LinkedHashMap<>();
    private final Map<String, Target> live = new LinkedHashMap<>();
    private final Map<String, String> places = new HashMap<>();
    private final TargetFiles sources = TargetFiles.onDisk();
    private LaunchOptions launch = LaunchOptions.NONE;

    /** The targets of a stored run, with their files read again. */
    public static Targets of(Plan plan) {
        Targets targets = new Targets();
        targets.addFrom(plan);
        return targets;
    }

    /** Adds those of the plan's targets that it lacks. No file is read a second time. */
    public void addFrom(Plan plan) {
        plan.targets().forEach((name, target) -> {
            if (!live.containsKey(name)) {
                put(name, target);
            }
        });
        useSeed(plan.seed());
    }

    /** The targets with their credentials. A stored plan never holds these. */
    public Map<String, Target> live() {
        return live;
    }

    public TargetFiles sources() {
        return sources;
    }

    /** Warnings about the targets that the plan's file describes. */
    Stream<String> warnings() {
        return live.entrySet().stream()
                .filter(target -> places.containsKey(target.getKey()))
                .flatMap(target -> warnings(target.getValue()).map(warning -> places.get(target.getKey()) + warning));
    }

    Stream<String> warnings(Target target) {
        return Stream.concat(TargetWarnings.of(target, sources).stream(), CallsFile.warning(target, sources).stream());
    }

    /** The plan's seed decides the random values of each target that has no seed of its own. */
    void useSeed(long seed) {
        live.replaceAll((name, target) -> target.has(TargetKey.VARS) && !target.has(TargetKey.SEED)
                ? target.with(TargetKey.SEED, List.of(Long.toString(seed)))
                : target);
    }

    /** Forgets those that no cell calls, and returns the rest without their credentials. */
    Map<String, Target> keepFor(List<Settings> cells) {
        live.keySet()
                .retainAll(cells.stream()
                        .flatMap(cell -> cell.ownService().stream())
                        .toList());
        stored.keySet().retainAll(live.keySet());
        return stored;
    }

    /** Applies to the targets that are read after it. */
    void launchWith(LaunchOptions options) {
        launch = options;
    }

    /** Adds one target for each way in which the plan starts it, and returns their names. */
    private List<String> addLaunched(Target target) {
        if (target.has(TargetKey.JAR) && launch != LaunchOptions.NONE) {
            throw new BadInputException("rpcbench hosts a handler itself, so launch: does not go with it");
        }
        return launch.applyTo(target).stream().map(this::add).toList();
    }

    /** Returns the name that cells know it by. */
    String add(Target target) {
        Target expanded = target.expanded(sources);
        String label = expanded.label();
        String name = Stream.iterate(1, n -> n + 1)
                .map(n -> n == 1 ? label : label + " (" + n + ")")
                .filter(each -> live.getOrDefault(each, expanded).equals(expanded))
                .findFirst()
                .orElseThrow();
        put(name, target);
        return name;
    }

    /** Reads a URL or a map, or a list of them, and returns their names. */
    List<String> read(Key<?> key, Yaml list, Path folder) {
        List<String> names = new ArrayList<>();
        for (Yaml item : list.items()) {
            try {
                Optional<Target> target = item.isMap()
                        ? Optional.of(target(item, key.equals(Keys.HANDLER)))
                        : item.value(typed -> typed).flatMap(url -> named(key, url));
                for (String name :
                        target.map(each -> addLaunched(each.within(folder))).orElse(List.of(key.fallback()))) {
                    names.add(name);
                    places.put(name, item.place());
                }
            } catch (BadInputException e) {
                item.problem(key.name() + ": " + e.getMessage());
            }
        }
        return names;
    }

    /** What a plain value stands for. */
    static Optional<Target> named(Key<?> key, String typed) {
        if (Words.normalize(typed).equals(key.fallback())) {
            return Optional.empty();
        } else if (key.equals(Keys.HANDLER)) {
            throw new BadInputException("a handler takes keys: jar, service, class, idl, method and data");
        }
        return Optional.of(Target.of(typed));
    }

    private void put(String name, Target target) {
        if (Credentials.isMasked(target)) {
            throw new BadInputException("a run stores no credential, and " + name + " has " + Secrets.MASK
                    + " in place of one. Run its original plan or command");
        }
        live.put(name, target.expanded(sources));
        stored.put(name, Credentials.masked(target));
    }

    private static Target target(Yaml map, boolean hosted) {
        Predicate<TargetKey> allowed = key -> key != TargetKey.WEIGHT
                && !(hosted && key.isOfProcess())
                && !(hosted ? OF_CONNECTIONS : OF_HANDLERS).contains(key);
        Map<String, Yaml> entries = map.entries(
                Stream.concat(names(allowed).stream(), Stream.of("mix")).toList());
        List<Yaml> mix =
                Optional.ofNullable(entries.remove("mix")).map(Yaml::items).orElse(List.of());
        if (mix.size() > MAX_METHODS) {
            throw new BadInputException("a mix is past the limit of " + MAX_METHODS + " methods");
        }
        Target target = new Target(
                options(entries),
                mix.stream()
                        .map(method -> new Target(
                                options(method.entries(names(
                                        allowed.or(TargetKey.WEIGHT::equals).and(TargetKey::isOfMethod)))),
                                List.of()))
                        .toList());
        (hosted ? OF_HANDLERS : List.<TargetKey>of()).forEach(target::get);
        return target;
    }

    private static List<String> names(Predicate<TargetKey> wanted) {
        return Arrays.stream(TargetKey.values())
                .filter(wanted)
                .map(TargetKey::toString)
                .toList();
    }

    private static Map<TargetKey, List<String>> options(Map<String, Yaml> entries) {
        Map<TargetKey, List<String>> options = new HashMap<>();
        entries.forEach((name, value) -> {
            TargetKey key = Words.parse(TargetKey.class, name);
            options.put(
                    key,
                    key == TargetKey.DATA
                            ? List.of(value.textOrJson())
                            : (key.isRepeatable() ? value.items() : List.of(value))
                                    .stream()
                                            .flatMap(item -> item.isMap() && key.isRepeatable()
                                                    ? item.pairs(key == TargetKey.HEADERS ? ": " : "=")
                                                    : item.value(typed -> typed).stream())
                                            .toList());
        });
        return options;
    }
}
