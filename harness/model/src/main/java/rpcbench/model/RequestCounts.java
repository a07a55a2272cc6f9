package rpcbench.model;

/** How some requests ended. */
public record RequestCounts(long ok, long failed) {
    public RequestCounts plus(RequestCounts other) {
        return new RequestCounts(ok + other.ok, failed + other.failed);
    }

    public long total() {
        return ok + failed;
    }

    public double failedShare() {
        return failed == 0 ? 0 : (double) failed / total();
    }
}
