package rpcbench.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;

/** The flags that change a plan. */
final class PlanChanges {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description =
                    "replaces a plan key, a matrix key or a {{KEY}} of the service's command; commas separate values.")
    private List<String> overrides = new ArrayList<>();

    @Option(
            names = "--hosts",
            paramLabel = "FILE",
            description = "the hosts to run on, in place of the plan's or this machine.")
    private @Nullable Path hosts;

    boolean changesHosts() {
        return hosts != null;
    }

    List<String> overrides() {
        return overrides;
    }

    /** @param keys changes that the overrides come after */
    PlanReader read(Path file, List<String> keys) {
        return warned(PlanReader.of(file, after(keys), hosts));
    }

    PlanReader read(String name, List<Target> targets, Settings settings, List<String> keys) {
        return warned(PlanReader.of(name, targets, settings, after(keys), hosts));
    }

    private List<String> after(List<String> keys) {
        return Stream.concat(keys.stream(), overrides.stream()).toList();
    }

    private static PlanReader warned(PlanReader reader) {
        reader.warnings().stream().distinct().forEach(warning -> System.err.println("warning: " + warning));
        return reader;
    }
}
