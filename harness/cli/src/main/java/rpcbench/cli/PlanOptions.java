package rpcbench.cli;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import rpcbench.runner.PreparedPlan;
import rpcbench.runner.hosts.Installation;

/** The arguments that name a plan and change it. */
final class PlanOptions {
    @Parameters(arity = "0..1", paramLabel = "PLAN", description = "a file, or a bundled plan's name. Default: quick.")
    private @Nullable String plan;

    @Mixin
    private PlanChanges changes = new PlanChanges();

    boolean namesAFile() {
        return plan != null || changes.changesHosts();
    }

    List<String> overrides() {
        return changes.overrides();
    }

    PreparedPlan read(Installation installation) {
        PreparedPlan setup = changes.read(installation, name());
        setup.plan().dropped().forEach(System.err::println);
        return setup;
    }

    /** The command line that gives the same plan, in the same order. */
    List<String> repeat(long seed) {
        return Stream.concat(Stream.of("./rpcbench", "run", name()), changes.repeat(seed).stream())
                .toList();
    }

    private String name() {
        return Objects.requireNonNullElse(plan, "quick");
    }
}
