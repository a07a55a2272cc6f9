package rpcbench.runner.tune;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.analysis.tune.Outcome;
import rpcbench.analysis.tune.SpeedComparison;
import rpcbench.analysis.tune.StageResult;
import rpcbench.analysis.tune.StageText;
import rpcbench.analysis.tune.StepResults;
import rpcbench.analysis.tune.Tuning;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.plan.Plan;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.watch.JvmSettings;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.studies.Inspections;
import rpcbench.runner.studies.WatchedService;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;
import rpcbench.runner.versus.AnswerCheck;

/** Turns the stages of a search into steps. Each stage is one fork. */
record TuneSchedule(RunListener listener, AnswerCheck answers, StepResults steps) implements Schedule {

    @Override
    public Optional<Plan> extendedPlan(RunRecords records) {
        Tuning tuning = Tuning.of(records.run(), steps);
        tuning.results().stream()
                .reduce((earlier, later) -> later)
                .filter(result -> result.outcome() != Outcome.PENDING)
                .ifPresent(result -> listener.progress(describe(result)));
        Optional<Plan> next = tuning.next();
        next.map(TuneGoal::of).ifPresent(goal -> listener.progress(announce(goal)));
        return next;
    }

    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        return fork(records, current(records));
    }

    /** Empty once the stage is over. A resumed run starts today's command again if that failed. */
    private static Optional<Fork> fork(RunRecords records, StageResult stage) {
        int fork = TuneGoal.of(records.plan()).stages().size();
        List<Integer> cells = stage.stage().cells();
        boolean pending = stage.outcome() == Outcome.PENDING || (fork == 1 && stage.hasFailed(TuneGoal.TODAY));
        return Optional.of(new Fork(fork, cells))
                .filter(any -> pending && cells.stream().noneMatch(cell -> records.hasFailed(cell, fork)));
    }

    @Override
    public List<Integer> keptRunning(RunRecords records) {
        Stage next = current(records).stage();
        return next.kind().isFresh() || nextFork(records).isEmpty()
                ? List.of()
                : List.of(next.reference().cell());
    }

    @Override
    public Optional<Step> beforeWarmup(RunRecords records, Fork running) {
        return nextFork(records).map(fork -> new Step.Of(fork.cells(), launch -> readBack(launch, fork)));
    }

    @Override
    public boolean needsWarmup(RunRecords records) {
        return nextFork(records).isPresent();
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        StageResult stage = current(records);
        if (fork(records, stage).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(stage.nextWindow()
                .<Step>map(window -> trial(records, running.number(), window))
                .orElseGet(() ->
                        new Step.Of(List.of(stage.stage().candidate().cell()), launch -> inspect(launch, stage))));
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        if (!(ended instanceof WindowTrial window)) {
            return Optional.empty();
        }
        TrialRecord trial = records.trial(window);
        StepResult result = steps.of(records.plan(), trial);
        CapacityGoal.Step step = result.step();
        String figure = step.rate() == null
                ? Units.plural(step.connections(), "caller") + " carried "
                        + Units.figure(trial.throughput(records.plan())) + "/s"
                : Units.figure(step.rate()) + "/s " + (result.isMet() ? "meets" : "misses") + " the objective";
        return Optional.of("  " + records.label(window.cell()) + ": " + figure);
    }

    /** Each stage inspects its own candidate, since the next one depends on what that shows. */
    @Override
    public List<MeasuredTrial> toInspect(RunRecords records, int cell) {
        return List.of();
    }

    @Override
    public Optional<TrialKind> kindOf(WindowTrial trial) {
        return Optional.of(TrialKind.STEADY);
    }

    @Override
    public boolean choosesItsLoad() {
        return true;
    }

    /** Whether the candidate has its settings, and if so, whether it gives the same answers. */
    private void readBack(StepContext launch, Fork fork) {
        RunRecords records = launch.records();
        StageResult stage = current(records);
        int cell = stage.stage().candidate().cell();
        Map<String, String> properties = TuneGoal.of(records.plan()).service().properties(stage.settings());
        properties.replaceAll((name, value) -> Secrets.VARIABLES.fill(value));
        WatchedService service = WatchedService.of(
                        records.plan(),
                        TrialParticipants.of(records.plan().cells().get(cell), launch.jvms()))
                .orElseThrow();
        service.open();
        JvmSettings settings = service.host().agent().readJvmSettings(service.name(), properties);
        launch.saveNote(cell, fork.number(), Extras.NONE.with(JvmSettings.FIELD, settings));
        if (fork.cells().size() > 1 && current(records).outcome() == Outcome.PENDING) {
            answers.compare(launch, fork.number(), fork.cells());
        }
    }

    private void inspect(StepContext launch, StageResult stage) {
        TrialRecord trial = stage.trialToInspect();
        Settings settings = steps.of(launch.records().plan(), trial)
                .step()
                .applyTo(launch.records().plan().cells().get(trial.cell()));
        if (stage.needsThreadDumps()) {
            new Inspections(this, launch, listener::progress, listener::warning)
                    .runNow(new MeasuredTrial(trial, settings));
        }
        launch.saveNote(trial.cell(), trial.fork(), Extras.NONE.with(Stage.INSPECTED, true));
    }

    private static WindowTrial trial(RunRecords records, int fork, SpeedComparison.Window window) {
        CapacityGoal.Step step = window.step();
        int round = records.nextRound(window.cell(), fork);
        return new WindowTrial(
                window.cell(),
                fork,
                round,
                step.applyTo(records.plan().cells().get(window.cell())),
                new LoadAmount(step.leadIn(), step.window(), null, true, WindowTrial.seed(records.plan(), fork, round)),
                Extras.NONE.with(CapacityGoal.Step.FIELD, step));
    }

    private StageResult current(RunRecords records) {
        TuneGoal goal = TuneGoal.of(records.plan());
        return steps.ofStage(records.run(), goal, goal.stages().size());
    }

    private static String describe(StageResult result) {
        String limit = result.limit()
                .filter(known -> result.outcome() == Outcome.MEASURED || result.outcome() == Outcome.GAIN)
                .map(known -> " " + known.sentence())
                .orElse("");
        return (result.outcome() == Outcome.MEASURED
                        ? "today: " + Units.figure(result.candidate().rate()) + " calls/s"
                        : StageText.describe(result))
                + "." + limit;
    }

    private static String announce(TuneGoal goal) {
        Stage stage = goal.stages().get(goal.stages().size() - 1);
        String pair = TuneGoal.label(goal.variants().get(stage.candidate().cell())) + " against "
                + TuneGoal.label(goal.variants().get(stage.reference().cell()));
        return "\n"
                + switch (stage.kind()) {
                    case TODAY -> "Measuring today's settings";
                    case TRY -> "Trying " + pair;
                    case REPEAT -> "Repeating " + pair + ", on fresh processes";
                    case CONFIRM -> "Confirming " + pair + ", on fresh processes";
                };
    }
}
