package rpcbench.load.engine;

import org.jspecify.annotations.Nullable;

/**
 * Corrects a closed loop's count of replies for the calls that cross an end of the window.
 *
 * <p>Callers that start together on a service with a fixed latency stay together, so their replies come in bursts. A window of
 * 2 s then holds 8 bursts whether a call takes 252 or 272 ms, in every trial alike. So each call is counted by the part of its time
 * that lies in the window.
 */
final class WindowEdges {
    private final int callers;
    private double calls;

    /** The time in the window that callers spent on their first calls. Those found the queues empty, so they are left out. */
    private long firstCallNanos;

    private boolean firstCallOutlastedWindow;

    /** @param callers how many calls the whole load keeps in flight */
    WindowEdges(int callers) {
        this.callers = callers;
    }

    /** The times count from the window's start. */
    void succeeded(long dueNanos, long endedNanos, long windowNanos, boolean callersFirst) {
        long took = Math.max(1, endedNanos - dueNanos);
        long inside = Math.max(0, Math.min(dueNanos + took, windowNanos) - Math.max(dueNanos, 0));
        if (callersFirst) {
            firstCallNanos += inside;
            firstCallOutlastedWindow |= endedNanos >= windowNanos;
        } else {
            calls += (double) inside / (double) took;
        }
    }

    void add(WindowEdges other) {
        calls += other.calls;
        firstCallNanos += other.firstCallNanos;
        firstCallOutlastedWindow |= other.firstCallOutlastedWindow;
    }

    /**
     * What to multiply the count by, once every call has ended; null if the window did not show every caller at its steady pace.
     * The ends of a window explain at most one call for each caller. A larger gap is a slow start, which must stay in the figure.
     */
    @Nullable
    Double correction(long okInWindow, double seconds) {
        if (okInWindow == 0 || firstCallOutlastedWindow) {
            return null;
        }
        double corrected = calls / (1 - (double) firstCallNanos / 1e9 / seconds / callers);
        return Math.abs(corrected - (double) okInWindow) <= callers ? corrected / (double) okInWindow : null;
    }
}
