package rpcbench.load.engine;

import java.util.ArrayList;
import java.util.List;

/** Each caller has a connection of its own, to one server. */
final class DedicatedConnections implements WorkerConnections {
    private final List<ReconnectingConnection> connections = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();

    DedicatedConnections(LoadWorker worker, List<Connector> connectors, int pipeline) {
        connectors.forEach(connector ->
                connections.add(new ReconnectingConnection(worker, connector, Call.slots(0, pipeline), false)));
        // Calls are taken in this order, so that a light load is spread over all connections.
        for (int slot = 0; slot < pipeline; slot++) {
            for (ReconnectingConnection connection : connections) {
                Call call = connection.call(slot);
                call.connection = connection;
                calls.add(call);
            }
        }
    }

    @Override
    public List<Call> calls() {
        return calls;
    }

    @Override
    public List<ReconnectingConnection> all() {
        return connections;
    }

    @Override
    public ReconnectingConnection choose(Call call) {
        return call.connection();
    }

    @Override
    public void followServers() {
        connections.forEach(ReconnectingConnection::followServer);
    }
}
