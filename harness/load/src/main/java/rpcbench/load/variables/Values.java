package rpcbench.load.variables;

/**
 * Selects the value of every variable for one request. A value is a function of these fields and of the seed, so threads
 * and hosts share no state, and a reply can be checked against the values that its request had.
 *
 * @param number the request's number in the whole run
 * @param nowMillis read once, so that each place in a request gets the same time
 */
public record Values(long number, long nowMillis, Pick pick) {
    /** The two ends of each range are used to check, before any load, that every value will fit. */
    public enum Pick {
        USUAL,
        LOWEST,
        HIGHEST
    }

    public static Values of(long number) {
        return new Values(number, System.currentTimeMillis(), Pick.USUAL);
    }
}
