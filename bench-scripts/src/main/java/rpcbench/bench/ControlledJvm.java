package rpcbench.bench;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import rpcbench.core.Endpoint;
import rpcbench.process.control.Caller;
import rpcbench.process.control.ServiceControl;

/** A JVM on the server's core that takes commands on its standard input. */
record ControlledJvm(PinnedProcess process, Caller caller) implements AutoCloseable {
    private static final Duration WAIT = Duration.ofMinutes(1);

    static ControlledJvm start(List<String> command) {
        PinnedProcess pinned = PinnedProcess.start(PinnedProcess.SERVER_CORE, command, ProcessBuilder.Redirect.PIPE);
        return new ControlledJvm(
                pinned,
                new Caller(pinned.process().getInputStream(), pinned.process().getOutputStream(), line -> {}));
    }

    static ControlledJvm provider(String launcher, String flags) {
        return start(Stream.concat(
                        Stream.of(launcher, "provider", "--supervised", "--port=0", "--provider-jvm=small"),
                        Stream.of(flags.split(" ")))
                .toList());
    }

    <T> T as(Class<T> type) {
        return caller.proxy(type, WAIT);
    }

    Endpoint endpoint(Endpoint.Scheme scheme) {
        return new Endpoint(
                scheme, Endpoint.LOOPBACK, as(ServiceControl.class).describe().port());
    }

    /** How many calls a provider has served, once it has finished those that it has received. */
    long servedCalls() {
        return as(ServiceControl.class).settle(WAIT).calls().count();
    }

    @Override
    public void close() {
        process.close();
    }
}
