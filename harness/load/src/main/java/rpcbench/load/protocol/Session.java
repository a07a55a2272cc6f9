package rpcbench.load.protocol;

/** One connection's writing end. Called on its event loop, once it is connected. */
public interface Session {
    /** The low bits of an id that a protocol must carry: its tag. */
    int TAG_MASK = (1 << 28) - 1;

    /** Queues one request, whose payload is stamped with the id. */
    void write(long id);

    void flush();
}
