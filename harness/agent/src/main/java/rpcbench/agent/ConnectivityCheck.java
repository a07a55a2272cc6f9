package rpcbench.agent;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.process.control.PeerException;

/** Proves that one host can open a connection to another, and times it. */
final class ConnectivityCheck {
    private static final int HANDSHAKES = 7;
    private static final int CONNECT_MILLIS = 3_000;
    private static final int IDLE_MILLIS = 30_000;

    private static final Duration POLL = Duration.ofMillis(10);

    private ConnectivityCheck() {}

    /** The port reads nothing and says nothing, and closes once it has been idle for a while. */
    static int listen(String bind) {
        try {
            ServerSocket server =
                    new ServerSocket(0, 1024, Endpoint.addressesOf(bind).get(0));
            server.setSoTimeout(IDLE_MILLIS);
            Threads.start("reach", () -> {
                try (server) {
                    while (!server.isClosed()) {
                        server.accept().close();
                    }
                } catch (IOException idle) {
                    LoggerFactory.getLogger(ConnectivityCheck.class).debug("no longer listening", idle);
                }
            });
            return server.getLocalPort();
        } catch (IOException e) {
            throw new PeerException("cannot listen on " + bind + ": " + e.getMessage());
        }
    }

    /**
     * Completes with the moment from which the port has stayed open, for a while: a process may open it once just to
     * see that it can. Completing it by hand ends the watch.
     */
    static CompletableFuture<Long> whenOpen(String host, int port) {
        InetSocketAddress target =
                new InetSocketAddress(Endpoint.addressesOf(host).get(0), port);
        CompletableFuture<Long> open = new CompletableFuture<>();
        Threads.start("when-open", () -> {
            while (!open.isDone()) {
                long now = System.nanoTime();
                boolean first = accepts(target);
                Threads.sleep(POLL);
                if (first && accepts(target)) {
                    open.complete(now);
                }
            }
        });
        return open;
    }

    static boolean accepts(InetSocketAddress target) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(target, CONNECT_MILLIS);
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    static double roundTripMillis(String host, int port) {
        InetSocketAddress target =
                new InetSocketAddress(Endpoint.addressesOf(host).get(0), port);
        double[] millis = new double[HANDSHAKES];
        for (int i = 0; i < HANDSHAKES; i++) {
            try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                socket.setTcpNoDelay(true);
                long start = System.nanoTime();
                socket.connect(target, CONNECT_MILLIS);
                millis[i] = (System.nanoTime() - start) / 1e6;
            } catch (IOException e) {
                throw new PeerException(FailureKind.describe(e));
            }
        }
        Arrays.sort(millis);
        return millis[HANDSHAKES / 2];
    }
}
