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

    private final List<Key<?>> varying;

    public CellLabels(List<Settings> cells) {
        varying = Keys.all().stream()
                .filter(key -> cells.stream()
                                .filter(cell -> cell.hasValue(key))
                                .map(cell -> cell.text(key))
                                .distinct()
                                .count()
                        > 1)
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
                        || (varying.contains(key) && !cell.followsDefaults(key))),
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

    /** A default that only says "no limit" or "nothing special" adds nothing to a name. Dubbo's dispatcher "all" is a name. */
    private static boolean isShown(Key<?> key, Settings settings) {
        return !settings.text(key).equals(key.fallback())
                || key.equals(Keys.DUBBO_DISPATCHER)
                || !Set.of("none", "inherited", "all", "auto", "unbounded").contains(key.fallback());
    }
}
