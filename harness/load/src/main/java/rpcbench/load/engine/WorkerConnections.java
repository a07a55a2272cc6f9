package rpcbench.load.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The connections of one event loop, and the choice of one for each call. */
interface WorkerConnections {
    /** One for each request that may be in flight. */
    List<Call> calls();

    List<ReconnectingConnection> all();

    /** Whether {@link #grow} may be called. */
    boolean canGrow();

    /** Adds a connection, which its first call opens, and returns its calls. */
    List<Call> grow();

    /** Null if no server may take the call. */
    @Nullable
    ReconnectingConnection choose(Call call);

    /** Takes up the servers that the target has now. */
    void followServers();
}
