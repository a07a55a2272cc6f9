package rpcbench.load.engine;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** A clock that starts at zero and moves only when told to. */
final class FakeClock implements Clock {
    private final Queue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::nanos).thenComparingLong(Timer::order));
    private long now;
    private long added;

    private record Timer(long nanos, long order, Runnable task) {}

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public void runAt(long nanos, Runnable task) {
        timers.add(new Timer(nanos, added++, task));
    }

    /** Moves on, and runs each timer at its time. */
    void advance(Duration by) {
        long until = now + by.toNanos();
        while (!timers.isEmpty() && timers.peek().nanos() <= until) {
            Timer timer = timers.remove();
            now = Math.max(now, timer.nanos());
            timer.task().run();
        }
        now = until;
    }

    /** Moves on and runs nothing, as when the generator itself is paused. */
    void stall(Duration by) {
        now += by.toNanos();
    }
}
