package rpcbench.load.engine;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.model.RequestCounts;

/** One of the generator's connections, opened again whenever a call needs it. Used on one event loop only. */
final class ReconnectingConnection {
    /** An id's low bits say which slot of its connection a call has. */
    static final int SLOT_BITS = 10;

    private final LoadWorker worker;
    private final Connector connector;
    private final Call[] calls;
    private final boolean shared;
    private final Queue<Call> unsent = new ArrayDeque<>(1);

    /** The socket that takes new calls. */
    private @Nullable Connection current;

    /** Sockets that take no new calls, and still wait for replies. */
    private final List<Connection> leaving = new ArrayList<>();

    /** The requests that ended well and badly at each address that the connection has had. */
    private final IdentityHashMap<InetSocketAddress, long[]> counts = new IdentityHashMap<>(2);

    /** @param shared whether other connections carry the same calls, as those of one client do */
    ReconnectingConnection(LoadWorker worker, Connector connector, Call[] calls, boolean shared) {
        this.worker = worker;
        this.connector = connector;
        this.calls = calls;
        this.shared = shared;
    }

    boolean isShared() {
        return shared;
    }

    int slots() {
        return calls.length;
    }

    Call call(int slot) {
        return calls[slot];
    }

    /** Adds its requests to those of each address. */
    void addCountsTo(Map<String, RequestCounts> addresses) {
        addresses.putIfAbsent(NetUtil.toSocketAddressString(connector.address()), new RequestCounts(0, 0));
        counts.forEach((address, own) -> addresses.merge(
                NetUtil.toSocketAddressString(address), new RequestCounts(own[0], own[1]), RequestCounts::plus));
    }

    boolean isConnected() {
        return current != null && current.isActive();
    }

    boolean isConnecting() {
        return current != null && !current.isActive();
    }

    /** Writes the call, or holds it until the connection is open. It leaves with the next {@link #flush}. */
    void send(Call call) {
        call.address = null;
        send(call, call.attemptNanos);
    }

    void flush() {
        if (current != null && current.isActive()) {
            current.flush();
        }
    }

    void connect() {
        if (current == null) {
            current = new Connection(this, worker, connector);
            current.open();
        }
    }

    /** Fails a call whose time is up. Its socket is closed too, unless other calls can still use it. */
    void expire(Call call) {
        if (call.sentOn != null) {
            call.sentOn.expire(call);
            return;
        }
        unsent.remove(call);
        fail(call, new LoadCounters.Failure(FailureKind.CONNECT_TIMEOUT, "no connection in time", null));
        if (unsent.isEmpty() && current != null) {
            current.close();
        }
    }

    void disconnect() {
        sockets().forEach(Connection::close);
    }

    /** Closes every socket, and fails its calls in this way. */
    void abort(FailureKind kind, String message) {
        sockets().forEach(socket -> socket.abort(kind, message));
    }

    /** For a server that gets no more calls. Those that still wait for the socket to open are left to it. */
    void closeWhenIdle() {
        if (current != null && unsent.isEmpty()) {
            current.retire();
        }
    }

    /** Moves to another server if the target's list has changed. The calls in flight end where they are. */
    void followServer() {
        if (connector.followServer() && current != null) {
            List<Call> waiting = List.copyOf(unsent);
            unsent.clear();
            current.retire();
            waiting.forEach(this::sendAgain);
        }
    }

    /** Writes the waiting calls on a socket that has opened. If a write closes it, the rest wait for the next socket. */
    void opened(Connection connection) {
        long now = worker.nanoTime();
        while (connection.equals(current) && !unsent.isEmpty()) {
            connection.write(unsent.remove(), now);
        }
        flush();
    }

    /** Sends a call that the server did not take, on the next connection. It keeps the time at which it was due. */
    void sendAgain(Call call) {
        send(call, worker.nanoTime());
        flush();
    }

    /** New calls go elsewhere from now on. */
    void retire(Connection connection) {
        if (connection.equals(current)) {

            current = null;
            leaving.add(connection);
        }
    }

    /** Returns the calls that were waiting for it to open. */
    List<Call> forget(Connection connection) {
        if (!connection.equals(current)) {
            leaving.remove(connection);
            return List.of();
        }
        current = null;
        List<Call> waiting = List.copyOf(unsent);
        unsent.clear();
        return waiting;
    }

    void succeed(Call call, long nowNanos, long bytes) {
        countsAt(call)[0]++;
        worker.succeeded(call, nowNanos, bytes);
    }

    void fail(Call call, LoadCounters.Failure failure) {
        if (worker.failed(call, failure)) {
            countsAt(call)[1]++;
        }
    }

    private long[] countsAt(Call call) {
        return counts.computeIfAbsent(call.address == null ? connector.address() : call.address, first -> new long[2]);
    }

    private List<Connection> sockets() {
        return Stream.concat(Stream.ofNullable(current), leaving.stream()).toList();
    }

    private void send(Call call, long nowNanos) {
        if (current != null && current.isActive()) {
            current.write(call, nowNanos);
        } else {
            unsent.add(call);
            connect();
        }
    }
}
