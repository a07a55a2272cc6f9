package rpcbench.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/**
 * A small HTTP service to try {@code versus} and {@code launch:} on. {@code java -jar shop.jar} starts it. Its system properties
 * are {@code server.address}, {@code server.port}, {@code threads}, and {@code work}, the steps of arithmetic in each call.
 */
final class HttpShop {
    private static final int WORK = Integer.getInteger("work", 100_000);

    private HttpShop() {}

    public static void main(String[] arguments) throws IOException {
        // Without this, a reply's body waits 40 ms behind its header.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(
                new InetSocketAddress(
                        System.getProperty("server.address", "127.0.0.1"), Integer.getInteger("server.port", 8080)),
                1024);
        server.setExecutor(Executors.newFixedThreadPool(Integer.getInteger("threads", 8)));
        server.createContext("/find", HttpShop::find);
        server.start();
        System.err.println("shop ready on port " + server.getAddress().getPort());
    }

    private static void find(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = ("{\"price\": " + price(exchange.getRequestURI().hashCode()) + "}").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static int price(long product) {
        long value = product;
        for (int step = 0; step < WORK; step++) {
            value = value * 31 + (value >>> 7) + step;
        }
        return Math.floorMod(value, 10_000);
    }
}
