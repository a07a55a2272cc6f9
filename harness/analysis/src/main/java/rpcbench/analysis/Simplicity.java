package rpcbench.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Units;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Picks the simplest and cheapest of some cells that are equally good, and says why. */
public final class Simplicity {
    /** Measured costs count as equal unless they differ by this factor, so that noise does not choose. */
    private static final double CLEARLY_MORE = 1.15;

    /** In order. What follows from the settings comes first, so that two runs with the same equals choose alike. */
    private static final List<Cost> COSTS = List.of(
            new Cost(
                    cell -> cell.settings().hasClient(ClientTrait.NOT_THREAD_SAFE) ? 1 : 0,
                    1,
                    cell -> "its client is safe to share between threads"),
            new Cost(
                    cell -> cell.settings().get(Keys.PROVIDERS)
                            + cell.settings().get(Keys.CONSUMERS),
                    1,
                    cell -> "it needs the fewest processes"),
            new Cost(
                    cell -> cell.settings().get(Keys.SERVER).isStock() ? 0 : 1,
                    1,
                    cell -> "its server comes with the library"),
            new Cost(cell -> changedDefaults(cell.settings()), 1, cell -> "it is closest to the library's defaults"),
            new Cost(
                    cell -> cell.settings().hasClient(ClientTrait.CONNECTION_PER_CALL) ? 1 : 0,
                    1,
                    cell -> "it does not open a connection for each call"),
            new Cost(
                    cell -> threads(cell.settings()),
                    1,
                    cell -> "it needs the fewest threads (" + Units.count(threads(cell.settings())) + ")"),
            new Cost(
                    cell -> connections(cell.settings()),
                    1,
                    cell -> "it holds the fewest connections (at most " + Units.count(connections(cell.settings()))
                            + ")"),
            new Cost(
                    Simplicity::cpuMicros,
                    CLEARLY_MORE,
                    cell -> "it uses the least CPU for each call (" + Units.figure(cpuMicros(cell)) + " \u00b5s)"),
            new Cost(
                    Simplicity::residentMebibytes,
                    CLEARLY_MORE,
                    cell -> "its provider uses the least memory (" + Units.figure(residentMebibytes(cell)) + " MB)"));

    /**
     * One way in which a cell can cost more than another.
     *
     * @param amount NaN where it is not known
     * @param slack amounts within this factor of the lowest count as equal to it
     */
    private record Cost(ToDoubleFunction<CellResult> amount, double slack, Function<CellResult, String> reason) {}

    /** The reason is absent where there was only one cell to take. */
    public record Choice(CellResult cell, @Nullable String reason) {}

    private Simplicity() {}

    /** The cells come best first. The reason is the last cost that ruled some of them out. */
    public static Choice among(List<CellResult> equals) {
        List<CellResult> left = equals;
        Function<CellResult, String> reason = cell -> "they cost about the same, and it measured best";
        for (Cost cost : COSTS) {
            double lowest = left.stream().mapToDouble(cost.amount()).min().orElseThrow();
            List<CellResult> cheapest = left.stream()
                    .filter(cell -> !(cost.amount().applyAsDouble(cell) > lowest * cost.slack()))
                    .toList();
            if (cheapest.size() < left.size()) {
                reason = cost.reason();
                left = cost.slack() == 1
                        ? cheapest
                        : List.of(cheapest.stream()
                                .min(Comparator.comparingDouble(cost.amount()))
                                .orElseThrow());
            }
        }
        return new Choice(left.get(0), equals.size() == 1 ? null : reason.apply(left.get(0)));
    }

    /** Whether the first is the same server and client as the second, with fewer of the library's choices changed. */
    static boolean isCloserToDefaults(Settings cell, Settings other) {
        return cell.text(Keys.SERVER).equals(other.text(Keys.SERVER))
                && cell.text(Keys.CLIENT).equals(other.text(Keys.CLIENT))
                && changedDefaults(cell) < changedDefaults(other);
    }

    /** Counts the keys that choose a kind and not a size. Their defaults in a plan are those of the library. */
    private static long changedDefaults(Settings cell) {
        return Stream.<Key<?>>of(
                        Keys.DUBBO_DISPATCHER,
                        Keys.DUBBO_POOL,
                        Keys.SERIALIZATION,
                        Keys.PROTOCOL,
                        Keys.THREADS,
                        Keys.VALIDATE)
                .filter(key -> cell.has(key) && !cell.text(key).equals(key.fallback()))
                .count();
    }

    /** Those that the settings ask for: a server's workers and I/O threads, and a consumer's request threads. */
    private static int threads(Settings cell) {
        int io = cell.get(Keys.SERVER).hasSelectors() ? cell.get(Keys.SELECTORS) : 1;
        return cell.hasTarget()
                ? 0
                : io
                        + (cell.hasWorkers() ? cell.handlerThreads() : 0)
                        + (cell.viaConsumer() ? cell.get(Keys.CONSUMER_THREADS) : 0);
    }

    private static int connections(Settings cell) {
        return cell.viaConsumer()
                ? cell.clientConnections().orElse(cell.get(Keys.CONSUMER_THREADS))
                : cell.get(Keys.CONCURRENCY);
    }

    private static double cpuMicros(CellResult cell) {
        ResourceCost consumer = cell.consumer();
        return Objects.requireNonNullElse(cell.provider().cpuUsPerCall(), Double.NaN)
                + (consumer == null ? 0 : Objects.requireNonNullElse(consumer.cpuUsPerCall(), Double.NaN));
    }

    private static double residentMebibytes(CellResult cell) {
        Long bytes = cell.provider().residentBytes();
        return bytes == null || bytes == 0 ? Double.NaN : (double) bytes / (1 << 20);
    }
}
