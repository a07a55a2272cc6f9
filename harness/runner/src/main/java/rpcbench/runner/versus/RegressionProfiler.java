package rpcbench.runner.versus;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.agent.Agent;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.analysis.versus.Versus;
import rpcbench.analysis.versus.VersusBudget;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.versus.BuildProfiles;
import rpcbench.model.watch.SampledStack;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.studies.WatchedService;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;
import rpcbench.runner.trial.TrialParticipants;

/** Profiles both builds once the gate has found a regression. Whatever happens here, the verdict stands. */
record RegressionProfiler(StepContext launch, Consumer<String> progress) {
    /** In this order, a steady drift of the machine's speed falls on both builds alike. */
    private static final List<Integer> ORDER = List.of(0, 1, 1, 0);

    private static final Duration WINDOW = Duration.ofSeconds(5);

    /** For a gate whose ten minutes are nearly over. */
    private static final Duration SHORT_WINDOW = Duration.ofSeconds(2);

    /** Before the warm-up, since a profile is exact only for the code that is compiled after this. Running builds are left alone. */
    static void prepare(StepContext launch) {
        Plan plan = launch.records().plan();
        for (Settings build : plan.cells()) {
            try {
                ServiceCommand.of(plan.targets(), build)
                        .flatMap(started -> WatchedService.of(plan, TrialParticipants.of(build, launch.jvms())))
                        .ifPresent(service -> {
                            service.open();
                            service.host().agent().prepareStackProfile(service.name());
                        });
            } catch (PeerException cannotBeProfiled) {
                // After a regression the profile fails for the same reason, and the report then gives it.
            }
        }
    }

    void run(int fork) {
        RunRecords records = launch.records();
        Versus versus = Versus.of(records.run());
        if (versus.verdict().outcome() != Verdict.Outcome.WORSE
                || !(versus.isSlower() || versus.sustained().leaks())
                || Versus.CELLS.stream().anyMatch(records::hasFailedInAnyFork)
                || records.plan().cells().stream().anyMatch(records.plan()::sendsExactCount)) {
            return;
        }
        progress.accept("profiling both builds, to find the cause of the regression");
        Extras extras = Extras.NONE.with(BuildProfiles.FIELD, profiles());
        TrialOutcome noLoad =
                new TrialOutcome(cluster().clock().epochMillis(), List.of(), List.of(), List.of(), Map.of());
        records.saveCheck(noLoad.record(1, fork, records.nextCheckRound(), launch.number(), extras));
    }

    private BuildProfiles profiles() {
        boolean isLate = launch.records().plan().decision().budget() == null
                && VersusBudget.of(launch.records().run()).secondsLeft() < ORDER.size() * WINDOW.toSeconds();
        List<BuildProfiles.Window> old = new ArrayList<>();
        List<BuildProfiles.Window> next = new ArrayList<>();
        try {
            for (int cell : ORDER) {
                (cell == 0 ? old : next).add(profile(cell, isLate ? SHORT_WINDOW : WINDOW));
                Optional<String> stopped = cluster().load().forgetStop();
                if (stopped.isPresent()) {
                    return BuildProfiles.failed("the load was stopped, because " + stopped.get());
                }
            }
            return new BuildProfiles(old, next, null);
        } catch (PeerException e) {
            return BuildProfiles.failed(String.valueOf(e.getMessage()));
        }
    }

    private BuildProfiles.Window profile(int cell, Duration length) {
        Settings settings = launch.records().plan().cells().get(cell);
        WatchedService service = WatchedService.of(
                        launch.records().plan(), TrialParticipants.of(settings, launch.jvms()))
                .orElseThrow(() -> new PeerException("a running build is profiled only with --pid"));
        service.open();
        Agent agent = service.host().agent();
        agent.startStackProfile(service.name(), Agent.START_LIMIT);
        List<LoadResult> results = new Trial(settings, launch.jvms())
                .run(LoadAmount.window(length, launch.records().plan().seed())).outputs().stream()
                        .map(Driver.Output::result)
                        .toList();
        List<SampledStack> stacks = agent.stopStackProfile(service.name());
        return new BuildProfiles.Window(
                results.stream()
                        .mapToLong(result -> result.ok() + result.failed())
                        .sum(),
                results.get(0).seconds(),
                Latencies.merge(results.stream().map(LoadResult::latency)).getMean() / 1e3,
                stacks);
    }

    private Cluster cluster() {
        return launch.jvms().cluster();
    }
}
