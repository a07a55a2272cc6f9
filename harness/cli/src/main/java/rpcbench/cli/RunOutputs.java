package rpcbench.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.model.RunFolder;

/** Where a run's results go. */
final class RunOutputs {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "the run folder, with its HTML report. Default: a new one in results/runs; load keeps none.")
    private @Nullable Path out;

    @Mixin
    ResultFiles files = new ResultFiles();

    @Mixin
    MetricsOptions metrics = new MetricsOptions();

    /** The folder that was asked for, or a new one in results/runs. */
    static RunFolder folder(@Nullable Path out, String planName) {
        String stamp = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .format(LocalDateTime.now(ZoneId.systemDefault()));
        String name = planName.replaceAll("[^\\w-]+", "-");
        String stem = stamp + "-" + name.substring(0, Math.min(name.length(), 40));
        return RunFolder.fresh(
                out != null
                        ? out
                        : Stream.iterate(1, attempt -> attempt + 1)
                                .map(attempt -> Path.of("results", "runs", attempt == 1 ? stem : stem + "-" + attempt))
                                .filter(folder -> !Files.exists(folder))
                                .findFirst()
                                .orElseThrow());
    }

    RunFolder folder(String planName) {
        return folder(out, planName);
    }

    boolean namesFolder() {
        return out != null;
    }
}
