package rpcbench.bench;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rpcbench.agent.Agent;

/** The programs that the rows run. The rows of one fork share a provider, so that it has to warm up only once. */
final class Programs implements AutoCloseable {
    static final String NETTY = "netty selectors=1";

    private final Path launcher;
    private final Path scratch;
    private final Map<String, ControlledJvm> providers = new HashMap<>();
    private final Map<String, ControlledJvm> unmeasured = new HashMap<>();

    Programs(Path launcher, Path scratch) {
        this.launcher = launcher;
        this.scratch = scratch;
    }

    Path launcher() {
        return launcher;
    }

    Path scratch() {
        return scratch;
    }

    /** @param model a server, then its settings as key=value */
    ControlledJvm provider(String model, String workload) {
        return startOnce(providers, model, workload);
    }

    /** One that only answers the clients that are measured. It does no work, and all forks share it. */
    ControlledJvm unmeasuredProvider(String model) {
        return startOnce(unmeasured, model, "none");
    }

    /** The command for {@code rpcbench load}. Its time-out is long, since it is paused while its rivals run. */
    List<String> generator(Object url, String... flags) {
        return Stream.concat(
                        Stream.of(
                                launcher.toString(),
                                "load",
                                url.toString(),
                                "-d",
                                "10m",
                                "--timeout",
                                "1m",
                                "--warmup",
                                "0s",
                                "--abort-on",
                                "errors>0%"),
                        Stream.of(flags))
                .toList();
    }

    /** The command for a main class of this package. */
    static List<String> java(Class<?> main, String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Agent.OWN_JAVA,
                                "-Xms384m",
                                "-Xmx384m",
                                "-XX:+AlwaysPreTouch",
                                "-cp",
                                System.getProperty("java.class.path"),
                                main.getName()),
                        Stream.of(arguments))
                .toList();
    }

    /** The rows that come next get fresh ones. */
    void stopProviders() {
        providers.values().forEach(ControlledJvm::close);
        providers.clear();
    }

    @Override
    public void close() {
        stopProviders();
        unmeasured.values().forEach(ControlledJvm::close);
    }

    private ControlledJvm startOnce(Map<String, ControlledJvm> started, String model, String workload) {
        return started.computeIfAbsent(
                "--server=" + model.replace(" ", " --") + " --workload=" + workload,
                flags -> ControlledJvm.provider(launcher.toString(), flags));
    }
}
