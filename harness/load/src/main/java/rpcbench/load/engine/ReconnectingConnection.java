package rpcbench.load.engine;

import io.netty.util.NetUtil;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.RequestCounts;
import rpcbench.wire.FailureKind;

/** One of the generator's connections, opened again whenever a call needs it. Used on one event loop only. */
final class ReconnectingConnection {
    /** An id's low bits say which slot of its connection a call has. */
    static final int SLOT_BITS = 10;

    private final LoadWorker worker;
    private final Connector connector;
    private final Call[] calls;
    private final Queue<Call> unsent = new ArrayDeque<>(1);

    /** The socket that takes new calls. */
    private @Nullable Connection current;

    /** Sockets that take no new calls, and still wait for replies. */
    private final List<Connection> leaving = new ArrayList<>();

    private long ok;
    private long failed;

    ReconnectingConnection(LoadWorker worker, Connector connector, int pipeline) {
        this.worker = worker;
        this.connector = connector;
        calls = new Call[pipeline];
        Arrays.setAll(calls, slot -> new Call(this, slot));
    }

    int slots() {
        return calls.length;
    }

    Call call(int slot) {
        return calls[slot];
    }

    String address() {
        return NetUtil.toSocketAddressString(connector.address());
    }

    RequestCounts requests() {
        return new RequestCounts(ok, failed);
    }

    boolean isConnected() {
        return current != null && current.isActive();
    }

    boolean isConnecting() {
        return current != null && !current.isActive();
    }

    /** Writes the call, or holds it until the connection is open. It leaves with the next {@link #flush}. */
    void send(Call call) {
        send(call, call.takenNanos);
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
        Stream.concat(Stream.ofNullable(current), leaving.stream()).toList().forEach(Connection::close);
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
            worker.counters().lostKeepAlive();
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
        ok++;
        worker.succeeded(call, nowNanos, bytes);
    }

    void fail(Call call, LoadCounters.Failure failure) {
        failed++;
        worker.failed(call, failure);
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
