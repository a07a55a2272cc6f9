package rpcbench.model.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.RealClient;
import rpcbench.model.service.Target;

/** The values of each key, for the matrix and for each case. */
final class Matrix {
    /** Combinations that turn out equal or impossible are not cells, so more of them than of cells are looked at. */
    private static final int MAX_COMBINATIONS = 16 * Plan.MAX_CELLS;

    private final Map<Key<?>, List<String>> base = new LinkedHashMap<>();
    private final List<Map<Key<?>, List<String>>> cases = new ArrayList<>();

    private final Targets targets = new Targets();

    private final List<String> warnings = new ArrayList<>();

    static boolean namesTargets(Key<?> key) {
        return key.equals(Keys.TARGET) || key.equals(Keys.HANDLER);
    }

    Targets targets() {
        return targets;
    }

    List<String> warnings() {
        return Stream.concat(warnings.stream(), targets.warnings()).toList();
    }

    /** For a target or a handler at the top of a plan. */
    void readTargets(Key<?> key, Yaml values) {
        if (base.put(key, targets.read(key, values, values.folder())) != null) {
            values.problem("key \"" + key.name() + "\" is given twice");
        }
    }

    void readBase(Yaml matrix) {
        base.putAll(read(matrix));
    }

    void readCases(Yaml list) {
        list.items().forEach(item -> cases.add(read(item)));
    }

    /** Replaces a key everywhere, in the cases too. */
    void set(Key<?> key, List<String> typed) {
        UnaryOperator<String> stored = namesTargets(key)
                ? url -> Targets.named(key, url).map(targets::add).orElse(key.fallback())
                : key::canonical;
        setStored(key, typed.stream().map(stored).distinct().toList());
    }

    void set(List<Target> given) {
        setStored(Keys.TARGET, given.stream().map(targets::add).toList());
    }

    private void setStored(Key<?> key, List<String> values) {
        base.put(key, values);
        cases.forEach(keys -> keys.remove(key));
    }

    <T> void setDefault(Key<T> key, T value) {
        base.putIfAbsent(key, List.of(key.syntax().format(value)));
    }

    /** Distinct and resolved, in the order that the plan lists their values. */
    List<Settings> combinations() {
        List<Map<Key<?>, List<String>>> merged = new ArrayList<>();
        for (Map<Key<?>, List<String>> own : cases.isEmpty() ? List.of(base) : cases) {
            Map<Key<?>, List<String>> keys = new LinkedHashMap<>(base);
            keys.putAll(own);
            merged.add(keys);
        }
        double count = merged.stream()
                .mapToDouble(
                        keys -> keys.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b))
                .sum();
        if (count > MAX_COMBINATIONS) {
            throw tooMany(count);
        }
        List<Settings> cells = merged.stream()
                .flatMap(Matrix::multiply)
                .map(cell -> resolve(Concurrency.withDefault(cell), targets.live()))
                .distinct()
                .toList();
        // A closed loop that is compared with nothing keeps the callers that it starts with.
        return cells.size() == 1 && Concurrency.isUnchosen(cells.get(0))
                ? List.of(cells.get(0).with(Keys.CONCURRENCY, Concurrency.atStart(cells.get(0))))
                : cells;
    }

    /** The keys that have an effect on the cell and on its target, each with its value. */
    static Settings resolve(Settings cell, Map<String, Target> targets) {
        Settings resolved = cell.resolved();
        return cell.ownService()
                .map(targets::get)
                .map(target -> RealClient.withDefaults(target, target.narrow(resolved), cell))
                .orElse(resolved);
    }

    static BadInputException tooMany(double count) {
        return new BadInputException(
                "the plan has %s combinations, which is past the limit of %d cells; split it into several plans"
                        .formatted(Units.figure(count), Plan.MAX_CELLS));
    }

    private static Stream<Settings> multiply(Map<Key<?>, List<String>> keys) {
        Stream<Settings> cells = Stream.of(Settings.DEFAULTS);
        for (Map.Entry<Key<?>, List<String>> key : keys.entrySet()) {
            cells = cells.flatMap(cell -> key.getValue().stream().map(value -> cell.withText(key.getKey(), value)));
        }
        return cells;
    }

    private Map<Key<?>, List<String>> read(Yaml map) {
        Map<Key<?>, List<String>> keys = new LinkedHashMap<>();
        map.entries(Keys.names()).forEach((name, values) -> {
            Key<?> key = Keys.named(name);
            if (namesTargets(key)) {
                keys.put(key, targets.read(key, values, values.folder()));
                return;
            }
            List<Yaml> items = key.equals(Keys.WORKLOAD) ? values.workloads() : values.items();
            for (int i = 1; i < items.size(); i++) {
                ThousandsComma.warning(items.get(i).place() + name, items.get(i).typedAfter(items.get(i - 1)))
                        .ifPresent(warnings::add);
                if (items.get(i).continuesNumber(items.get(i - 1))) {
                    items.get(i)
                            .problem(name + " is ambiguous: in a list a comma separates values; write 1000, not 1,000");
                }
            }
            keys.put(
                    key,
                    items.stream()
                            .flatMap(item -> item.value(key::canonical).stream())
                            .distinct()
                            .toList());
        });
        return keys;
    }
}
