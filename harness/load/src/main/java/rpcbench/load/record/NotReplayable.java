package rpcbench.load.record;

/** A call was seen and cannot be sent again as it was. The message says why, and holds none of the call's data. */
final class NotReplayable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotReplayable(String reason) {
        super(reason, null, false, false);
    }
}
