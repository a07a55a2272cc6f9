package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.slf4j.LoggerFactory;
import rpcbench.core.Threads;

/** An HTTP server that answers one request on each connection with exactly the bytes that a test chooses. */
final class ScriptedServer implements AutoCloseable {
    static final String TRUE = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 4\r\n\r\ntrue";
    static final String REFUSED = "HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\nContent-Length: 8\r\n\r\nrefused\n";

    private final ServerSocket server;
    private final AtomicInteger requests = new AtomicInteger();

    /** @param replies by the request's number, from 0 */
    ScriptedServer(String address, int port, IntFunction<String> replies) throws IOException {
        server = new ServerSocket(port, 100, InetAddress.getByName(address));
        Threads.start("scripted", () -> {
            try {
                while (!server.isClosed()) {
                    Socket socket = server.accept();
                    Threads.start("scripted-reply", () -> answer(socket, replies));
                }
            } catch (IOException closed) {
                assertThat(server.isClosed()).isTrue();
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    int requests() {
        return requests.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void answer(Socket socket, IntFunction<String> replies) {
        try (socket) {
            if (new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
                    .lines()
                    .anyMatch(String::isEmpty)) {
                socket.getOutputStream()
                        .write(replies.apply(requests.getAndIncrement()).getBytes(US_ASCII));
            }
        } catch (IOException | UncheckedIOException clientLeft) {
            LoggerFactory.getLogger(ScriptedServer.class).debug("the client left", clientLeft);
        }
    }
}
