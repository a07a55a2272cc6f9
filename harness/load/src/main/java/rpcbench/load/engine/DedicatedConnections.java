package rpcbench.load.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Each caller has a connection of its own, to one server. */
final class DedicatedConnections implements WorkerConnections {
    private final List<ReconnectingConnection> connections = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private final LoadWorker worker;
    private final int pipeline;
    private Iterator<Connector> spare = Collections.emptyIterator();

    DedicatedConnections(LoadWorker worker, List<Connector> connectors, int pipeline) {
        this.worker = worker;
        this.pipeline = pipeline;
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

    /** Lets the load add a connection for each of these connectors. */
    DedicatedConnections withSpare(Iterator<Connector> connectors) {
        spare = connectors;
        return this;
    }

    @Override
    public boolean canGrow() {
        return spare.hasNext();
    }

    @Override
    public List<Call> grow() {
        List<Call> added = List.of(Call.slots(0, pipeline));
        ReconnectingConnection connection =
                new ReconnectingConnection(worker, spare.next(), added.toArray(Call[]::new), false);
        added.forEach(call -> call.connection = connection);
        connections.add(connection);
        calls.addAll(added);
        return added;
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
