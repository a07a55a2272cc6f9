package rpcbench.agent.watch;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A small HTTP service with a route for each common reason to be slow. It prints its port, and ends with its input. */
public final class PlantedService {
    private static final Object[] KEPT = new Object[200_000];
    private static volatile long sink;

    private PlantedService() {}

    /** The argument is the number of worker threads. */
    public static void main(String[] arguments) throws IOException {
        ServerSocket silent = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        Stock stock = new Stock(silent.getLocalPort());
        AtomicInteger workers = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        server.setExecutor(Executors.newFixedThreadPool(
                Integer.parseInt(arguments[0]), task -> new Thread(task, "http-worker-" + workers.incrementAndGet())));
        Map.<String, Runnable>of(
                        "/healthy",
                        () -> {},
                        "/lock",
                        stock::reserve,
                        "/sleep",
                        stock::rest,
                        "/dependency",
                        stock::askSupplier,
                        "/pipe",
                        stock::printLabel,
                        "/garbage",
                        stock::copy,
                        "/cpu",
                        stock::price)
                .forEach((path, work) -> server.createContext(path, exchange -> {
                    work.run();
                    exchange.sendResponseHeaders(200, -1);
                    exchange.close();
                }));
        server.start();
        System.out.println(server.getAddress().getPort());
        System.in.readAllBytes();
        System.exit(0);
    }

    private static final class Stock {
        private final ThreadLocal<Socket> supplier;

        Stock(int supplierPort) {
            supplier = ThreadLocal.withInitial(() -> connect(supplierPort));
        }

        synchronized void reserve() {
            LockSupport.parkNanos(20_000_000);
        }

        void rest() {
            LockSupport.parkNanos(200_000_000);
        }

        /** The supplier never answers, so each call waits for its time-out. */
        void askSupplier() {
            try {
                sink += supplier.get().getInputStream().read();
            } catch (IOException timedOut) {
                sink++;
            }
        }

        /** A thread that reads from another program is blocked in native code. */
        void printLabel() {
            try {
                sink += new ProcessBuilder("sleep", "0.5")
                        .start()
                        .getInputStream()
                        .read();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** About 400 KB that lives long enough to be copied. */
        void copy() {
            int first = Math.floorMod(sink++ * 4000, KEPT.length);
            for (int i = 0; i < 4000; i++) {
                KEPT[(first + i) % KEPT.length] = new byte[88];
            }
        }

        void price() {
            long value = sink;
            for (long i = 0; i < 5_000_000; i++) {
                value = value * 31 + (value >>> 7) + i;
            }
            sink = value;
        }

        private static Socket connect(int port) {
            try {
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
                socket.setSoTimeout(200);
                return socket;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
