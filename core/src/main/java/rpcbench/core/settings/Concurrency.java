package rpcbench.core.settings;

/** What {@code concurrency: auto} means. An open loop adds callers as its rate needs them, and a comparison chooses a number. */
public final class Concurrency {
    /** The most callers that a driver adds up to by itself. */
    public static final int LIMIT = 4096;

    static final String AUTO = "auto";

    /** Each request that may be in flight takes memory, so long pipelines get fewer connections. */
    private static final int MAX_IN_FLIGHT = 65_536;

    private Concurrency() {}

    public static boolean isAuto(Settings cell) {
        return cell.text(Keys.CONCURRENCY).equals(AUTO);
    }

    /** The cell with {@code auto}, if it calls a user's service and gives no number. */
    public static Settings withDefault(Settings cell) {
        return cell.hasTarget() && !cell.has(Keys.CONCURRENCY) ? cell.withText(Keys.CONCURRENCY, AUTO) : cell;
    }

    /** How many callers a load begins with. */
    public static int atStart(Settings cell) {
        return Math.max(cell.get(Keys.CONCURRENCY), isAuto(cell) ? cell.get(Keys.DRIVER_THREADS) : 1);
    }

    /** How many callers it may come to. */
    public static int most(Settings cell) {
        return Math.max(atStart(cell), isAuto(cell) ? Math.min(LIMIT, MAX_IN_FLIGHT / cell.get(Keys.PIPELINE)) : 1);
    }

    /** Whether the generator adds callers while the load runs. */
    public static boolean grows(Settings cell) {
        return isAuto(cell) && cell.isOpenLoop();
    }

    /** Whether it is a closed loop whose number of callers is still to be chosen. */
    public static boolean isUnchosen(Settings cell) {
        return isAuto(cell) && !cell.isOpenLoop();
    }
}
