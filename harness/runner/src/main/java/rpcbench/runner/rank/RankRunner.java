package rpcbench.runner.rank;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import rpcbench.analysis.SustainedLoad;
import rpcbench.analysis.SustainedRace;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.DecisionKeys;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.process.service.Commands;
import rpcbench.runner.GoalRunner;
import rpcbench.runner.RunListener;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.FixedRoundsWithTurns;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.TimeEstimates;

/** Ranks a plan's cells: by a race, or in a fixed number of rounds. */
public final class RankRunner {
    private RankRunner() {}

    public static GoalRunner of(Plan plan) {
        return plan.decision().race() ? new Raced(plan) : new InFixedRounds(plan);
    }

    private static List<String> questionsOf(Plan plan) {
        return Rivals.of(plan).stream()
                .filter(rivals -> rivals.cells().size() > 1)
                .map(rivals -> rivals.question() + " Cells " + rivals.cells())
                .toList();
    }

    /** Any other change would mix unlike trials, and is refused. */
    private static String valueIn(String change, String key, String example, String why) {
        String[] parts = change.split("=", 2);
        if (parts.length < 2 || !Words.normalize(parts[0]).equals(key)) {
            throw new BadInputException(
                    "--resume takes the plan from the run folder. This run %s, so only --set %s=%s can extend it"
                            .formatted(why, key, example));
        }
        return parts[1];
    }

    private record Raced(Plan plan) implements GoalRunner {
        @Override
        public Schedule schedule(RunListener listener) {
            return new RaceSchedule();
        }

        @Override
        public Duration measuring() {
            return plan.budget();
        }

        @Override
        public String outline() {
            long sustained = Rivals.of(plan).stream()
                    .filter(rivals -> SustainedRace.appliesTo(plan, rivals.cells()))
                    .count();
            Duration usual = Duration.ofSeconds(sustained * Math.round(SustainedLoad.usualSeconds(plan)));
            return "raced until each choice is within %s of the best; %s %s to start and warm, then at most %s of measuring%s"
                    .formatted(
                            Units.formatShare(plan.decision().within()),
                            TimeEstimates.aboutOrUpTo(plan),
                            TimeEstimates.format(TimeEstimates.warmup(plan)),
                            TimeEstimates.format(measuring()),
                            sustained == 0
                                    ? ""
                                    : ", and " + TimeEstimates.format(usual)
                                            + " of sustained load, or more if that leaves a doubt");
        }

        @Override
        public List<String> questions() {
            return questionsOf(plan);
        }

        @Override
        public Plan extended(String change) {
            return Commands.flag("budget", DecisionKeys.BUDGET, valueIn(change, "budget", "TIME", "is a race"))
                    .filter(budget -> budget.compareTo(plan.budget()) >= 0)
                    .map(budget -> plan.with(plan.decision().withBudget(budget)))
                    .orElseThrow(() -> new BadInputException(
                            "budget counts the time that the run has already spent; give more than its "
                                    + Units.formatTime(plan.budget())));
        }
    }

    private record InFixedRounds(Plan plan) implements GoalRunner {
        @Override
        public Schedule schedule(RunListener listener) {
            return plan.decision().shortTurns() ? new FixedRoundsWithTurns() : new FixedRounds();
        }

        @Override
        public Duration measuring() {
            return TimeEstimates.trials(plan);
        }

        @Override
        public String outline() {
            return "%s; %s %s (%s of trials, the rest starting and warming)"
                    .formatted(
                            Units.plural((long) plan.cells().size() * plan.trialsPerCell(), "trial"),
                            TimeEstimates.aboutOrUpTo(plan),
                            TimeEstimates.format(TimeEstimates.total(plan, measuring())),
                            TimeEstimates.format(measuring()));
        }

        @Override
        public String trialsOf(Settings cell) {
            Duration window = Timing.of(plan, cell).window();
            return plan.trialsPerCell() + " x "
                    + (window == null
                            ? Units.count(requireNonNull(plan.requests())) + " requests"
                            : Units.formatTime(window));
        }

        @Override
        public List<String> questions() {
            return questionsOf(plan);
        }

        @Override
        public Plan extended(String change) {
            String typed = valueIn(change, "rounds", "N", "has a fixed number of rounds");
            return Commands.flag("rounds", DecisionKeys.ROUNDS, typed)
                    .filter(rounds -> rounds >= plan.rounds())
                    .map(plan::withRounds)
                    .orElseThrow(() -> new BadInputException(
                            "rounds counts those that the run already has; give more than its " + plan.rounds()));
        }
    }
}
