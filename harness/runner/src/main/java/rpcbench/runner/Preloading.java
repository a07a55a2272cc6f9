package rpcbench.runner;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import rpcbench.agent.HostProbe;
import rpcbench.netty.NettyIo;

/** Loads the libraries of a generator in this process on another core, while the command line is read. */
public final class Preloading {
    private final CompletableFuture<Void> logging = CompletableFuture.runAsync(LoggerFactory::getILoggerFactory);

    private Preloading() {}

    public static Preloading start() {
        Preloading preloading = new Preloading();
        // A library that cannot be loaded fails again, and is reported, where it is needed.
        var unused = preloading.logging.thenRunAsync(() -> {
            new HostProbe().counters();
            var unusedEnd = NettyIo.loops("preloading", 1).shutdownGracefully(0, 0, TimeUnit.SECONDS);
        });
        return preloading;
    }

    /** Call it before any library logs: SLF4J prints a warning if it is used while another thread sets it up. */
    public void awaitLogging() {
        logging.join();
    }
}
