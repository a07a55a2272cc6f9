package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.core.Words;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Credentials;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The flags that change a plan. */
final class PlanChanges {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "replaces a plan or matrix key; commas separate values.")
    private List<String> overrides = new ArrayList<>();

    @Option(names = "--hosts", paramLabel = "FILE", description = "replaces the plan's hosts.")
    private @Nullable Path hosts;

    boolean changesHosts() {
        return hosts != null;
    }

    List<String> overrides() {
        return overrides;
    }

    PreparedPlan read(Installation installation, String planName) {
        Path file = installation.plan(planName);
        PlanReader reader = applyTo(PlanReader.of(file));
        return PreparedPlan.of(installation, reader.plan(), reader.targets(), file);
    }

    PlanReader applyTo(PlanReader reader) {
        reader.change(overrides, hosts).warnings().forEach(warning -> System.err.println("warning: " + warning));
        return reader;
    }

    /** The flags that give the same plan, in the same order, but for its credentials. */
    List<String> repeat(long seed) {
        List<String> words = new ArrayList<>();
        overrides.stream()
                .filter(override -> !Words.normalize(override).matches("seed-?=.*"))
                .map(override -> override.contains("://")
                        ? PlanReader.urls(override).stream()
                                .map(Credentials::maskUrl)
                                .collect(Collectors.joining(","))
                        : override)
                .forEach(override -> words.addAll(List.of("--set", override)));
        words.addAll(List.of("--set", "seed=" + seed));
        if (hosts != null) {
            words.addAll(List.of("--hosts", hosts.toString()));
        }
        return words;
    }
}
