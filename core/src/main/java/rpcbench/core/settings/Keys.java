package rpcbench.core.settings;

import static java.util.Objects.requireNonNull;

import java.util.List;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;

/**
 * Every matrix key. Each subject declares its keys in a class of its own. Those classes extend one another, so that all keys
 * are reached through this one and are listed in the order that reports show them.
 */
public final class Keys extends ClientKeys {
    private Keys() {}

    public static List<Key<?>> all() {
        return List.copyOf(BY_NAME.values());
    }

    public static List<String> names() {
        return List.copyOf(BY_NAME.keySet());
    }

    /** Refuses an unknown name, suggesting the nearest. */
    public static Key<?> named(String typed) {
        try {
            return requireNonNull(BY_NAME.get(Words.choose(typed, BY_NAME.keySet())));
        } catch (BadInputException e) {
            throw e.at("key ");
        }
    }
}
