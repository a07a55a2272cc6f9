package rpcbench.agent.watch;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.PoolState;

/** Turns one JVM's thread dumps, in order, into what each pool was doing. Not thread-safe. */
final class ThreadSampler {
    /** A pool with no busy thread is kept only if it used this much CPU since the dump before. */
    private static final double NOTABLE_CPU_SECONDS = 0.001;

    /** An allocation rate is given only if the rounding of the threads' totals is at most this share of it. */
    private static final double MAX_ROUNDING = 0.1;

    private final Set<List<String>> idleStacks = new HashSet<>();
    private Map<Long, DumpedThread> previous;
    private boolean inWindow;
    private double allocatedBytes;

    /** The unit in which each thread that ran gives its total of allocated bytes. */
    private final Map<Long, Double> units = new HashMap<>();

    /**
     * Learns where this service's threads wait when it has no load: a thread that did not move between these two dumps
     * was waiting for work.
     */
    ThreadSampler(List<DumpedThread> idle, List<DumpedThread> stillIdle) {
        Map<Long, DumpedThread> before = byId(idle);
        for (DumpedThread thread : stillIdle) {
            DumpedThread was = before.get(thread.id());
            if (was != null
                    && thread.lock() == null
                    && was.frames().equals(thread.frames())
                    && Objects.equals(was.cpuSeconds(), thread.cpuSeconds())) {
                idleStacks.add(thread.frames());
            }
        }
        previous = byId(stillIdle);
    }

    /** Allocation is counted from the next dump on. */
    void beginWindow() {
        inWindow = false;
        allocatedBytes = 0;
        units.clear();
    }

    /** Between the window's first dump and its last. */
    Optional<Double> allocatedBytes() {
        double rounding = Math.sqrt(
                units.values().stream().mapToDouble(unit -> unit * unit / 6).sum());
        return Optional.of(allocatedBytes).filter(bytes -> bytes > 0 && rounding <= MAX_ROUNDING * bytes);
    }

    List<PoolState> add(List<DumpedThread> dump) {
        if (inWindow) {
            dump.forEach(this::countAllocation);
        }
        inWindow = true;
        List<PoolState> pools = new ArrayList<>();
        dump.stream()
                .collect(groupingBy(DumpedThread::pool, TreeMap::new, toList()))
                .forEach((name, threads) ->
                        pools.add(new PoolState(name, threads.size(), cpuSeconds(threads), groups(threads))));
        pools.removeIf(pool ->
                pool.busy().isEmpty() && Objects.requireNonNullElse(pool.cpuSeconds(), 0.0) < NOTABLE_CPU_SECONDS);
        previous = byId(dump);
        return pools;
    }

    private void countAllocation(DumpedThread thread) {
        DumpedThread was = previous.get(thread.id());
        DumpedThread.Allocated before = was == null ? null : was.allocated();
        if (thread.allocated() != null && (was == null || !Objects.equals(was.cpuSeconds(), thread.cpuSeconds()))) {
            allocatedBytes += thread.allocated().bytes() - (before == null ? 0 : before.bytes());
            units.put(thread.id(), thread.allocated().unit());
        }
    }

    private @Nullable Double cpuSeconds(List<DumpedThread> threads) {
        double seconds = 0;
        for (DumpedThread thread : threads) {
            if (thread.cpuSeconds() == null) {
                return null;
            }
            DumpedThread was = previous.get(thread.id());
            seconds += thread.cpuSeconds() - (was == null || was.cpuSeconds() == null ? 0 : was.cpuSeconds());
        }
        return seconds;
    }

    /** Threads that wait for one lock are one group, wherever they wait. It is named for where most of them do. */
    private List<PoolState.Group> groups(List<DumpedThread> threads) {
        Map<Object, List<ThreadActivity>> groups = new HashMap<>();
        for (DumpedThread thread : threads) {
            if (!idleStacks.contains(thread.frames())) {
                ThreadActivity.of(thread)
                        .ifPresent(doing -> groups.computeIfAbsent(
                                        thread.lock() == null ? doing : thread.lock(), first -> new ArrayList<>())
                                .add(doing));
            }
        }
        return groups.values().stream()
                .map(group -> {
                    ThreadActivity most = Collections.max(
                                    group.stream()
                                            .collect(groupingBy(doing -> doing, counting()))
                                            .entrySet(),
                                    Map.Entry.comparingByValue())
                            .getKey();
                    return new PoolState.Group(most.activity(), most.method(), most.caller(), group.size());
                })
                .sorted(Comparator.comparingInt(group -> -group.threads()))
                .toList();
    }

    private static Map<Long, DumpedThread> byId(List<DumpedThread> dump) {
        return dump.stream().collect(toMap(DumpedThread::id, thread -> thread, (first, second) -> first));
    }
}
