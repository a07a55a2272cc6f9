package rpcbench.runner.measure;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.Units;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.RequestCounts;
import rpcbench.model.measure.MeasureGoal;
import rpcbench.model.plan.Plan;
import rpcbench.runner.RunListener;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.studies.ServiceProfile;
import rpcbench.runner.studies.WatchedServiceTrial;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialOutcome;

/**
 * Warms the generator, sends the warm-up, and measures. If the warm-up is stopped, nothing more is sent, and its figures are the
 * result.
 *
 * @param warmup how long to send the same load first; zero for none
 */
record OneLoad(Duration warmup, RunListener listener) implements Step {
    /** The profiler stops by itself this long after a load of known length, and after a day otherwise. */
    private static final Duration PROFILER_GRACE = Duration.ofMinutes(2);

    @Override
    public List<Integer> cells() {
        return List.of(0);
    }

    @Override
    public void run(StepContext launch) {
        Plan plan = launch.records().plan();
        Settings cell = plan.cells().get(0);
        RunLoad load = launch.jvms().cluster().load();
        Trial trial = new Trial(cell, launch.jvms());
        if (!Objects.equals(plan.requests(), 1)) {
            int addresses = trial.warmGenerators();
            if (addresses > Concurrency.most(cell)) {
                listener.warning(
                        "%s has %d addresses; raise -c to reach them all".formatted(cell.text(Keys.TARGET), addresses));
            }
        }
        if (!warmup.isZero()) {
            load.countInLiveFigures(false);
            TrialOutcome warmed = new Trial(cell.withoutStages(), launch.jvms())
                    .run(LoadAmount.window(warmup, plan.seed()), new ShownLoad(load, tick -> {}, () -> {}));
            load.countInLiveFigures(true);
            RequestCounts counts = Traffic.of(List.of(warmed.record(0, 1, 1, launch.number(), Extras.NONE)), 0)
                    .requests();
            listener.progress(
                    "warm-up: %s ok, %s failed".formatted(Units.count(counts.ok()), Units.count(counts.failed())));
            if (load.stoppedBecause().isPresent()) {
                listener.progress("The load was stopped during the warm-up, so the figures below are the warm-up's.");
                launch.records().save(warmed.record(0, 1, 1, launch.number(), Extras.NONE.asCutShort()), List.of());
                launch.jvms().cluster().throwIfLoadStopped();
            }
        }
        measure(launch, plan, cell);
    }

    private void measure(StepContext launch, Plan plan, Settings cell) {
        Cluster cluster = launch.jvms().cluster();
        Duration length = plan.duration();
        Optional<ServiceProfile> profile = Optional.of(cell)
                .filter(any -> MeasureGoal.of(plan).flameGraph())
                .map(any -> new ServiceProfile(0, launch.jvms(), launch.records(), listener::warning));
        Runnable connected = () -> {
            profile.ifPresent(each -> each.start(length == null ? Duration.ofDays(1) : length.plus(PROFILER_GRACE)));
            listener.loadStarts();
        };
        TrialKind kind = WatchedServiceTrial.around(new ShownLoad(cluster.load(), listener::tick, connected), plan);
        LoadAmount amount = new LoadAmount(Duration.ZERO, length, plan.requests(), true, plan.seed());
        try {
            new WindowTrial(0, 1, 1, cell, amount, Extras.NONE).measure(launch, kind);
        } finally {
            profile.ifPresent(ServiceProfile::save);
        }
    }
}
