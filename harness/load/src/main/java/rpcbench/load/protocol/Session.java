package rpcbench.load.protocol;

/** One connection's writing end. Called on its event loop, once it is connected. */
public interface Session {
    /** The low bits of an id that a protocol must carry: its tag. */
    int TAG_MASK = (1 << 28) - 1;

    /** Queues one request, whose payload is stamped with the id. */
    void write(long id);

    void flush();

    /**
     * The engine has given up on this request and counted it as timed out, and the connection stays open for others.
     * The session must not call the listener from here, and must flush whatever it writes.
     *
     * @return true if the session will never claim a reply to it, as when it has reset the request's stream
     */
    default boolean cancel(long id) {
        return false;
    }
}
