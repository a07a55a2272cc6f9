package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import rpcbench.core.Threads;

/** An HTTP/1.1 server that keeps each request exactly as it arrived, even one that a real server would refuse. */
final class RecordingHttpServer implements AutoCloseable {
    /** @param bytes the body, one character for each byte */
    record Request(String line, Map<String, String> headers, String bytes) {
        String body() {
            return new String(bytes.getBytes(ISO_8859_1), UTF_8);
        }
    }

    final List<Request> requests = Collections.synchronizedList(new ArrayList<>());

    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Function<Request, String> replies;

    RecordingHttpServer(Function<Request, String> replies) throws IOException {
        this.replies = replies;
        Threads.start("accept", this::accept);
    }

    /** @param status the code, which more header lines may follow */
    static String reply(String status, String body) {
        return "HTTP/1.1 " + status + "\r\nContent-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body;
    }

    String url() {
        return "http://127.0.0.1:" + socket.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = socket.accept();
                Threads.start("serve", () -> serve(client));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket client) {
        try (client) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Map<String, String> headers = new TreeMap<>();
                for (String header = in.readLine(); header != null && !header.isEmpty(); header = in.readLine()) {
                    String[] parts = header.split(":", 2);
                    headers.put(
                            parts[0].toLowerCase(Locale.ROOT),
                            new String(parts[1].strip().getBytes(ISO_8859_1), UTF_8));
                }
                StringBuilder body = new StringBuilder();
                for (int left = Integer.parseInt(headers.getOrDefault("content-length", "0")); left > 0; left--) {
                    body.append((char) in.read());
                }
                Request request = new Request(line, headers, body.toString());
                requests.add(request);
                client.getOutputStream().write(replies.apply(request).getBytes(UTF_8));
            }
        } catch (IOException closed) {
            // The client has gone.
        }
    }
}
