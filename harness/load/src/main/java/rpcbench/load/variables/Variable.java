package rpcbench.load.variables;

import java.util.function.Function;
import rpcbench.model.service.Placeholders;

/** A name that can stand between double braces, and where its values come from. */
public record Variable(String name, Kind kind, Function<Values, String> source) {
    /** Decides when a value changes, and whether it may be shown. */
    public enum Kind {
        GENERATED,
        /** Generated, and never the same twice. */
        UNIQUE,
        CLOCK,
        COLUMN,
        /** From the environment, or from a login that is made once. */
        SECRET,
        /** From a login that is repeated. */
        RENEWED_SECRET
    }

    public String value(Values values) {
        return source.apply(values);
    }

    public boolean isSecret() {
        return kind == Kind.SECRET || kind == Kind.RENEWED_SECRET;
    }

    /** Whether a text has its placeholder. */
    public boolean isNamedIn(String text) {
        return Placeholders.PATTERN
                .matcher(text)
                .results()
                .anyMatch(found -> found.group(1).strip().equalsIgnoreCase(name));
    }

    @Override
    public String toString() {
        return "{{" + name + "}}";
    }
}
