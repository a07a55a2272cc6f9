package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import rpcbench.core.Threads;
import rpcbench.core.Units;

/** Fetches a Prometheus endpoint. Whatever the server does, a fetch ends within its time limit and its size limit. */
record MetricsEndpoint(String url, Duration limit) {
    private static final int MAX_BYTES = 16 << 20;

    /** A socket's time-out applies to each read, so the reading is done on a thread that this one can give up on. */
    MetricsPage fetch() throws IOException {
        HttpURLConnection http;
        try {
            http = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
        } catch (IllegalArgumentException e) {
            throw new IOException("it is not a valid URL");
        }
        FutureTask<String> body = new FutureTask<>(() -> read(http));
        Threads.start("metrics-fetch", body);
        try {
            return new MetricsPage(body.get(limit.toNanos(), TimeUnit.NANOSECONDS));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException e) {
            throw new IOException("the page did not end within " + Units.figure(Units.seconds(limit)) + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("it was interrupted");
        } finally {
            body.cancel(true);
            // This waits for a read that is under way.
            Threads.start("metrics-close", http::disconnect);
        }
    }

    private String read(HttpURLConnection http) throws IOException {
        http.setConnectTimeout((int) limit.toMillis());
        http.setReadTimeout((int) limit.toMillis());
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", "text/plain;version=0.0.4");
        if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw new IOException("HTTP status " + http.getResponseCode());
        }
        InputStream in = http.getInputStream();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] part = new byte[1 << 16];
        for (int length = in.read(part);
                length >= 0 && !Thread.currentThread().isInterrupted();
                length = in.read(part)) {
            body.write(part, 0, length);
            if (body.size() > MAX_BYTES) {
                throw new IOException("the reply is larger than " + (MAX_BYTES >> 20) + " MB");
            }
        }
        return body.toString(UTF_8);
    }
}
