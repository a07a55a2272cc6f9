package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rpcbench.cli.hosts.Installation;
import rpcbench.cli.run.Setup;
import rpcbench.wire.Words;

/** The arguments that name a plan and change it. */
final class PlanOptions {
    @Parameters(arity = "0..1", paramLabel = "PLAN", description = "a file, or a bundled plan's name. Default: quick.")
    private @Nullable String plan;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "replaces a plan or matrix key; commas separate values.")
    private List<String> overrides = new ArrayList<>();

    @Option(names = "--hosts", paramLabel = "FILE", description = "replaces the plan's hosts.")
    private @Nullable Path hosts;

    boolean isEmpty() {
        return plan == null && overrides.isEmpty() && hosts == null;
    }

    Setup read(Installation installation) {
        Setup setup = Setup.read(installation, name(), overrides, hosts);
        setup.plan().dropped().forEach(System.err::println);
        return setup;
    }

    /** The command line that gives the same plan, in the same order. */
    List<String> repeat(long seed) {
        List<String> words = new ArrayList<>(List.of("./rpcbench", "run", name()));
        overrides.stream()
                .filter(override -> !Words.normalize(override).matches("seed-?=.*"))
                .forEach(override -> words.addAll(List.of("--set", override)));
        words.addAll(List.of("--set", "seed=" + seed));
        if (hosts != null) {
            words.addAll(List.of("--hosts", hosts.toString()));
        }
        return words;
    }

    private String name() {
        return Objects.requireNonNullElse(plan, "quick");
    }
}
