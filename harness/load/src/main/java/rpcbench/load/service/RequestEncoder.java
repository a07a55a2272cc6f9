package rpcbench.load.service;

import java.util.function.UnaryOperator;
import rpcbench.core.Endpoint;
import rpcbench.load.protocol.ProtocolAdapter;

/** A target's requests in one protocol. */
interface RequestEncoder {
    /** A new one for each event loop. */
    ProtocolAdapter adapter(Endpoint endpoint);

    /**
     * Asks the server for what the files did not say.
     *
     * @param secured adds TLS, if the target has it
     */
    default RequestEncoder completedBy(Endpoint server, UnaryOperator<ProtocolAdapter> secured) {
        return this;
    }
}
