package rpcbench.runner;

import java.time.Duration;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.model.CapacityGoal;
import rpcbench.model.LaunchRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.wire.Units;

/** Tells the user, on standard error, how far the run is and how long is left. */
public final class Progress {
    private static final long CHATTER_NANOS = Duration.ofSeconds(10).toNanos();

    private final PreparedPlan setup;
    private final CellLabels labels;
    private int done;
    private Duration expectedDone = Duration.ZERO;
    private Duration expectedHere = Duration.ZERO;
    private Duration tookHere = Duration.ZERO;
    private int warming = -1;
    private long saidNanos;

    Progress(PreparedPlan setup) {
        this.setup = setup;
        labels = new CellLabels(setup.plan().cells());
    }

    public static String clock(Duration time) {
        long seconds = time.toSeconds();
        if (seconds >= 3600) {
            return "%dh %02dm".formatted(seconds / 3600, seconds / 60 % 60);
        }
        return seconds < 60 ? seconds + "s" : "%dm %02ds".formatted(seconds / 60, seconds % 60);
    }

    void say(String line) {
        System.err.println(line);
    }

    String label(int cell) {
        return labels.of(setup.plan().cells().get(cell));
    }

    void warming(LaunchRecord.Slice slice) {
        if (slice.cell() != warming || System.nanoTime() - saidNanos > CHATTER_NANOS) {
            warming = slice.cell();
            saidNanos = System.nanoTime();
            say("warming %s: %s/s, compiler %s busy"
                    .formatted(
                            label(slice.cell()),
                            Units.figure(slice.throughput()),
                            Units.percent(Math.min(1, slice.jitShare()))));
        }
    }

    /** For a trial that an earlier start finished, or that will not run. */
    void skip(int cell) {
        done++;
        expectedDone = expectedDone.plus(expected(cell));
    }

    void finished(TrialRecord trial, Duration took) {
        skip(trial.cell());
        expectedHere = expectedHere.plus(expected(trial.cell()));
        tookHere = tookHere.plus(took);
        Plan plan = setup.plan();
        double pace = Units.seconds(tookHere) / Units.seconds(expectedHere);
        Duration left = Duration.ofMillis(
                        Math.round(setup.trialTime().minus(expectedDone).toMillis() * pace))
                .plus(setup.warmupTime().dividedBy(plan.forks()).multipliedBy(plan.forks() - trial.fork()));
        long failed = trial.drivers().stream().mapToLong(LoadResult::failed).sum();
        say("trial %d/%d  %s: %s/s%s  (about %s left)"
                .formatted(
                        done,
                        plan.cells().size() * plan.trialsPerCell(),
                        label(trial.cell()),
                        Units.figure(trial.throughput(plan)),
                        failed == 0 ? "" : ", " + Units.count(failed) + " failed",
                        clock(left)));
    }

    void stepped(TrialRecord trial, StepResult attempt) {
        CapacityGoal.Step step = attempt.step();
        say("%s %s: %s"
                .formatted(
                        step.phase(),
                        label(trial.cell()),
                        step.rate() == null
                                ? "%d connections carried %s/s"
                                        .formatted(step.connections(), Units.figure(trial.throughput(setup.plan())))
                                : Units.figure(step.rate()) + "/s "
                                        + (attempt.isMet()
                                                ? "meets the objective"
                                                : "does not: " + String.join(", ", attempt.missed()))));
    }

    private Duration expected(int cell) {
        return Timing.of(setup.plan(), setup.plan().cells().get(cell)).expected();
    }
}
