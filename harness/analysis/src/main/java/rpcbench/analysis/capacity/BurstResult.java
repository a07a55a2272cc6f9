package rpcbench.analysis.capacity;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.analysis.sizing.TermResult;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.Objective;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.BurstStep;

/**
 * How a service took one burst.
 *
 * @param startedWell whether most requests before the burst succeeded
 * @param recoverySeconds from the end of the burst to the first stage from which the objective held; absent if it never did
 * @param missed the terms that the last stage missed
 * @param callsPerRequest how many calls the service was sent for each request, retries included; absent if nothing counted them
 * @param abandonedShare of those calls, the share whose caller had left
 */
public record BurstResult(
        BurstStep step,
        TrialRecord trial,
        boolean startedWell,
        @Nullable Double recoverySeconds,
        List<String> missed,
        @Nullable Double callsPerRequest,
        @Nullable Double abandonedShare) {
    /** With this share of its requests failing, a service is down and not merely slow. */
    private static final double COLLAPSED = 0.5;

    /** A service that has recovered may still miss the objective in this share of the later stages, as after a pause. */
    private static final double OCCASIONAL = 0.25;

    public static BurstResult of(Objective objective, Settings cell, TrialRecord trial) {
        BurstStep step = trial.extras().get(BurstStep.FIELD).orElseThrow();
        List<Stages.Stage> planned = step.stages().all();
        List<Traffic> stages = IntStream.range(0, planned.size())
                .mapToObj(index -> stage(trial, index, planned.get(index)))
                .toList();
        // At a low rate, a stage may have no request at all. It then shows nothing either way.
        List<Integer> after = IntStream.range(BurstStep.FIRST_STAGE_AFTER, stages.size())
                .filter(index -> stages.get(index).requests().total() > 0)
                .boxed()
                .toList();
        List<List<String>> missed = after.stream()
                .map(index -> TermResult.missed(objective, stages.get(index)))
                .toList();
        Optional<Double> recovery = firstToHold(missed)
                .filter(first -> missed.get(missed.size() - 1).isEmpty()
                        || stages.get(after.get(after.size() - 1)).requests().failedShare() < COLLAPSED)
                .map(first -> planned.subList(BurstStep.FIRST_STAGE_AFTER, after.get(first)).stream()
                        .mapToDouble(stage -> Units.seconds(stage.length()))
                        .sum());
        Traffic all = new Traffic(trial.drivers(), 0);
        long sent = all.requests().total() - all.errors().getOrDefault(FailureKind.UNSENT, 0L);
        long answeredWithError = all.errors().entrySet().stream()
                .filter(error ->
                        error.getKey() != FailureKind.UNSENT && !error.getKey().isTimeout())
                .mapToLong(error -> error.getValue())
                .sum();
        Optional<Long> run = callsRun(cell, trial);
        Optional<Long> calls = (cell.viaConsumer() ? run : all.attempts()).filter(count -> count > 0 && sent > 0);
        return new BurstResult(
                step,
                trial,
                stages.get(0).requests().failedShare() < COLLAPSED,
                recovery.orElse(null),
                missed.isEmpty() ? List.of("no request was due after the burst") : missed.get(missed.size() - 1),
                calls.map(count -> (double) count / sent).orElse(null),
                run.or(() -> calls.map(count -> count - answeredWithError))
                        .filter(count -> count > 0)
                        .map(count -> Math.max(0, 1 - (double) all.requests().ok() / count))
                        .orElse(null));
    }

    public double rate() {
        return step.rate();
    }

    public boolean recovered() {
        return recoverySeconds != null;
    }

    /** The longest stretch of whole seconds in which requests failed and none got a good reply. */
    public double secondsWithoutGoodReply() {
        List<List<Tick>> drivers = trial.ticks();
        double longest = 0;
        double stretch = 0;
        boolean failed = false;
        for (int index = 0; index < drivers.stream().mapToInt(List::size).min().orElse(0); index++) {
            int second = index;
            List<Tick> ticks = drivers.stream().map(own -> own.get(second)).toList();
            boolean silent = ticks.stream().allMatch(tick -> tick.ok() == 0);
            stretch = silent ? stretch + ticks.get(0).seconds() : 0;
            // At a low rate, a second may have no request at all.
            failed = silent
                    && (failed || ticks.stream().anyMatch(tick -> !tick.errors().isEmpty()));
            longest = failed ? Math.max(longest, stretch) : longest;
        }
        return longest;
    }

    /** Whether the generator ran out of ports or descriptors, so that the service got less load than it should have. */
    public boolean generatorGaveOut() {
        return new Traffic(trial.drivers(), 0)
                .errors().keySet().stream()
                        .anyMatch(kind -> kind == FailureKind.PORTS || kind == FailureKind.OPEN_FILES);
    }

    /** The first stage that met the objective, and after which nearly all did. */
    private static Optional<Integer> firstToHold(List<List<String>> missed) {
        return IntStream.range(0, missed.size())
                .filter(first -> missed.get(first).isEmpty()
                        && missed.stream()
                                        .skip(first)
                                        .filter(terms -> !terms.isEmpty())
                                        .count()
                                <= OCCASIONAL * (missed.size() - first))
                .boxed()
                .findFirst();
    }

    /** As the providers counted them. A user's service does not. */
    private static Optional<Long> callsRun(Settings cell, TrialRecord trial) {
        return trial.processes(Role.PROVIDER).stream()
                .filter(any -> !cell.hasTarget())
                .map(ProcessRecord::trialCalls)
                .reduce(Long::sum);
    }

    /** The requests of all drivers that were due in one stage. */
    private static Traffic stage(TrialRecord trial, int index, Stages.Stage planned) {
        return new Traffic(
                trial.drivers().stream()
                        .flatMap(driver -> requireNonNull(
                                        requireNonNull(driver.detail()).stages())
                                .stream()
                                .skip(index)
                                .limit(1))
                        .toList(),
                Units.seconds(planned.length()));
    }
}
