package rpcbench.cli;

import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Syntax;
import rpcbench.load.LoadMetrics;
import rpcbench.process.service.Commands;

/** Where a run serves its own figures to Prometheus. */
final class MetricsOptions {
    @Option(
            names = "--metrics-port",
            paramLabel = "PORT",
            description = "serve the generator's figures to Prometheus at /metrics. 0 takes a free port.")
    private @Nullable String port;

    @Option(
            names = "--metrics-bind",
            paramLabel = "ADDR",
            description = "the address to serve them on. Default: 127.0.0.1.")
    private @Nullable String bind;

    /** Starts serving and prints where; null if no port was given. */
    @Nullable
    LoadMetrics serve(Supplier<LoadMetrics.Totals> soFar) {
        if (port == null) {
            if (bind != null) {
                throw new BadInputException("--metrics-bind needs --metrics-port");
            }
            return null;
        }
        String host = Objects.requireNonNullElse(bind, Endpoint.LOOPBACK);
        int number = Commands.flag("--metrics-port", Syntax.count(0, 65_535), port);
        LoadMetrics metrics =
                new LoadMetrics(new InetSocketAddress(Endpoint.addressesOf(host).get(0), number), soFar);
        System.err.println("metrics: " + new Endpoint(Endpoint.Scheme.HTTP, host, metrics.port(), "/metrics"));
        return metrics;
    }
}
