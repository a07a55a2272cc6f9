package rpcbench.load.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;

/** Counts the calls of all of a generator's event loops for a {@link CallTimeline}. Thread-safe. */
public final class TimelineCounters {
    /** Counts nothing, and takes no lock. */
    static final TimelineCounters OFF = new TimelineCounters(new CallTimeline.Spec(List.of(), null), false);

    private static final long SLICE_NANOS = Duration.ofSeconds(1).toNanos() / CallTimeline.SLICES_A_SECOND;

    private final boolean on;
    private final double[] boundsMillis;
    private final long signalNanos;
    private final List<Counts> slices = new ArrayList<>();
    private final Counts afterSignal;
    private volatile long startNanos;
    private volatile boolean serverHasLeft;

    private final class Counts {
        final long[] slow = new long[boundsMillis.length];
        long calls;
        long ok;
        long failed;
        double totalMillis;
        double maxMillis;

        void succeeded(double millis) {
            ok++;
            totalMillis += millis;
            maxMillis = Math.max(maxMillis, millis);
            for (int bound = 0; bound < slow.length; bound++) {
                slow[bound] += millis > boundsMillis[bound] ? 1 : 0;
            }
        }

        /** A call that has waited past a bound is slow already. */
        CallTally tally(double waitedMillis) {
            return new CallTally(
                    calls,
                    ok,
                    failed,
                    IntStream.range(0, slow.length)
                            .mapToObj(bound ->
                                    slow[bound] + (waitedMillis > boundsMillis[bound] ? calls - ok - failed : 0))
                            .toList(),
                    Math.rint(100 * totalMillis) / 100,
                    Math.rint(100 * maxMillis) / 100);
        }
    }

    public TimelineCounters(CallTimeline.Spec spec) {
        this(spec, true);
    }

    private TimelineCounters(CallTimeline.Spec spec, boolean on) {
        this.on = on;
        boundsMillis =
                spec.boundsMillis().stream().mapToDouble(Double::doubleValue).toArray();
        signalNanos = spec.signal() == null ? Long.MAX_VALUE : spec.signal().toNanos();
        afterSignal = new Counts();
    }

    /** With the slices from that index on. */
    public synchronized CallTimeline soFar(int firstSlice, long nowNanos) {
        return new CallTimeline(
                IntStream.range(firstSlice, slices.size())
                        .mapToObj(index ->
                                slices.get(index).tally((nowNanos - startNanos - (index + 1) * SLICE_NANOS) / 1e6))
                        .toList(),
                afterSignal.tally(0));
    }

    void windowOpensAt(long nanos) {
        if (on) {
            startNanos = nanos;
        }
    }

    void due(long dueNanos) {
        if (on) {
            synchronized (this) {
                slice(dueNanos).calls++;
            }
        }
    }

    void succeeded(long dueNanos, long nowNanos) {
        if (on) {
            synchronized (this) {
                slice(dueNanos).succeeded((nowNanos - dueNanos) / 1e6);
                if (isAfterSignal(nowNanos)) {
                    afterSignal.calls++;
                    afterSignal.succeeded((nowNanos - dueNanos) / 1e6);
                }
            }
        }
    }

    /** @param neverSent whether the server was not there to take it, so that any client could call another instance */
    void failed(long dueNanos, long nowNanos, boolean neverSent) {
        if (on) {
            synchronized (this) {
                if (!isAfterSignal(nowNanos)) {
                    slice(dueNanos).failed++;
                } else if (neverSent) {
                    slice(dueNanos).calls--;
                    serverHasLeft = true;
                } else {
                    slice(dueNanos).failed++;
                    afterSignal.calls++;
                    afterSignal.failed++;
                }
            }
        }
    }

    /** The server has closed a connection, or has asked for no more calls on it. */
    void connectionEnds(long nowNanos) {
        if (on && isAfterSignal(nowNanos)) {
            serverHasLeft = true;
        }
    }

    /** Whether new calls now go to another instance. */
    boolean serverHasLeft() {
        return serverHasLeft;
    }

    private boolean isAfterSignal(long nanos) {
        return nanos - startNanos >= signalNanos;
    }

    private Counts slice(long dueNanos) {
        int index = (int) (Math.max(0, dueNanos - startNanos) / SLICE_NANOS);
        while (slices.size() <= index) {
            slices.add(new Counts());
        }
        return slices.get(index);
    }
}
