package rpcbench.analysis.findings;

import org.jspecify.annotations.Nullable;

/**
 * Something that the evidence shows about a cell, with the figures and the setting to change.
 *
 * @param tier the watched service that it is about, if that has a name
 * @param setting the one that gives the size of a full pool
 */
public record Finding(
        FindingId id,
        String evidence,
        String advice,
        @Nullable String tier,
        @Nullable Setting setting) {
    /**
     * A setting of a user's service.
     *
     * @param value what it is now, if that could be seen
     * @param property whether the name is one that a Java system property can set, and not a name in a library's API
     */
    public record Setting(String name, @Nullable Long value, boolean property) {}

    Finding in(@Nullable String namedTier) {
        return new Finding(id, evidence, advice, namedTier, setting);
    }

    Finding with(@Nullable Setting size) {
        return new Finding(id, evidence, advice, tier, size);
    }
}
