package rpcbench.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rpcbench.analysis.Analysis;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.LoadSpec;
import rpcbench.model.RunFolder;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.report.Reports;
import rpcbench.runner.LoadRecorder;
import rpcbench.runner.PreparedPlan;

/** Where {@code load} stores itself as a run. */
final class LoadFolderOptions {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "also write a run folder with an HTML report, which compare takes.")
    private @Nullable Path out;

    boolean isEmpty() {
        return out == null;
    }

    /** Creates the folder, if one is wanted. A flame graph needs one, so it gets a new one in results/runs by default. */
    LoadRecorder.@Nullable Output open(
            TargetFlags flags, Target target, LoadSpec spec, Duration warmup, WatchOptions watch) {
        if (out == null && !watch.profile()) {
            return null;
        }
        PlanReader reader = PlanReader.of("load", target, flags.settings());
        Plan read = reader.plan();
        Plan plan = new Plan(
                read.name(),
                read.cells(),
                read.dropped(),
                1,
                1,
                spec.window(),
                spec.requests(),
                warmup,
                read.warmupCap(),
                spec.seed(),
                Hosts.NONE,
                read.targets());
        return new LoadRecorder.Output(
                TerminalRun.folder(out, plan.name()),
                new PreparedPlan(plan, Map.of(), reader.targets()),
                command(flags, target, spec, warmup, watch),
                watch.profile());
    }

    /** Writes the report files of a stored load, and prints the page's path. */
    static void report(RunFolder folder) {
        Reports.write(Analysis.of(folder.read()), folder::write);
        System.out.println("\nReport: "
                + folder.root().resolve(Reports.PAGE).toAbsolutePath().normalize());
    }

    private static List<String> command(
            TargetFlags flags, Target target, LoadSpec spec, Duration warmup, WatchOptions watch) {
        List<String> words = new ArrayList<>(List.of("./rpcbench", "load"));
        words.addAll(flags.repeat(target));
        flags.settings()
                .keys()
                .forEach(key -> words.addAll(List.of(
                        key.equals(Keys.DRIVER_THREADS) ? "--threads" : "--" + key.name(),
                        flags.settings().text(key))));
        if (spec.requests() != null) {
            words.addAll(List.of("-n", spec.requests().toString()));
        } else if (spec.window() != null && !flags.settings().has(Keys.STAGES)) {
            words.addAll(List.of("-d", Units.formatTime(spec.window())));
        }
        if (!warmup.isZero()) {
            words.addAll(List.of("--warmup", Units.formatTime(warmup)));
        }
        words.addAll(watch.repeat());
        return words;
    }
}
