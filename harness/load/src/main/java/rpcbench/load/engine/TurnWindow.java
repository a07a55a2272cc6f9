package rpcbench.load.engine;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import rpcbench.core.FailureKind;
import rpcbench.load.turns.TurnResults;

/**
 * One turn of one rival: it decides which replies count, and when sending stops. All the rival's workers share it.
 *
 * <p>Counting starts after a lead-in and ends when sending stops, so the load is full for all of that time. Both ends
 * are moments at which a call ended, not times on the clock. A pause of the server that begins in the window is
 * therefore counted whole, however long it lasts, just as it would be under steady load.
 */
final class TurnWindow {
    private final TurnBounds bounds;
    private final CompletableFuture<Long> drained = new CompletableFuture<>();
    private int busyWorkers;
    private boolean open;
    private long openedNanos;
    private long lastNanos;
    private long ok;
    private long bytes;
    private boolean cancelled;
    private boolean timedOut;
    private volatile boolean closed;

    TurnWindow(TurnBounds bounds, int workers) {
        this.bounds = bounds;
        busyWorkers = workers;
    }

    synchronized void workerStarted(long nowNanos) {
        if (bounds.isTooLate(nowNanos)) {
            cancel();
        }
    }

    synchronized void succeeded(long nowNanos, long replyBytes) {
        if (open && !closed) {
            ok++;
            bytes += replyBytes;
        }
        callEnded(nowNanos);
    }

    synchronized void failed(long nowNanos, FailureKind kind) {
        callEnded(nowNanos);
        if (kind.isTimeout()) {
            timedOut = true;
            closed = true;
        }
    }

    /** Stops the sending. A turn that is not yet complete is then not counted. */
    synchronized void cancel() {
        cancelled |= !closed;
        closed = true;
    }

    /** Whether sending must stop. */
    boolean isClosed() {
        return closed;
    }

    /** A worker has no call in flight, and will send no more. */
    synchronized void workerDrained(long nowNanos) {
        if (--busyWorkers == 0) {
            drained.complete(nowNanos);
        }
    }

    /** Completes with the time at which the turn's last call ended. */
    CompletableFuture<Long> drained() {
        return drained;
    }

    synchronized boolean timedOut() {
        return timedOut;
    }

    synchronized Optional<TurnResults.Turn> counted(int pass) {
        return cancelled
                ? Optional.empty()
                : Optional.of(new TurnResults.Turn(pass, open ? lastNanos - openedNanos : 0, ok, bytes));
    }

    private void callEnded(long nowNanos) {
        if (closed) {
            return;
        }
        lastNanos = nowNanos;
        TurnBounds.Phase phase = bounds.callEnded(nowNanos);
        if (phase == TurnBounds.Phase.COUNTING && !open) {
            open = true;
            openedNanos = nowNanos;
        }
        closed = phase == TurnBounds.Phase.OVER;
    }
}
