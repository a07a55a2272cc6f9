package rpcbench.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import rpcbench.wire.Endpoint;
import rpcbench.wire.control.Caller;
import rpcbench.wire.control.ServiceControl;

/** A JVM on the server's core, steered over its standard input. It ends when this process does. */
record Pinned(Caller caller) implements AutoCloseable {
    static Pinned start(List<String> command) {
        try {
            Process process = new ProcessBuilder(Stream.concat(Stream.of("taskset", "-c", "0"), command.stream())
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            return new Pinned(new Caller(process.getInputStream(), process.getOutputStream(), line -> {}));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Pinned provider(String launcher, String flags) {
        return start(Stream.concat(
                        Stream.of(launcher, "provider", "--supervised", "--port=0", "--provider-jvm=small"),
                        Arrays.stream(flags.split(" ")))
                .toList());
    }

    <T> T as(Class<T> type) {
        return caller.proxy(type, Duration.ofMinutes(1));
    }

    Endpoint endpoint() {
        return new Endpoint(
                Endpoint.Scheme.THRIFT,
                Endpoint.LOOPBACK,
                as(ServiceControl.class).describe().port());
    }

    /** Repeats the load until the compilers at both ends have been quiet twice running. */
    DoubleSupplier warmedBy(DoubleSupplier load) {
        LongSupplier compiled = () -> as(ServiceControl.class).sample().jvm().jitMillis()
                + ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        for (int slice = 0, quiet = 0; slice < 40 && quiet < 2; slice++) {
            long before = compiled.getAsLong();
            var unused = load.getAsDouble();
            quiet = compiled.getAsLong() - before < 30 ? quiet + 1 : 0;
        }
        return load;
    }

    @Override
    public void close() {
        caller.hangUp();
        caller.awaitEnd();
    }
}
