package rpcbench.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Plan;
import rpcbench.report.Reports;
import rpcbench.report.rank.RankReport;

/** Writes the reports of a run with any number of cells, whose name and settings look like markup and formulas. */
final class LargeRun {
    static final String HOSTILE = "=1+1 </script><img src=x onerror=\"document.title='run'\"> | *x*";

    private LargeRun() {}

    /** The cells take the trials of the stored run's first three cells in turn. */
    static void writeReports(int count, Path folder) {
        Run stored = RunFolder.existing(Path.of("src/test/resources/format-1")).read();
        RunHeader old = stored.header();
        Plan plan = old.plan();
        List<Settings> cells = IntStream.range(0, count)
                .mapToObj(cell -> plan.cells()
                        .get(0)
                        .with(Keys.PROVIDER_JVM, HOSTILE)
                        .with(Keys.WORKERS, 1 + cell / 4)
                        .with(Keys.CONCURRENCY, 10 << (cell % 4)))
                .toList();
        Plan large = new Plan(
                HOSTILE,
                cells,
                List.of(),
                plan.forks(),
                plan.rounds(),
                plan.duration(),
                null,
                null,
                plan.warmupCap(),
                1,
                plan.hosts(),
                Map.of(),
                DecisionSpec.FIXED,
                Goal.RANK);
        RunHeader header = new RunHeader(
                old.format(),
                old.started(),
                HOSTILE,
                old.commit(),
                old.libraries(),
                large,
                old.profiles(),
                false,
                old.hosts(),
                Map.of(),
                List.of());
        List<TrialRecord> trials = stored.trials().stream()
                .flatMap(trial -> IntStream.range(0, count)
                        .filter(cell -> cell % 3 == trial.cell())
                        .mapToObj(cell -> new TrialRecord(
                                cell,
                                trial.fork(),
                                trial.round(),
                                trial.launch(),
                                trial.startMillis(),
                                null,
                                trial.drivers(),
                                trial.ticks(),
                                trial.processes(),
                                trial.hosts())))
                .toList();
        Reports.files(RankReport.of(new Run(header, stored.launches(), trials, Map.of())))
                .forEach(RunFolder.fresh(folder)::write);
    }
}
