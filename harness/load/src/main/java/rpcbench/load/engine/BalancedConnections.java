package rpcbench.load.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.SharedConnections;

/**
 * Callers that share connections, as the threads of a real client do. They are divided into clients. Each client has one
 * connection to each server, and each call goes to the server whose turn it is by weight.
 */
final class BalancedConnections implements WorkerConnections {
    static final int MAX_CALLS_A_CONNECTION = 1 << ReconnectingConnection.SLOT_BITS;

    private final LoadWorker worker;
    private final ServerAddresses addresses;
    private final SharedConnections.Routes routes;
    private final Function<ServerAddresses.Server, Connector> connectors;
    private final int methods;
    private final List<Call[]> clients = new ArrayList<>();
    private final List<ReconnectingConnection> all = new ArrayList<>();
    private final Map<ServerAddresses.Server, Destination> everSeen = new HashMap<>();
    private List<Destination> current = List.of();
    private int spareCallers;

    /** One server. Its connections are by client, and the rest by method. */
    private final class Destination {
        final ServerAddresses.Server server;
        final List<ReconnectingConnection> connections = new ArrayList<>();
        final int[] weights = new int[methods];
        final long[] timeoutNanos = new long[methods];
        final long[] credits = new long[methods];

        Destination(ServerAddresses.Server server) {
            this.server = server;
            clients.forEach(this::addClient);
        }

        void addClient(Call[] calls) {
            ReconnectingConnection connection =
                    new ReconnectingConnection(worker, connectors.apply(server), calls, true);
            connections.add(connection);
            all.add(connection);
        }
    }

    /** @param wanted how many clients; there are more if one connection cannot carry the calls, and never more than callers */
    BalancedConnections(
            LoadWorker worker,
            ServerAddresses addresses,
            SharedConnections.Routes routes,
            Function<ServerAddresses.Server, Connector> connectors,
            int methods,
            int callers,
            int wanted) {
        this.worker = worker;
        this.addresses = addresses;
        this.routes = routes;
        this.connectors = connectors;
        this.methods = methods;
        int count =
                Math.min(callers, Math.max(wanted, (callers + MAX_CALLS_A_CONNECTION - 1) / MAX_CALLS_A_CONNECTION));
        for (int client = 0; client < count; client++) {
            clients.add(Call.slots(client, (callers + count - 1 - client) / count));
        }
        followServers();
    }

    /** Lets the load add this many callers, in further clients of the same size as the first. */
    BalancedConnections withSpare(int callers) {
        spareCallers = callers;
        return this;
    }

    @Override
    public boolean canGrow() {
        return spareCallers > 0;
    }

    @Override
    public List<Call> grow() {
        Call[] calls = Call.slots(clients.size(), Math.min(spareCallers, clients.get(0).length));
        spareCallers -= calls.length;
        clients.add(calls);
        everSeen.values().forEach(destination -> destination.addClient(calls));
        return List.of(calls);
    }

    /** The clients take turns, so that a light load is spread over all of them. */
    @Override
    public List<Call> calls() {
        return clients.stream()
                .flatMap(Arrays::stream)
                .sorted(Comparator.comparingInt(call -> call.slot))
                .toList();
    }

    @Override
    public List<ReconnectingConnection> all() {
        return all;
    }

    /** Smooth weighted round-robin: each server gains its weight, and the one with the most pays the sum of all weights. */
    @Override
    public @Nullable ReconnectingConnection choose(Call call) {
        int method = call.method;
        Destination chosen = null;
        long total = 0;
        for (int index = 0; index < current.size(); index++) {
            Destination each = current.get(index);
            if (each.weights[method] > 0) {
                total += each.weights[method];
                each.credits[method] += each.weights[method];
                chosen = chosen == null || each.credits[method] > chosen.credits[method] ? each : chosen;
            }
        }
        if (chosen == null) {
            return null;
        }
        chosen.credits[method] -= total;
        call.routeTimeoutNanos = chosen.timeoutNanos[method];
        return chosen.connections.get(call.client);
    }

    @Override
    public void followServers() {
        List<Destination> next = new ArrayList<>();
        for (ServerAddresses.Server server : addresses.all()) {
            Destination destination = everSeen.computeIfAbsent(server, Destination::new);
            for (int method = 0; method < methods; method++) {
                SharedConnections.Route route = routes.of(server.endpoint(), method);
                destination.weights[method] = route.weight();
                destination.timeoutNanos[method] = route.timeout() == null
                        ? Long.MAX_VALUE
                        : route.timeout().toNanos();
            }
            next.add(destination);
        }
        current.stream()
                .filter(earlier -> !next.contains(earlier))
                .forEach(gone -> gone.connections.forEach(ReconnectingConnection::closeWhenIdle));
        current = next;
    }
}
