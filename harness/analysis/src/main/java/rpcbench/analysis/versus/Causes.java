package rpcbench.analysis.versus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.model.versus.BuildProfiles;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack.Figure;

/** Finds the methods that make the new build slower, the dearest first. */
public final class Causes {
    private static final int MOST = 5;

    /** About what it costs to fill a byte and to collect it. It only ranks allocation among the other figures. */
    private static final double MICROS_FOR_BYTE = 0.0005;

    /** A method that adds less than this share of what the first one adds is left out. */
    private static final double LEAST_SHARE_OF_FIRST = 0.25;

    /** Allows for the error of the samples, and for the costs that were too small to be named. */
    private static final double QUEUE_MARGIN = 2;

    private static final double AS_BUSY = 0.9;

    private static final Pattern SLEEP = Pattern.compile("java\\..*\\.(sleep\\w*|parkNanos)");
    private static final Pattern LOCK_OR_POOL =
            Pattern.compile("java\\.util\\.concurrent\\.(locks\\.(?!LockSupport)|Semaphore|\\w*(Queue|Deque)).*");

    private Causes() {}

    /** For a build that leaks but is not slower, only allocation is looked at. */
    public static List<Cause> of(BuildProfiles profiles, boolean onlyMemory) {
        CallCosts old = new CallCosts(profiles.old());
        CallCosts next = new CallCosts(profiles.next());
        if (profiles.failure() != null
                || Stream.concat(profiles.old().stream(), profiles.next().stream())
                        .anyMatch(window -> window.calls() == 0)) {
            return List.of();
        }
        List<MethodGrowth> found = new ArrayList<>(MethodGrowth.find(Figure.ALLOCATION, old, next));
        if (!onlyMemory) {
            found.addAll(withinTotal(MethodGrowth.find(Figure.CPU, old, next), cpu(next) - cpu(old)));
            List<MethodGrowth> waits = MethodGrowth.find(Figure.WAIT, old, next);
            for (boolean forTurn : List.of(false, true)) {
                // Each call in flight can queue behind what all the others have added, so such a wait is only an
                // effect.
                double fromQueueing = QUEUE_MARGIN
                        * next.callsInFlight()
                        * Math.max(
                                addedCpuMicros(old, next),
                                found.stream().mapToDouble(Causes::micros).sum());
                waits.stream()
                        .filter(wait -> waitsForItsTurn(wait) == forTurn)
                        .filter(wait -> wait.growth() > fromQueueing || isNewSleep(wait, old))
                        .forEach(found::add);
            }
        }
        found.sort(Comparator.comparingDouble(Causes::micros)
                .reversed()
                .thenComparing(each -> each.cause().method()));
        return found.stream()
                .filter(each -> micros(each) >= LEAST_SHARE_OF_FIRST * micros(found.get(0))
                        || each.cause().method().equals(found.get(0).cause().method()))
                .map(MethodGrowth::cause)
                .limit(MOST)
                .toList();
    }

    /**
     * In all methods, named or not. A build that waits more leaves its cores idle, and its calls then cost more CPU time
     * without making others queue, so that counts as none.
     */
    private static double addedCpuMicros(CallCosts old, CallCosts next) {
        return cpu(next) * next.throughput() >= AS_BUSY * cpu(old) * old.throughput() ? cpu(next) - cpu(old) : 0;
    }

    /**
     * Two JVMs inline differently, which moves time from one method to another. So after the largest, a method is named only
     * if the whole call grew by enough for most of its growth too.
     */
    private static List<MethodGrowth> withinTotal(List<MethodGrowth> methods, double total) {
        List<MethodGrowth> kept = new ArrayList<>();
        double left = total;
        for (MethodGrowth each : methods.stream()
                .sorted(Comparator.comparingDouble(MethodGrowth::growth).reversed())
                .toList()) {
            if (kept.isEmpty() || left >= each.growth() / 2) {
                kept.add(each);
                left -= each.growth();
            }
        }
        return kept;
    }

    private static double cpu(CallCosts build) {
        return build.only(stack -> stack.figure() == Figure.CPU).mean();
    }

    private static double micros(MethodGrowth each) {
        return each.growth() * (each.cause().figure() == Figure.ALLOCATION ? MICROS_FOR_BYTE : 1);
    }

    /** For a lock or a pool. A thread that is blocked at {@code synchronized} has no frame of the JDK at its top. */
    private static boolean waitsForItsTurn(MethodGrowth wait) {
        String call = waitsIn(wait);
        return !Frames.isJdk(call) || LOCK_OR_POOL.matcher(call).matches();
    }

    /** A busy machine wakes a thread late, which can make a sleep longer but cannot add one. */
    private static boolean isNewSleep(MethodGrowth wait, CallCosts old) {
        String call = waitsIn(wait);
        List<String> sleep = List.of(wait.cause().method(), call);
        return SLEEP.matcher(call).matches()
                && old.only(stack -> stack.frames().containsAll(sleep)).samples() == 0;
    }

    private static String waitsIn(MethodGrowth wait) {
        return wait.stacks()
                .heaviest(stack -> stack.frames().get(stack.frames().size() - 1))
                .orElseThrow();
    }
}
