package rpcbench.model.plan;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.core.settings.Workload;
import rpcbench.model.service.Target;
import rpcbench.process.service.Commands;

/** Turns a plan file and the command line's changes into a plan, or refuses with every problem that it found. */
public final class PlanReader {
    private static final Syntax<String> NAME = Syntax.text("NAME");
    private static final Syntax<String> OBJECTIVE = Syntax.text("OBJECTIVE");
    private static final Syntax<Integer> FORKS = Syntax.count(1, 100);
    private static final Syntax<Optional<Duration>> DURATION =
            Syntax.time(Duration.ofMillis(100), Duration.ofHours(24)).or("auto");
    private static final Syntax<Integer> REQUESTS = Syntax.count(1, 50_000_000);
    public static final Syntax<Optional<Duration>> WARMUP =
            Syntax.time(Duration.ZERO, Duration.ofHours(1)).or("auto");
    private static final Syntax<Duration> WARMUP_CAP = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(1));
    private static final Syntax<Integer> SEED = Syntax.count(0, Integer.MAX_VALUE);
    private static final SortedMap<String, Syntax<?>> SCALARS = new TreeMap<>(Map.of(
            "name",
            NAME,
            "forks",
            FORKS,
            "duration",
            DURATION,
            "requests",
            REQUESTS,
            "warmup",
            WARMUP,
            "warmup-cap",
            WARMUP_CAP,
            "seed",
            SEED));

    static {
        SCALARS.putAll(DecisionKeys.ALL);
        SCALARS.put("rehearse", OBJECTIVE);
    }

    private final Set<String> problems = new LinkedHashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, String> scalars = new HashMap<>();
    private final Set<String> launchChanges = new HashSet<>();
    private final Matrix matrix = new Matrix();
    private @Nullable HostsReader hosts;

    private PlanReader() {}

    /**
     * Reads the file, then applies the changes.
     *
     * @param changes each {@code KEY=VALUE}, with commas between the values of a matrix key or a launch option
     */
    public static PlanReader of(Path file, List<String> changes, @Nullable Path hostsFile) {
        PlanReader reader = new PlanReader();
        reader.readFile(file, changes);
        return reader.change(changes, hostsFile);
    }

    /** The same for a plan that has no file: one cell for each target, or with launch options, for each way to start it. */
    public static PlanReader of(
            String name, List<Target> targets, Settings settings, List<String> changes, @Nullable Path hostsFile) {
        PlanReader reader = new PlanReader();
        reader.scalars.put("name", name);
        List<Target> started = targets.stream()
                .flatMap(target -> reader.withChanges(LaunchOptions.of(target), changes).applyTo(target).stream())
                .toList();
        if (!started.isEmpty()) {
            reader.matrix.set(started);
        }
        started.stream()
                .flatMap(target -> reader.targets()
                        .warnings(target.expanded(reader.targets().sources())))
                .forEach(reader.warnings::add);
        settings.keys().forEach(key -> reader.matrix.set(key, List.of(settings.text(key))));
        return reader.change(changes, hostsFile);
    }

    private LaunchOptions withChanges(LaunchOptions launch, List<String> changes) {
        launchChanges.addAll(changes.stream().filter(launch::takes).toList());
        return launch.with(changes);
    }

    private PlanReader change(List<String> overrides, @Nullable Path hostsFile) {
        if (hostsFile != null) {
            hosts = new HostsReader(Yaml.read(hostsFile, problems));
        }
        Set<String> names = overrides.stream()
                .map(assignment -> Words.normalize(assignment.split("=", 2)[0]))
                .collect(Collectors.toSet());
        if (names.containsAll(Set.of("duration", "requests"))) {
            problems.add("--set: give duration or requests, not both");
        }
        overrides.stream().filter(change -> !launchChanges.contains(change)).forEach(this::override);
        return this;
    }

    /** The URLs in the value of a change. A comma inside a URL does not split it. */
    public static List<String> urls(String typed) {
        return List.of(typed.split(",(?=\\s*\\w+://)"));
    }

    public Targets targets() {
        return matrix.targets();
    }

    /** What was read as it is written, though its author may have meant something else. */
    public List<String> warnings() {
        return Stream.concat(matrix.warnings().stream(), warnings.stream()).toList();
    }

    private void readFile(Path file, List<String> changes) {
        scalars.put("name", String.valueOf(file.getFileName()).replaceFirst("(?i)(?<=.)\\.ya?ml$", ""));
        Yaml root = Yaml.read(file, problems);
        List<String> known = Stream.concat(
                        Stream.of("matrix", "cases", "hosts", "launch", "target", "handler"), SCALARS.keySet().stream())
                .toList();
        Map<String, Yaml> entries = root.entries(known);
        Optional<Yaml> launch = Optional.ofNullable(entries.remove("launch"));
        launch.map(LaunchOptions::read)
                .map(options -> withChanges(options, changes))
                .ifPresent(targets()::launchWith);
        entries.forEach((name, value) -> {
            switch (name) {
                case "matrix" -> matrix.readBase(value);
                case "target", "handler" -> matrix.readTargets(Keys.named(name), value);
                case "cases" -> matrix.readCases(value);
                case "hosts" -> hosts = new HostsReader(value);
                case "compare" ->
                    scalars.put(
                            name,
                            value.items().stream()
                                    .flatMap(item -> item.value(typed -> checked(name, typed)).stream())
                                    .collect(Collectors.joining(",")));
                default -> value.value(typed -> checked(name, typed)).ifPresent(typed -> scalars.put(name, typed));
            }
        });
        if (problems.isEmpty() && targets().live().isEmpty()) {
            launch.ifPresent(node ->
                    node.problem("launch needs a target to call, such as target: 'http://127.0.0.1:{{port}}/'"));
        }
        if (scalars.containsKey("duration") && scalars.containsKey("requests")) {
            root.problem("a plan takes duration or requests, not both");
        }
    }

    private void override(String assignment) {
        try {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw new BadInputException(Words.quote(assignment) + " is not KEY=VALUE");
            }
            String name = Words.choose(
                    parts[0],
                    Stream.concat(SCALARS.keySet().stream(), Keys.names().stream())
                            .toList());
            if (SCALARS.containsKey(name)) {
                if (name.equals("duration") || name.equals("requests")) {
                    String other = name.equals("duration") ? "requests" : "duration";
                    if (scalars.remove(other) != null) {
                        warnings.add("--set " + name + " replaces the plan's " + other);
                    }
                }
                scalars.put(name, checked(name, parts[1]));
            } else if (name.equals(Keys.TARGET.name())) {
                matrix.set(Keys.TARGET, urls(parts[1]));
            } else if (parts[1].matches(".*\\d,0\\d\\d(\\D.*)?")) {
                throw new BadInputException(
                        name + " is ambiguous: here a comma separates values; write 1000, not 1,000");
            } else {
                ThousandsComma.warning("--set: " + name, parts[1]).ifPresent(warnings::add);
                matrix.set(
                        Keys.named(name),
                        List.of(parts[1].strip().replaceAll("^\\[|]$", "").split(",(?!" + Workload.TAIL + ")", -1)));
            }
        } catch (BadInputException e) {
            problems.add("--set: " + e.getMessage());
        }
    }

    /**
     * For a goal that chooses the rate and the length of each trial. The cells keep the keys that only apply at a rate. Unless
     * the plan says otherwise, requests arrive as those of independent callers do.
     */
    public Plan planWithoutRate() {
        matrix.set(Keys.STAGES, List.of(Keys.STAGES.fallback()));
        matrix.set(Keys.RATE, List.of("1"));
        matrix.setDefault(Keys.ARRIVAL, Choices.Arrival.POISSON);
        scalars.remove("requests");
        Plan plan = plan();
        return plan.once(plan.cells().stream()
                .map(cell -> cell.only(key -> !key.equals(Keys.RATE)))
                .toList());
    }

    /** The objective under which the plan asks to be rehearsed, if it does. */
    public Optional<String> rehearsal() {
        return get("rehearse", OBJECTIVE);
    }

    /** As {@link #planWithoutRate}, for a goal that keeps each cell's own rate. */
    public Plan planAtItsRate() {
        matrix.setDefault(Keys.ARRIVAL, Choices.Arrival.POISSON);
        scalars.remove("requests");
        Plan plan = plan();
        return plan.once(plan.cells());
    }

    public Plan plan() {
        if (hosts != null) {
            matrix.setDefault(Keys.PROVIDERS, hosts.listed("providers"));
            matrix.setDefault(Keys.CONSUMERS, hosts.listed("consumers"));
        }
        BadInputException.throwIfAny(problems);
        List<Settings> cells = new ArrayList<>();
        Map<String, Integer> dropped = new LinkedHashMap<>();
        for (Settings cell : matrix.combinations()) {
            whyNot(cell).ifPresentOrElse(reason -> dropped.merge(reason, 1, Integer::sum), () -> cells.add(cell));
        }
        List<String> reasons = dropped.entrySet().stream()
                .map(reason -> "%d %s dropped: %s"
                        .formatted(
                                reason.getValue(),
                                reason.getValue() == 1 ? "combination" : "combinations",
                                reason.getKey()))
                .toList();
        if (cells.isEmpty()) {
            throw new BadInputException(
                    dropped.size() == 1
                            ? "no cell can exist: "
                                    + dropped.keySet().iterator().next()
                            : "no cell can exist\n" + String.join("\n", reasons));
        } else if (cells.size() > Plan.MAX_CELLS) {
            throw Matrix.tooMany(cells.size());
        }
        Hosts placed = hosts == null
                ? Hosts.NONE
                : new Hosts(
                        hosts.read("providers", most(cells, Keys.PROVIDERS)),
                        hosts.read("consumers", most(cells, Keys.CONSUMERS)));
        BadInputException.throwIfAny(problems);
        DecisionSpec decision = DecisionKeys.read(scalars);
        int seed = get("seed", SEED).orElseGet(() -> ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
        targets().useSeed(seed);
        return new Plan(
                get("name", NAME).orElseThrow(),
                cells,
                reasons,
                get("forks", FORKS).orElse(1),
                get("rounds", DecisionKeys.ROUNDS)
                        .flatMap(count -> count)
                        .orElse(decision.race() ? Plan.RACE_WINDOWS : Plan.DEFAULT_ROUNDS),
                get("duration", DURATION).flatMap(time -> time).orElse(null),
                get("requests", REQUESTS).orElse(null),
                get("warmup", WARMUP).flatMap(time -> time).orElse(null),
                get("warmup-cap", WARMUP_CAP).orElse(Duration.ofMinutes(2)),
                seed,
                placed,
                targets().keepFor(cells),
                decision,
                Goal.RANK);
    }

    private Optional<String> whyNot(Settings cell) {
        Optional<Integer> requests = get("requests", REQUESTS);
        if (requests.isPresent() && cell.get(Keys.DRIVER) == Choices.DriverKind.WRK) {
            return Optional.of("wrk runs for a time, not for a number of requests");
        } else if (requests.isPresent()
                && cell.get(Keys.DRIVER) == Choices.DriverKind.AB
                && requests.get() < Math.max(2, cell.get(Keys.CONCURRENCY))) {
            return Optional.of("ab needs two requests, and at least as many as connections");
        } else if (cell.get(Keys.OUTAGE) == Choices.Outage.RESTART
                && (requests.isPresent() || cell.get(Keys.DRIVER) != Choices.DriverKind.BUILTIN)) {
            return Optional.of("a restart is timed by the built-in generator, in a trial that has a duration");
        }
        return Combinations.whyNot(cell);
    }

    private <T> Optional<T> get(String name, Syntax<T> syntax) {
        return Optional.ofNullable(scalars.get(name)).map(syntax::parse);
    }

    private static String checked(String name, String typed) {
        Commands.flag(name, requireNonNull(SCALARS.get(name)), typed);
        return typed;
    }

    private static int most(List<Settings> cells, Key<Integer> key) {
        return cells.stream().mapToInt(cell -> cell.get(key)).max().orElseThrow();
    }
}
