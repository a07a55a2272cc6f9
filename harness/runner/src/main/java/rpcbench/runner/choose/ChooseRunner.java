package rpcbench.runner.choose;

import java.time.Duration;
import java.util.Optional;
import rpcbench.analysis.choose.ChooseAnalysis;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.model.Extras;
import rpcbench.model.LaunchRecord;
import rpcbench.model.capacity.CapacityGoal;
import rpcbench.model.choose.ChooseGoal;
import rpcbench.model.plan.Plan;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.rank.RankRunner;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.LoadAmount;

/** Races the servers, and then checks the winner at a rate. */
public record ChooseRunner(Plan plan) implements GoalRunner {
    private static final Duration CHECK = Duration.ofSeconds(15);

    @Override
    public Schedule schedule(RunListener listener) {
        return new RaceThenCheck(RankRunner.of(plan).schedule(listener));
    }

    @Override
    public Duration measuring() {
        return RankRunner.of(plan).measuring().plus(CHECK);
    }

    @Override
    public String outline() {
        return RankRunner.of(plan).outline() + ", and a check of the winner at a rate";
    }

    private record RaceThenCheck(Schedule race) implements Schedule {
        @Override
        public Optional<Fork> nextFork(RunRecords records) {
            return racing(records)
                    .or(() -> check(records, lastFork(records)).map(check -> new Fork(check.fork(), check.cells())));
        }

        @Override
        public Optional<Step> next(RunRecords records, Fork running) {
            return racing(records).isPresent()
                    ? race.next(records, running)
                    : check(records, running.number())
                            .filter(check -> running.cells().contains(check.cell()))
                            .map(Step.class::cast);
        }

        @Override
        public Optional<String> progress(RunRecords records, Step ended) {
            return ended instanceof WindowTrial window && ChooseAnalysis.isCheck(records.trial(window))
                    ? Optional.of("check  " + FixedRounds.describe(records, records.trial(window)))
                    : race.progress(records, ended);
        }

        /** The race is over for good once the check has begun. */
        private Optional<Fork> racing(RunRecords records) {
            return records.run().trials().stream().anyMatch(ChooseAnalysis::isCheck)
                    ? Optional.empty()
                    : race.nextFork(records);
        }

        private static int lastFork(RunRecords records) {
            return records.run().launches().stream()
                    .mapToInt(LaunchRecord::fork)
                    .max()
                    .orElse(1);
        }

        private static Optional<WindowTrial> check(RunRecords records, int fork) {
            ChooseAnalysis analysis = ChooseAnalysis.of(records.run());
            return analysis.winner()
                    .map(ConditionMap.Setup::example)
                    .filter(winner -> analysis.check().isEmpty() && !records.hasFailedInAnyFork(winner.index()))
                    .map(winner -> {
                        CapacityGoal.Step step = analysis.checkOf(winner);
                        return new WindowTrial(
                                winner.index(),
                                fork,
                                records.nextRound(winner.index(), fork),
                                ChooseAnalysis.checked(winner.settings(), step),
                                new LoadAmount(
                                        step.leadIn(),
                                        step.window(),
                                        null,
                                        true,
                                        records.plan().seed()),
                                Extras.NONE.with(ChooseGoal.CHECK, step));
                    });
        }
    }
}
