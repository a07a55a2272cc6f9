package rpcbench.analysis.tune;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Interval;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.model.Objective;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;
import rpcbench.model.tune.Stage;
import rpcbench.model.tune.TuneGoal;
import rpcbench.model.versus.AnswerComparison;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.KnownPool;

/** How far one stage has come, and what it says about its candidate. */
public final class StageResult {
    /** A pool's size is counted from samples, so one that is within this factor of the old size has not changed. */
    private static final double SAME_SIZE = 1.25;

    private final TuneGoal goal;
    private final StageRecords records;
    private final Stage stage;
    private final SpeedComparison speed;
    private final Optional<SpeedComparison.Window> nextWindow;
    private final boolean measured;
    private final Optional<Limit> limit;
    private final SpeedComparison.Result result;

    /** @param fork the stage's number, from 1 */
    StageResult(Run run, TuneGoal goal, int fork, StepResults steps) {
        this.goal = goal;
        stage = goal.stages().get(fork - 1);
        records = StageRecords.of(run, stage, fork, steps);
        Objective objective = goal.objective();
        speed = objective == null ? new ThroughputComparison(records) : new CapacityComparison(records, objective);
        Optional<SpeedComparison.Result> ruledOut =
                failure().or(this::notApplied).or(this::otherAnswers);
        nextWindow = ruledOut.isPresent() ? Optional.empty() : speed.next();
        measured = ruledOut.isEmpty() && nextWindow.isEmpty();
        boolean inspected = measured && records.check(Stage.INSPECTED).isPresent();
        limit = inspected
                ? Optional.of(Limit.of(new Evidence(
                        records.asRun(speed::saturated), stage.cells().size() - 1)))
                : Optional.empty();
        result = ruledOut.orElseGet(() -> inspected ? bySpeed() : ended(Outcome.PENDING, ""));
    }

    public Stage stage() {
        return stage;
    }

    public Outcome outcome() {
        return result.outcome();
    }

    /** Why it ended so, as a clause; empty if the outcome says it all. */
    public String reason() {
        return result.reason();
    }

    /** Of the candidate's figure over the reference's. */
    public @Nullable Interval interval() {
        return result.interval();
    }

    /** Absent unless both have a figure. */
    public @Nullable Double ratio() {
        return measured && reference().rate() > 0 && candidate().rate() > 0
                ? candidate().rate() / reference().rate()
                : null;
    }

    public Stage.Side reference() {
        return measured ? speed.measured(stage.reference()) : stage.reference();
    }

    public Stage.Side candidate() {
        return measured ? speed.measured(stage.candidate()) : stage.candidate();
    }

    /** Whether all its windows have run. */
    public boolean isMeasured() {
        return measured;
    }

    /** The candidate's settings that differ from today's. */
    public Map<String, String> settings() {
        return goal.variants().get(stage.candidate().cell());
    }

    /** Those that differ from the reference's. */
    public Map<String, String> change() {
        Map<String, String> change = new TreeMap<>(settings());
        change.entrySet()
                .removeAll(goal.variants().get(stage.reference().cell()).entrySet());
        return change;
    }

    /** What limits the candidate; empty unless it was measured. */
    public Optional<Limit> limit() {
        return limit;
    }

    public Optional<SpeedComparison.Window> nextWindow() {
        return nextWindow;
    }

    /** Thread dumps take seconds. They are needed only of settings that are built on, and to read a pool's size back. */
    public boolean needsThreadDumps() {
        return stage.kind() == Stage.Kind.TODAY
                || speed.result().outcome() == Outcome.GAIN
                || Stream.of(KnownPool.values()).anyMatch(pool -> change().containsKey(pool.setting(true)));
    }

    /** Once the windows have run, the trial whose load shows the candidate's limit. */
    public TrialRecord trialToInspect() {
        List<TrialRecord> trials = speed.saturated(stage.candidate().cell());
        return trials.get(trials.size() - 1);
    }

    /** A run of the stage's own cells, with the trials that their figures come from, and any that failed. */
    public Run asRun() {
        return records.asRun(cell -> Stream.concat(speed.counted(cell).stream(), records.failure(cell).stream())
                .toList());
    }

    public boolean hasFailed(int cell) {
        return records.failure(cell).isPresent();
    }

    JvmSettings jvm() {
        return records.check(JvmSettings.FIELD).orElse(JvmSettings.unread(true));
    }

    double seconds() {
        return records.seconds();
    }

    double startSeconds() {
        return records.startSeconds();
    }

    private Optional<SpeedComparison.Result> failure() {
        if (records.launch().filter(launch -> launch.batches() > 1).isPresent()) {
            return Optional.of(ended(Outcome.FAILED, "two such services do not fit in memory at the same time"));
        }
        return failure(stage.candidate().cell())
                .map(message -> ended(Outcome.FAILED, message))
                .or(() -> failure(stage.reference().cell())
                        .map(message ->
                                ended(Outcome.UNDECIDED, "the service that it was compared with failed: " + message)));
    }

    private Optional<String> failure(int cell) {
        return records.failure(cell)
                .map(trial -> TrialRecord.Failure.headline(
                        requireNonNull(trial.failure()).message()))
                .map(message -> message.replaceFirst("^service-[\\d-]+", "it").replaceFirst("\\.$", ""));
    }

    private Optional<SpeedComparison.Result> notApplied() {
        JvmSettings jvm = jvm();
        return goal.service().properties(change()).keySet().stream()
                .filter(name -> !jvm.jvm() || jvm.overridden().contains(name))
                .findFirst()
                .map(name -> ended(
                        Outcome.NOT_APPLIED,
                        jvm.jvm()
                                ? "an argument or a script gives " + name + " another value"
                                : "the service is not a JVM, so it has no system properties; put {{" + name
                                        + "}} in the command"));
    }

    private Optional<SpeedComparison.Result> otherAnswers() {
        return records.check(AnswerComparison.FIELD)
                .filter(answers -> !answers.differences().isEmpty())
                .map(answers -> ended(
                        answers.provisional() ? Outcome.ANSWERS_UNCLEAR : Outcome.DIFFERENT_ANSWERS,
                        answers.differences().get(0).describe()));
    }

    /** A change that gains has had its effect, whatever was read back. */
    private SpeedComparison.Result bySpeed() {
        if (stage.kind() == Stage.Kind.TODAY) {
            return ended(Outcome.MEASURED, "");
        }
        SpeedComparison.Result found = speed.result();
        if (found.outcome() != Outcome.NO_GAIN && found.outcome() != Outcome.UNDECIDED) {
            return found;
        }
        for (Map.Entry<String, String> change : change().entrySet()) {
            String name = change.getKey();
            Optional<Long> size = limit.flatMap(known -> known.sizeOf(name))
                    .filter(seen -> change.getValue().matches("\\d{1,9}")
                            && SAME_SIZE * seen < Long.parseLong(change.getValue()));
            if (size.isPresent()) {
                return new SpeedComparison.Result(
                        Outcome.NOT_APPLIED,
                        found.interval(),
                        "the pool is still full at " + size.get() + ", so something other than " + name
                                + " limits its size");
            } else if (jvm().unnamed().contains(name)) {
                return new SpeedComparison.Result(
                        Outcome.NOT_READ,
                        found.interval(),
                        "no class of the service names the property " + name + ", so it may be misspelt");
            }
        }
        return found;
    }

    private static SpeedComparison.Result ended(Outcome outcome, String reason) {
        return new SpeedComparison.Result(outcome, null, reason);
    }
}
