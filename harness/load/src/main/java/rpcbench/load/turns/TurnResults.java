package rpcbench.load.turns;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.model.LoadResult;

/**
 * What one driver saw of each rival that it called. {@link #byRival} turns that into figures.
 *
 * @param rivals how many rivals there were, with those that this driver did not call
 */
public record TurnResults(int rivals, Map<Integer, Turns> turns) {
    /**
     * One rival's turns.
     *
     * @param whole all its calls, with those of the lead-ins and the drains
     * @param turns the turns that began on time
     * @param stalled whether it was taken out of the later turns, because a call got no reply in time
     */
    public record Turns(LoadResult whole, List<Turn> turns, boolean stalled) {}

    /** The counted part of one turn: how long it was, and its correct replies and their size. */
    public record Turn(int pass, long nanos, long ok, long bytes) {}

    /**
     * Each rival's result, in the order of their numbers. A turn counts only if every driver began it on time: while one
     * driver is missing, the others have the provider to themselves and look too fast.
     */
    public static List<RivalResult> byRival(List<TurnResults> drivers) {
        return IntStream.range(0, drivers.get(0).rivals())
                .mapToObj(rival -> combine(drivers.stream()
                        .map(driver -> driver.turns().get(rival))
                        .filter(Objects::nonNull)
                        .toList()))
                .toList();
    }

    private static RivalResult combine(List<Turns> drivers) {
        Set<Integer> common = new HashSet<>(drivers.isEmpty() ? Set.of() : passes(drivers.get(0)));
        drivers.forEach(driver -> common.retainAll(passes(driver)));
        List<List<Turn>> counted = drivers.stream()
                .map(driver -> driver.turns().stream()
                        .filter(turn -> turn.nanos() > 0 && common.contains(turn.pass()))
                        .toList())
                .toList();
        return new RivalResult(
                IntStream.range(0, drivers.size())
                        .mapToObj(driver -> countOnly(drivers.get(driver).whole(), counted.get(driver)))
                        .toList(),
                counted.stream().mapToInt(List::size).min().orElse(0),
                drivers.stream().anyMatch(Turns::stalled));
    }

    private static Set<Integer> passes(Turns driver) {
        return driver.turns().stream().map(Turn::pass).collect(Collectors.toSet());
    }

    private static LoadResult countOnly(LoadResult whole, List<Turn> turns) {
        return new LoadResult(
                turns.stream().mapToLong(Turn::nanos).sum() / 1e9,
                turns.stream().mapToLong(Turn::ok).sum(),
                turns.stream().mapToLong(Turn::bytes).sum(),
                whole.ok(),
                whole.errors(),
                whole.latency(),
                whole.lateNanos(),
                whole.cpuCores(),
                whole.notKeptAlive(),
                whole.detail());
    }
}
