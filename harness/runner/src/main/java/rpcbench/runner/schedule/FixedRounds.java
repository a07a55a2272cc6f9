package rpcbench.runner.schedule;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rpcbench.core.Units;
import rpcbench.model.LoadResult;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;

/** Measures every cell in each round of each fork, in an order that the seed shuffles for each round. */
public final class FixedRounds implements Schedule {
    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        return IntStream.rangeClosed(1, records.plan().forks())
                .mapToObj(fork -> new Fork(
                        fork,
                        records.cells().stream()
                                .filter(cell -> isPending(records, cell, fork))
                                .toList()))
                .filter(fork -> !fork.cells().isEmpty())
                .findFirst();
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        int fork = running.number();
        return nextInRounds(records, running, cell -> isPending(records, cell, fork))
                .map(cell -> WindowTrial.planned(records.plan(), cell, fork, records.nextRound(cell, fork)));
    }

    /** Of the cells that are pending, the one whose turn it is: in the lowest round, the first in that round's order. */
    public static Optional<Integer> nextInRounds(RunRecords records, Fork running, IntPredicate pending) {
        int fork = running.number();
        Map<Integer, Integer> rounds = running.cells().stream()
                .filter(pending::test)
                .collect(Collectors.toMap(cell -> cell, cell -> records.nextRound(cell, fork)));
        return rounds.values().stream()
                .min(Integer::compare)
                .flatMap(round -> records.plan().shuffled(running.cells(), fork, round).stream()
                        .filter(cell -> round.equals(rounds.get(cell)))
                        .findFirst());
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        Plan plan = records.plan();
        TrialRecord trial = records.trial((WindowTrial) ended);
        int total = plan.cells().size() * plan.trialsPerCell();
        int done = total;
        Duration left = TimeEstimates.warmup(plan).multipliedBy(plan.forks() - trial.fork());
        for (int cell : records.cells()) {
            int pending = IntStream.rangeClosed(1, plan.forks())
                    .map(fork -> pendingRounds(records, cell, fork))
                    .sum();
            done -= pending;
            left = left.plus(Timing.of(plan, plan.cells().get(cell)).expected().multipliedBy(pending));
        }
        return Optional.of("trial %d/%d  %s  (about %s left)"
                .formatted(done, total, describe(records, trial), TimeEstimates.format(left)));
    }

    /** The cell's label, its throughput, and its failures if it had any. */
    public static String describe(RunRecords records, TrialRecord trial) {
        long failed = trial.drivers().stream().mapToLong(LoadResult::failed).sum();
        return "%s: %s/s%s"
                .formatted(
                        records.label(trial.cell()),
                        Units.figure(trial.throughput(records.plan())),
                        failed == 0 ? "" : ", " + Units.count(failed) + " failed");
    }

    private static boolean isPending(RunRecords records, int cell, int fork) {
        return !records.hasFailed(cell, fork)
                && records.nextRound(cell, fork) <= records.plan().rounds();
    }

    private static int pendingRounds(RunRecords records, int cell, int fork) {
        return records.hasFailed(cell, fork)
                ? 0
                : (int) IntStream.rangeClosed(1, records.plan().rounds())
                        .filter(round -> !records.hasWholeTrial(cell, fork, round))
                        .count();
    }
}
