package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rpcbench.model.plan.CellLabels;
import rpcbench.wire.settings.Key;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * The cells that carry the same load, and so compete.
 *
 * @param label the settings that set this load apart from the run's others
 * @param ranked best first; cells with failures come after all those without
 */
public record Question(String label, List<CellResult> ranked) {
    /** The question that a cell answers, as opposed to the setup that it tries. */
    public static Settings loadOf(Settings cell) {
        return cell.only(key -> key.scope() == Key.Scope.LOAD
                || key.scope() == Key.Scope.LAYOUT
                || key.equals(Keys.WORKLOAD)
                || key.equals(Keys.HANDLER)
                || key.equals(Keys.IDLE));
    }

    static List<Question> among(List<CellResult> cells) {
        Map<Settings, List<CellResult>> byLoad = cells.stream()
                .collect(Collectors.groupingBy(
                        cell -> loadOf(cell.settings()), LinkedHashMap::new, Collectors.toList()));
        List<Key<?>> varying = new CellLabels(List.copyOf(byLoad.keySet())).varying();
        return byLoad.entrySet().stream()
                .map(load -> new Question(
                        CellLabels.of(load.getKey().only(varying::contains), true),
                        load.getValue().stream()
                                .sorted(Comparator.comparing((CellResult cell) -> !cell.isClean())
                                        .thenComparingDouble(Question::badness))
                                .toList()))
                .toList();
    }

    public CellResult leader() {
        return ranked.get(0);
    }

    /** At a set rate every cell that keeps up has the same throughput, so the tail decides. */
    public boolean byLatency() {
        return leader().settings().isOpenLoop();
    }

    /** Of two of its cells, in the figure that ranks them. They have one driver, so there is a ratio of tails. */
    public Ratio rankingRatio(Comparison pair) {
        return byLatency() ? requireNonNull(pair.p99()) : pair.throughput();
    }

    /** Each server and client at its best settings; where only one pair was tried, every cell. */
    public List<CellResult> finalists() {
        Set<Settings> seen = new HashSet<>();
        List<CellResult> best = ranked.stream()
                .filter(CellResult::isMeasured)
                .filter(cell -> seen.add(cell.settings()
                        .only(key -> key.equals(Keys.SERVER) || key.equals(Keys.CLIENT) || key.equals(Keys.TARGET))))
                .toList();
        return best.size() > 1
                ? best
                : ranked.stream().filter(CellResult::isMeasured).toList();
    }

    private static double badness(CellResult cell) {
        Percentiles latency = cell.total().latencyMs();
        return latency == null && cell.total().throughput() == 0
                ? Double.MAX_VALUE
                : latency != null && cell.settings().isOpenLoop() && cell.isClean()
                        ? latency.p99()
                        : -cell.total().throughput();
    }
}
