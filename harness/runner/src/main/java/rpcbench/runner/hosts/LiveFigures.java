package rpcbench.runner.hosts;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rpcbench.load.Driver;
import rpcbench.load.LoadMetrics;
import rpcbench.model.LoadResult;
import rpcbench.process.control.PeerException;

/** The totals of a run's measured loads up to now, those that are still running included. Thread-safe. */
public final class LiveFigures {
    private final Set<Supplier<Driver.@Nullable Output>> running = new HashSet<>();

    /** A driver says nothing between the end of its window and its last reply, and a total must never fall. */
    private final Map<Supplier<Driver.@Nullable Output>, LoadResult> latest = new HashMap<>();

    private final LoadMetrics.Totals ended = new LoadMetrics.Totals();

    synchronized void follow(Supplier<Driver.@Nullable Output> progress) {
        running.add(progress);
    }

    synchronized void forget(Supplier<Driver.@Nullable Output> progress) {
        running.remove(progress);
        latest.remove(progress);
    }

    synchronized void add(LoadResult result) {
        ended.add(result);
    }

    public synchronized LoadMetrics.Totals soFar() {
        running.forEach(progress -> {
            try {
                Optional.ofNullable(progress.get()).ifPresent(output -> latest.put(progress, output.result()));
            } catch (PeerException lostHost) {
                LoggerFactory.getLogger(LiveFigures.class).debug("a lost host keeps its last figures", lostHost);
            }
        });
        LoadMetrics.Totals totals = ended.copy();
        latest.values().forEach(totals::add);
        return totals;
    }
}
