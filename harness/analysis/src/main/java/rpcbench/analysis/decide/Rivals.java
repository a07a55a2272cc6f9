package rpcbench.analysis.decide;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;

/**
 * The cells that run under the same conditions, and so are answers to one question.
 *
 * @param question in plain words, such as "Which server, at 1k?"
 * @param condition the settings that set these cells apart from all the others of the plan
 * @param byLatency at a set rate every cell that keeps up has the same throughput, so p99 ranks them
 */
public record Rivals(String question, String condition, List<Integer> cells, boolean byLatency) {
    private static final Map<String, String> NOUNS = Map.ofEntries(
            Map.entry("workers", "number of workers"),
            Map.entry("selectors", "number of selectors"),
            Map.entry("connections", "number of connections"),
            Map.entry("providers", "number of providers"),
            Map.entry("consumers", "number of consumers"),
            Map.entry("consumer-threads", "number of consumer threads"),
            Map.entry("pool-size", "pool size"),
            Map.entry("provider-jvm", "provider JVM"),
            Map.entry("consumer-jvm", "consumer JVM"),
            Map.entry("validate", "validate setting"),
            Map.entry("threads", "kind of thread"));

    /** Every cell of the plan is in exactly one of them, alone if it has no rival. */
    public static List<Rivals> of(Plan plan) {
        List<Settings> all = plan.cells();
        List<Key<?>> compared = comparedKeys(plan);
        // Under a load to which no compared key applies, the cells compete as they would without them.
        Map<Settings, List<Settings>> byLoad =
                all.stream().collect(groupingBy(cell -> cell.only(key -> isLoad(key) && !compared.contains(key))));
        Set<Settings> comparing = byLoad.values().stream()
                .filter(cells ->
                        compared.stream().anyMatch(key -> cells.stream().anyMatch(cell -> cell.has(key))))
                .flatMap(List::stream)
                .collect(toSet());
        Set<Key<?>> conditions = Keys.all().stream()
                .filter(key -> !compared.contains(key))
                .filter(key -> isLoad(key) || isIndependent(key, compared, List.copyOf(comparing)))
                .collect(toSet());
        Map<Settings, List<Integer>> groups = IntStream.range(0, all.size())
                .boxed()
                .collect(groupingBy(
                        cell -> all.get(cell)
                                .only(comparing.contains(all.get(cell)) ? conditions::contains : Rivals::isLoad),
                        LinkedHashMap::new,
                        toList()));
        Function<List<Integer>, List<Settings>> settings =
                cells -> cells.stream().map(all::get).toList();
        Map<Settings, String> subjects = new LinkedHashMap<>();
        groups.forEach((condition, cells) -> subjects.put(
                condition,
                subject(settings.apply(cells), comparing.contains(all.get(cells.get(0))) ? compared : List.of())));
        Function<Settings, String> label = labels(groups.keySet(), Set.of());
        // An answer for one workload may be the worst choice for another, so each question names its own.
        Set<Key<?>> named = new CellLabels(all).varying().contains(Keys.WORKLOAD) ? Set.of(Keys.WORKLOAD) : Set.of();
        Map<String, Function<Settings, String>> labelBySubject = groups.keySet().stream()
                .collect(groupingBy(
                        subjects::get, Collectors.collectingAndThen(toList(), alike -> labels(alike, named))));
        return groups.entrySet().stream()
                .map(group -> {
                    String subject = subjects.get(group.getKey());
                    String where = labelBySubject.getOrDefault(subject, label).apply(group.getKey());
                    return new Rivals(
                            "Which " + subject + (where.isEmpty() ? "" : ", at " + where) + "?",
                            label.apply(group.getKey()),
                            group.getValue(),
                            shareOneRate(settings.apply(group.getValue())));
                })
                .toList();
    }

    /** The keys of {@code compare} that have more than one value in the plan. */
    public static List<Key<?>> comparedKeys(Plan plan) {
        return plan.decision().compare().isEmpty()
                ? List.of()
                : new CellLabels(plan.cells())
                        .varying().stream()
                                .filter(key -> plan.decision().compare().contains(key.name()))
                                .toList();
    }

    /** Whether the key says what is asked of a setup, and not how the setup does it. */
    public static boolean isLoad(Key<?> key) {
        return key.scope() == Key.Scope.LOAD
                || key.scope() == Key.Scope.LAYOUT
                || key.equals(Keys.HANDLER)
                || key.equals(Keys.IDLE);
    }

    public Metric metric() {
        return byLatency ? Metric.P99 : Metric.THROUGHPUT;
    }

    /**
     * Whether the key varies by itself, and can be held equal while the compared keys change. One that cannot, such as
     * pool-size when clients are compared, is part of the choice.
     */
    private static boolean isIndependent(Key<?> key, List<Key<?>> compared, List<Settings> cells) {
        List<Set<String>> values = valuesFor(key, compared, cells);
        return values.stream()
                        .anyMatch(own ->
                                own.stream().filter(value -> !value.isEmpty()).count() > 1)
                && values.stream()
                        .allMatch(own -> values.stream()
                                        .filter(other -> !Collections.disjoint(own, other))
                                        .count()
                                > 1);
    }

    /** The values that the key takes with each combination of the others. The empty one stands for cells that lack the key. */
    private static List<Set<String>> valuesFor(Key<?> key, List<Key<?>> others, List<Settings> cells) {
        return List.copyOf(cells.stream()
                .collect(groupingBy(
                        cell -> others.stream().map(cell::text).toList(),
                        Collectors.mapping(cell -> cell.has(key) ? cell.text(key) : "", toSet())))
                .values());
    }

    private static String subject(List<Settings> rivals, List<Key<?>> compared) {
        List<Key<?>> keys = compared.isEmpty() ? new CellLabels(rivals).varying() : compared;
        if (compared.isEmpty() && keys.contains(Keys.SERVER)) {
            boolean clients = valuesFor(Keys.CLIENT, List.of(Keys.SERVER), rivals).stream()
                    .anyMatch(own -> own.size() > 1);
            return clients ? "server and client" : "server";
        } else if (compared.isEmpty() && keys.contains(Keys.CLIENT)) {
            return "client";
        }
        return keys.isEmpty() || keys.size() > 2
                ? "setup"
                : keys.stream()
                        .map(key -> NOUNS.getOrDefault(key.name(), key.name()))
                        .collect(Collectors.joining(" and "));
    }

    private static Function<Settings, String> labels(Collection<Settings> conditions, Set<Key<?>> named) {
        List<Key<?>> varying = new CellLabels(List.copyOf(conditions)).varying();
        return condition -> CellLabels.of(condition.only(key -> varying.contains(key) || named.contains(key)), true);
    }

    private static boolean shareOneRate(List<Settings> rivals) {
        return rivals.get(0).isOpenLoop()
                && rivals.stream().map(cell -> cell.text(Keys.RATE)).distinct().count() == 1;
    }
}
