package rpcbench.process.service;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Syntax;
import rpcbench.process.control.Callee;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.ServiceControl;

/** The flags that a provider and a consumer share, and how either runs once it has started. */
public final class ServiceOptions {
    @Option(names = "--bind", paramLabel = "ADDR", description = "the address to serve on. Default: 127.0.0.1.")
    private String bind = Endpoint.LOOPBACK;

    @Option(names = "--port", paramLabel = "P", description = "the port to serve on; 0 takes a free one.")
    private @Nullable String port;

    @Option(
            names = "--admin-port",
            paramLabel = "P",
            description = "the loopback port for readiness and metrics. Default: a free one.")
    private String adminPort = "0";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this help.")
    boolean help;

    @Option(names = "--supervised", hidden = true)
    private boolean supervised;

    /** Checks that the address can be bound, since some servers report that late or not at all. */
    public InetSocketAddress address(int defaultPort) {
        int wanted = port == null ? defaultPort : Commands.flag("--port", Syntax.count(0, 65_535), port);
        InetAddress host = Endpoint.addressesOf(bind).get(0);
        // Closing a channel here also loads the JDK classes that closing needs. A process that first
        // needs them when it is out of descriptors never recovers.
        try (ServerSocketChannel probe = ServerSocketChannel.open()) {
            probe.bind(new InetSocketAddress(host, wanted));
            return new InetSocketAddress(host, wanted);
        } catch (IOException e) {
            throw new PeerException("cannot listen on %s:%s: %s".formatted(bind, wanted, e.getMessage()));
        }
    }

    /** Whether an agent started this process, and will say what it is to do. */
    public boolean isSupervised() {
        return supervised;
    }

    public AdminServer startAdmin() {
        Thread.setDefaultUncaughtExceptionHandler(ServiceOptions::uncaught);
        return new AdminServer(new InetSocketAddress(
                Endpoint.addressesOf(Endpoint.LOOPBACK).get(0),
                Commands.flag("--admin-port", Syntax.count(0, 65_535), adminPort)));
    }

    /** Announces the service, then blocks until the process is ended or its agent has gone. */
    public void serve(String banner, AdminServer admin, ServiceControl control) {
        admin.markReady();
        // In one write, so that a script that waits for this line never reads half of it.
        System.err.println(banner + "; admin on http://" + Endpoint.LOOPBACK + ":" + admin.port());
        if (supervised) {
            Callee.serve(ServiceControl.class, control);
            Runtime.getRuntime().halt(Commands.DONE);
        }
        new CompletableFuture<Void>().join();
    }

    /** Halts, because a server's own shutdown can wait for ever on idle clients. */
    public static void die(String reason) {
        try {
            System.err.println("error: " + reason);
        } finally {
            Runtime.getRuntime().halt(Commands.FAILED);
        }
    }

    /** ExitOnOutOfMemoryError covers only the heap, not direct memory or threads. */
    private static void uncaught(Thread thread, Throwable error) {
        if (error instanceof OutOfMemoryError) {
            die(error.toString());
        }
        LoggerFactory.getLogger(ServiceOptions.class).error("uncaught in {}", thread.getName(), error);
    }
}
