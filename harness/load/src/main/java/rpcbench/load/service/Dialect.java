package rpcbench.load.service;

import java.util.function.UnaryOperator;
import rpcbench.load.protocol.Adapter;
import rpcbench.wire.Endpoint;

/** A target's requests in one protocol. */
interface Dialect {
    /** A new one for each event loop. */
    Adapter adapter(Endpoint endpoint);

    /**
     * Asks the server for what the files did not say.
     *
     * @param secured adds TLS, if the target has it
     */
    default Dialect completedBy(Endpoint server, UnaryOperator<Adapter> secured) {
        return this;
    }
}
