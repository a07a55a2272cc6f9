package rpcbench.agent.watch;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;

/** Turns one JVM's thread dumps, in order, into what each pool was doing. Not thread-safe. */
final class ThreadSampler {
    /** A pool with no busy thread is kept only if it used this much CPU since the dump before. */
    private static final double NOTABLE_CPU_SECONDS = 0.001;

    /** An allocation rate is given only if the rounding of the threads' totals is at most this share of it. */
    private static final double MAX_ROUNDING = 0.1;

    private static final String HSHA_SELECTOR = "org.apache.thrift.server.TNonblockingServer$SelectAcceptThread.run";

    private final IdleStacks idleStacks;

    /** Each thread's pool when it was first seen. Some services rename a thread for every request. */
    private final Map<Long, String> pools = new HashMap<>();

    private final Map<String, KnownPool> kinds = new HashMap<>();
    private Map<Long, DumpedThread> previous;
    private boolean inWindow;
    private boolean spring;
    private double allocatedBytes;

    /** The unit in which each thread that ran gives its total of allocated bytes. */
    private final Map<Long, Double> units = new HashMap<>();

    /** Starts from two dumps without load. Allocation is counted from the next dump on. */
    ThreadSampler(List<DumpedThread> idle, List<DumpedThread> stillIdle) {
        idleStacks = new IdleStacks(idle, stillIdle);
        stillIdle.forEach(this::poolOf);
        previous = byId(stillIdle);
    }

    boolean sawSpring() {
        return spring;
    }

    /** Between the window's first dump and its last. */
    Optional<Double> allocatedBytes() {
        double rounding = Math.sqrt(
                units.values().stream().mapToDouble(unit -> unit * unit / 6).sum());
        return Optional.of(allocatedBytes).filter(bytes -> bytes > 0 && rounding <= MAX_ROUNDING * bytes);
    }

    List<PoolState> add(List<DumpedThread> dump, AwaitedPorts ports) {
        if (inWindow) {
            dump.forEach(this::countAllocation);
        }
        inWindow = true;
        Set<String> frames =
                dump.stream().flatMap(thread -> thread.frames().stream()).collect(toSet());
        spring |= frames.stream().anyMatch(frame -> frame.startsWith("org.springframework."));
        boolean virtual = dump.stream().anyMatch(DumpedThread::isVirtual);
        Predicate<DumpedThread> idle = idleStacks.in(dump);
        List<PoolState> states = new ArrayList<>();
        // Carriers do no work of their own, but the CPU time of the virtual threads is counted on them.
        dump.stream()
                .collect(groupingBy(
                        thread -> virtual && thread.mayBeCarrier() ? PoolState.VIRTUAL : poolOf(thread),
                        TreeMap::new,
                        toList()))
                .forEach((name, all) -> {
                    List<DumpedThread> threads = all.stream()
                            .filter(thread -> thread.isVirtual() || !(virtual && thread.mayBeCarrier()))
                            .toList();
                    List<PoolState.Group> busy =
                            groups(threads.stream().filter(idle.negate()).toList(), ports);
                    Double cpu = cpuSeconds(
                            all.stream().filter(thread -> !thread.isVirtual()).toList());
                    if (!busy.isEmpty() || (cpu != null && cpu >= NOTABLE_CPU_SECONDS)) {
                        states.add(new PoolState(name, threads.size(), cpu, busy, kindOf(name, threads, frames)));
                    }
                });
        previous = byId(dump);
        return states;
    }

    private String poolOf(DumpedThread thread) {
        return thread.isVirtual() ? thread.pool() : pools.computeIfAbsent(thread.id(), id -> thread.pool());
    }

    /** A pool's kind may show only while one of its threads is busy, so it is remembered. */
    private @Nullable KnownPool kindOf(String name, List<DumpedThread> threads, Set<String> framesOfJvm) {
        Set<String> marks = Stream.concat(Stream.of(name), threads.stream().flatMap(thread -> thread.frames().stream()))
                .collect(toSet());
        Stream.of(KnownPool.values())
                .filter(kind -> kind.holds() == KnownPool.Holds.THREADS && !name.equals(PoolState.VIRTUAL))
                .filter(kind -> marks.stream().anyMatch(kind::isMarkedBy))
                .findFirst()
                .map(kind -> kind == KnownPool.THRIFT_THREADED_SELECTOR && framesOfJvm.contains(HSHA_SELECTOR)
                        ? KnownPool.THRIFT_HSHA
                        : kind)
                .ifPresent(kind -> kinds.put(name, kind));
        return kinds.get(name);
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
    private static List<PoolState.Group> groups(List<DumpedThread> threads, AwaitedPorts ports) {
        Map<Object, List<PoolState.Group>> groups = new HashMap<>();
        for (DumpedThread thread : threads) {
            ThreadActivity.of(thread).ifPresent(doing -> {
                PoolState.Group one = new PoolState.Group(
                        doing.activity(),
                        doing.method(),
                        doing.caller(),
                        1,
                        doing.pool(),
                        doing.activity() == PoolState.Activity.NETWORK
                                ? ports.of(thread, doing.protocol()).orElse(null)
                                : null,
                        doing.holdsConnection() ? true : null);
                Object key = doing.activity() == PoolState.Activity.LOCK ? Objects.requireNonNull(thread.lock()) : one;
                groups.computeIfAbsent(key, first -> new ArrayList<>()).add(one);
            });
        }
        return groups.values().stream()
                .map(group -> {
                    PoolState.Group most = Collections.max(
                                    group.stream()
                                            .collect(groupingBy(one -> one, counting()))
                                            .entrySet(),
                                    Map.Entry.comparingByValue())
                            .getKey();
                    return new PoolState.Group(
                            most.activity(),
                            most.method(),
                            most.caller(),
                            group.size(),
                            most.pool(),
                            most.port(),
                            most.holdsConnection());
                })
                .sorted(Comparator.comparingInt(group -> -group.threads()))
                .toList();
    }

    private static Map<Long, DumpedThread> byId(List<DumpedThread> dump) {
        return dump.stream().collect(toMap(DumpedThread::id, thread -> thread, (first, second) -> first));
    }
}
