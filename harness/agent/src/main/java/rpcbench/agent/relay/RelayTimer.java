package rpcbench.agent.relay;

import io.netty.channel.EventLoop;
import java.util.concurrent.TimeUnit;

/**
 * Runs actions after a delay. A timer fires a tenth of a millisecond late, or half of one where it counts whole milliseconds, which
 * is much of a short round trip. Passing the bytes on takes time too. So each is set early by the median time by which those
 * before it ended late. Thread-safe: an update that is lost only slows the estimate.
 */
final class RelayTimer {
    private static final long STEP_NANOS = 2_000;
    private static final long MAX_LATENESS_NANOS = 1_000_000;

    private volatile long latenessNanos;

    void schedule(EventLoop loop, long delayNanos, Runnable action) {
        if (delayNanos <= 0) {
            loop.execute(action);
            return;
        }
        long wait = delayNanos - Math.min(latenessNanos, delayNanos / 2);
        long setFor = System.nanoTime() + wait;
        Runnable timed = () -> {
            action.run();
            long median = latenessNanos;
            long step = System.nanoTime() - setFor > median ? STEP_NANOS : -STEP_NANOS;
            latenessNanos = Math.max(0, Math.min(MAX_LATENESS_NANOS, median + step));
        };
        var unused = loop.schedule(timed, wait, TimeUnit.NANOSECONDS);
    }
}
