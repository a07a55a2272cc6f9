package rpcbench.load.engine;

import io.netty.channel.EventLoop;
import java.util.concurrent.TimeUnit;

/** The time and the timers of one event loop. Tests use one that they move by hand. */
interface Clock {
    /** As {@link System#nanoTime}: only differences have a meaning. */
    long nanoTime();

    /** Runs the task on the event loop at that time, or as soon as possible if it has passed. Never runs it at once. */
    void runAt(long nanos, Runnable task);

    static Clock of(EventLoop loop) {
        return new Clock() {
            @Override
            public long nanoTime() {
                return System.nanoTime();
            }

            @Override
            public void runAt(long nanos, Runnable task) {
                var unused = loop.schedule(task, nanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        };
    }
}
