package rpcbench.model.plan;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Short names for the cells of a plan, made of the settings in which they differ. */
public final class CellLabels {
    private static final Set<Key<?>> SELF_EXPLAINING = Set.of(
            Keys.TARGET,
            Keys.HANDLER,
            Keys.SHAPE,
            Keys.SERIALIZATION,
            Keys.SERVER,
            Keys.CLIENT,
            Keys.PAYLOAD,
            Keys.DRIVER,
            Keys.PATH,
            Keys.WORKLOAD,
            Keys.PROTOCOL);

    /** Keys that make a variant of a server. A label names the variant even beside servers that have no such key. */
    private static final Set<Key<?>> VARIANTS =
            Set.of(Keys.THREADS, Keys.DUBBO_DISPATCHER, Keys.DUBBO_POOL, Keys.DUBBO_BALANCE, Keys.MAX_QUEUE_WAIT);

    private final List<Key<?>> varying;

    /** Whether any cell retries because the plan says so, and not because its library does. */
    private final boolean choosesRetries;

    public CellLabels(List<Settings> cells) {
        choosesRetries =
                cells.stream().anyMatch(cell -> cell.get(Keys.RETRIES) > 0 && !cell.isLeftToLibrary(Keys.RETRIES));
        varying = Keys.all().stream()
                .filter(key -> cells.stream()
                                .filter(cell -> cell.has(key) || VARIANTS.contains(key))
                                .map(cell -> cell.text(key))
                                .distinct()
                                .count()
                        > 1)
                .toList();
    }

    /** The keys whose values differ. A key that only one of them has follows from another difference, and is not one of its own. */
    public static List<Key<?>> differences(Settings a, Settings b) {
        return Keys.all().stream()
                .filter(key -> a.has(key) && b.has(key) && !a.text(key).equals(b.text(key)))
                .toList();
    }

    /** The keys that have more than one value. */
    public List<Key<?>> varying() {
        return varying;
    }

    public String of(Settings cell) {
        return of(
                cell.only(key -> key.equals(Keys.SERVER)
                        || Matrix.namesTargets(key)
                        || (varying.contains(key) && !followsFromDefaults(key, cell))),
                true);
    }

    /**
     * Spells out the given settings.
     *
     * @param brief leaves out a key at its default, where that cannot mislead
     */
    public static String of(Settings settings, boolean brief) {
        return settings.keys().stream()
                .filter(key -> !brief || isShown(key, settings))
                .map(key -> SELF_EXPLAINING.contains(key) ? settings.text(key) : key.name() + "=" + settings.text(key))
                .collect(Collectors.joining(" "));
    }

    /** Where the label says whose defaults a cell has, or all have the library's, it need not list them. */
    private boolean followsFromDefaults(Key<?> key, Settings cell) {
        if (key.equals(Keys.DEFAULTS)) {
            return !cell.hasLibraryDefaults();
        } else if (key.equals(Keys.RETRIES) && !choosesRetries) {
            return true;
        }
        return varying.contains(Keys.DEFAULTS) ? cell.followsDefaults(key) : cell.isLeftToLibrary(key);
    }

    /** A default that only says "no limit" or "nothing special" adds nothing to a name. Dubbo's dispatcher "all" is a name. */
    private static boolean isShown(Key<?> key, Settings settings) {
        return !settings.text(key).equals(key.fallback())
                || key.equals(Keys.DUBBO_DISPATCHER)
                || !Set.of("none", "inherited", "all", "auto", "unbounded", "0s")
                        .contains(key.fallback());
    }
}
