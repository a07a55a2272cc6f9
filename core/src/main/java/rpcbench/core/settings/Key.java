package rpcbench.core.settings;

import java.util.function.Predicate;
import rpcbench.core.BadInputException;

/**
 * One matrix key.
 *
 * @param fallback the default, as a user would type it
 * @param applies whether the key has any effect, given the other settings
 */
public record Key<T>(
        String name, Scope scope, Syntax<T> syntax, String fallback, Predicate<Settings> applies, String help) {
    /** What must change when the key does. */
    public enum Scope {
        /** The load. No process is started afresh for it. */
        LOAD,
        /** The provider's process. */
        PROVIDER,
        /** The consumer's process. */
        CONSUMER,
        /** The client, which a running consumer can replace. */
        CLIENT,
        /** How many processes there are. */
        LAYOUT
    }

    /** The stored spelling of what a user typed. */
    public String canonical(String typed) {
        try {
            return syntax.canonical(typed);
        } catch (BadInputException e) {
            throw e.at(name + " ");
        }
    }
}
