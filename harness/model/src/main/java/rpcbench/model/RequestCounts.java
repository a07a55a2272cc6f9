package rpcbench.model;

/** How some requests ended. */
public record RequestCounts(long ok, long failed) {
    public RequestCounts plus(RequestCounts other) {
        return new RequestCounts(ok + other.ok, failed + other.failed);
    }

    public long total() {
        return ok + failed;
    }

    /** Whether the share of failures is above an earlier one by half, and by more than chance. */
    public boolean failsMoreThan(RequestCounts before) {
        double expected = before.failedShare() * (double) total();
        return before.total() > 0
                && (double) failed
                        > 1.5 * expected + 3 * Math.sqrt(expected * (1 + (double) total() / (double) before.total()));
    }

    public double failedShare() {
        return failed == 0 ? 0 : (double) failed / total();
    }
}
