package rpcbench.load.engine;

import org.jspecify.annotations.Nullable;

/** The calls in flight, in the order in which their attempts began. All have the same time-out, so only the oldest can be the next to reach it. */
final class InFlightCalls {
    private @Nullable Call oldest;
    private @Nullable Call newest;

    @Nullable
    Call oldest() {
        return oldest;
    }

    long countDueBefore(long nanos) {
        long count = 0;
        for (Call call = oldest; call != null; call = call.newer) {
            count += call.dueNanos - nanos < 0 ? 1 : 0;
        }
        return count;
    }

    void add(Call call) {
        call.older = newest;
        call.newer = null;
        if (newest == null) {
            oldest = call;
        } else {
            newest.newer = call;
        }
        newest = call;
    }

    void remove(Call call) {
        if (call.older == null) {
            oldest = call.newer;
        } else {
            call.older.newer = call.newer;
        }
        if (call.newer == null) {
            newest = call.older;
        } else {
            call.newer.older = call.older;
        }
    }
}
