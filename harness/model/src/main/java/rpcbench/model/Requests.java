package rpcbench.model;

/** How some requests ended. */
public record Requests(long ok, long failed) {
    public Requests plus(Requests other) {
        return new Requests(ok + other.ok, failed + other.failed);
    }

    public long total() {
        return ok + failed;
    }

    public double failedShare() {
        return failed == 0 ? 0 : (double) failed / total();
    }
}
