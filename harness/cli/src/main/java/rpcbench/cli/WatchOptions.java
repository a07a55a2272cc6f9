package rpcbench.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.model.watch.WatchSpec;

/** The flags that let a command look into the service that it calls. */
final class WatchOptions {
    @Option(
            names = "--pid",
            paramLabel = "PID",
            description = "watch the service's process on this machine, to say why it is slow.")
    private @Nullable String pid;

    @Option(
            names = "--metrics",
            paramLabel = "URL",
            description = "read the service's Prometheus metrics, to say why it is slow.")
    private @Nullable String metrics;

    @Option(
            names = "--profile",
            description = "add a flame graph of the service's JVM to the run folder. It needs --pid.")
    private boolean profile;

    boolean isEmpty() {
        return !namesAService() && !profile;
    }

    boolean namesAService() {
        return pid != null || metrics != null;
    }

    boolean profile() {
        return profile;
    }

    /** Refuses a pid that no process has. */
    Optional<WatchSpec> spec() {
        if (profile && pid == null) {
            throw new BadInputException("--profile needs --pid");
        }
        Optional<WatchSpec> spec;
        try {
            spec = WatchSpec.parse(pid, metrics);
        } catch (BadInputException e) {
            throw e.at("--");
        }
        spec.map(WatchSpec::pid).filter(id -> ProcessHandle.of(id).isEmpty()).ifPresent(id -> {
            throw new BadInputException("--pid: there is no process " + id + " on this machine");
        });
        return spec;
    }

    /** The target as a plan would describe it, with the keys pid and metrics. */
    Target addTo(Target target) {
        return spec().map(spec -> target.with(
                                TargetKey.PID,
                                Stream.ofNullable(spec.pid())
                                        .map(String::valueOf)
                                        .toList())
                        .with(
                                TargetKey.METRICS,
                                Stream.ofNullable(spec.metrics()).toList()))
                .orElse(target);
    }

    /** The arguments that give the same flags. */
    List<String> repeat() {
        List<String> words = new ArrayList<>();
        Optional.ofNullable(pid).ifPresent(given -> words.addAll(List.of("--pid", given)));
        Optional.ofNullable(metrics).ifPresent(given -> words.addAll(List.of("--metrics", given)));
        if (profile) {
            words.add("--profile");
        }
        return words;
    }
}
