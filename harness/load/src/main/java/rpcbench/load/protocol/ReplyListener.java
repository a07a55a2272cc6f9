package rpcbench.load.protocol;

import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;

/** Where a session reports what it read. To end a connection that it cannot read on, it throws {@link BrokenReply}. */
public interface ReplyListener {
    /**
     * The id of the request in flight that has this tag, or -1 if that request has already timed out.
     *
     * @throws BrokenReply if no request had the tag
     */
    long claim(int tag);

    void succeeded(long id, long bytes);

    void failed(long id, FailureKind kind, String message);

    /** The service answered with an exception that has a name. */
    default void threw(long id, String name, String message) {
        failed(id, FailureKind.EXCEPTION, message);
    }

    /** The index, among the target's requests, of the one that this call makes. The call must still be in flight. */
    default int request(long id) {
        return 0;
    }

    /** The call's number, which is unique in the run and the same in every attempt. The call must still be in flight. */
    default long requestNumber(long id) {
        return 0;
    }

    /** Names what the reply is counted and timed under. Call it just before the request is ended. */
    default void outcome(long id, String value) {}

    /**
     * What a reply that is about to succeed says of itself.
     *
     * @param recorded the value that the same call had when it was recorded, if that is known
     */
    default void reported(long id, ReplyOutcome outcome, @Nullable String recorded) {}

    void sawStatus(int status);

    /** The server takes no more requests on this connection, and will answer those that it has taken. */
    default void leaving() {}

    /** The server says that it will not run this request, so it is safe to send again. */
    default void notTaken(long id) {
        failed(id, FailureKind.REJECTED, "the server declined to take the request");
    }

    /** The server has answered all that it will on this connection, and did not take the rest. */
    void closing();
}
