package rpcbench.agent.watch;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Where one service's threads wait when it has no load. That finds the waits for work that its own code has. */
final class IdleStacks {
    /** A thread that used less CPU than this between the two dumps has only woken to look for work. */
    private static final double IDLE_CPU_SECONDS = 0.0005;

    /** For each stack, the most threads that can be in it while it still counts as a wait for work. */
    private final Map<List<String>, Long> mostThreads = new HashMap<>();

    /** From two dumps without load, a moment apart. */
    IdleStacks(List<DumpedThread> first, List<DumpedThread> second) {
        Map<Long, DumpedThread> before =
                first.stream().collect(toMap(DumpedThread::id, thread -> thread, (one, again) -> one));
        Map<String, Long> poolSizes = second.stream().collect(groupingBy(DumpedThread::pool, counting()));
        second.stream()
                .filter(thread -> thread.lock() == null && !ThreadActivity.servesCall(thread))
                .filter(thread -> before.containsKey(thread.id()) && stayed(before.get(thread.id()), thread))
                .collect(groupingBy(DumpedThread::frames))
                .forEach((stack, threads) -> {
                    // A few threads of a pool may be in a slow call of another client. The load then brings more there.
                    boolean wholePool = threads.size() > 1
                            && threads.size()
                                    > poolSizes.getOrDefault(threads.get(0).pool(), 0L) / 2;
                    mostThreads.put(stack, wholePool ? Long.MAX_VALUE : threads.size());
                });
    }

    /** Tells which threads of this dump are waiting for work. */
    Predicate<DumpedThread> in(List<DumpedThread> dump) {
        Map<List<String>, Long> threads = dump.stream().collect(groupingBy(DumpedThread::frames, counting()));
        return thread -> threads.getOrDefault(thread.frames(), 1L) <= mostThreads.getOrDefault(thread.frames(), 0L);
    }

    private static boolean stayed(DumpedThread was, DumpedThread now) {
        return was.frames().equals(now.frames())
                && Objects.requireNonNullElse(now.cpuSeconds(), 0.0) - Objects.requireNonNullElse(was.cpuSeconds(), 0.0)
                        < IDLE_CPU_SECONDS;
    }
}
