package rpcbench.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.model.LoadSpec;
import rpcbench.process.control.JvmSampler;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceControl;

/** What this whole process allocates in the middle of one run of the generator. */
final class Garbage {
    private Garbage() {}

    /** Prints the figure, and returns whether it meets its target. */
    static boolean measure(Programs programs) {
        ControlledJvm server = programs.unmeasuredProvider(Programs.NETTY);
        LoadSpec spec = new LoadSpec(
                Settings.of(Map.of("concurrency", 32)),
                List.of(server.endpoint(Endpoint.Scheme.THRIFT)),
                Duration.ZERO,
                Duration.ofMillis(8500),
                null,
                0,
                1,
                false);
        JvmSampler sampler = new JvmSampler(thread -> false);
        try (Driver driver = Driver.of(spec, programs.scratch())) {
            Threads.start("load", () -> driver.drive(System.nanoTime()));
            List<Sample> samples = Stream.of(1, 2, 5)
                    .map(seconds -> {
                        Threads.sleep(Duration.ofSeconds(seconds));
                        return sampler.sample(
                                () -> server.as(ServiceControl.class).sample().calls());
                    })
                    .toList();
            Threads.sleep(Duration.ofSeconds(1));
            // The first sample is not used: it loads the classes that taking a sample needs.
            double bytes = (double) (samples.get(2).jvm().allocatedBytes()
                            - samples.get(1).jvm().allocatedBytes())
                    / (samples.get(2).calls().count() - samples.get(1).calls().count());
            System.out.printf(
                    "%s: on Thrift, the generator allocates %s bytes for a request%n",
                    bytes < 1 ? "met" : "MISSED", Units.figure(bytes));
            return bytes < 1;
        }
    }
}
