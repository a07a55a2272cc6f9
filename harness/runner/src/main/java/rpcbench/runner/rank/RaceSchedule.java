package rpcbench.runner.rank;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rpcbench.analysis.rank.Race;
import rpcbench.runner.schedule.CheckStep;
import rpcbench.runner.schedule.FixedRounds;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.TimeEstimates;
import rpcbench.runner.schedule.WindowTrial;

/**
 * Gives rounds to the cells that are still in the race, and fresh JVMs to the finalists that need them. Each cell also gets a
 * few unbroken windows, which give its latency, its CPU and its findings.
 */
public final class RaceSchedule implements Schedule {
    @Override
    public Optional<Fork> nextFork(RunRecords records) {
        Race race = Race.of(records.run());
        List<QuestionRace> questions = questions(records, race);
        List<WindowTrial> windows = new RaceWindows(records, race).pending().toList();
        int number = windows.stream()
                .mapToInt(WindowTrial::fork)
                .min()
                .orElseGet(() -> questions.stream()
                        .filter(QuestionRace::isOpen)
                        .mapToInt(QuestionRace::nextFork)
                        .max()
                        .orElse(0));
        List<Integer> cells = Stream.concat(
                        windows.stream()
                                .filter(window -> window.fork() == number)
                                .map(WindowTrial::cell),
                        questions.stream()
                                .filter(question -> question.isOpen() && question.nextFork() <= number)
                                .flatMap(question -> question.racing().stream()))
                .distinct()
                .sorted()
                .toList();
        return cells.isEmpty() ? Optional.empty() : Optional.of(new Fork(number, cells));
    }

    @Override
    public Optional<Step> next(RunRecords records, Fork running) {
        Race race = Race.of(records.run());
        RaceWindows windows = new RaceWindows(records, race);
        RaceChecks checks = new RaceChecks(records, running);
        // The question with the fewest rounds goes next, so that a spent budget leaves none without an answer.
        Supplier<Optional<Step>> round = () -> questions(records, race).stream()
                .sorted(Comparator.comparingInt(QuestionRace::rounds))
                .flatMap(question -> question.next(running).stream())
                .findFirst();
        Predicate<WindowTrial> canRun =
                window -> window.fork() == running.number() && running.cells().contains(window.cell());
        return windows.pending()
                .filter(canRun)
                .filter(windows::isDue)
                .map(Step.class::cast)
                .findFirst()
                .or(checks::first)
                .or(round)
                .or(() -> windows.pending().filter(canRun).findFirst())
                .or(checks::settling);
    }

    @Override
    public Optional<String> progress(RunRecords records, Step ended) {
        if (ended instanceof CheckStep check) {
            return Optional.of(check.describe(records));
        }
        Race race = Race.of(records.run());
        String time = "  (%s of at most %s)"
                .formatted(TimeEstimates.format(race.spent()), TimeEstimates.format(race.budget()));
        QuestionRace question = questions(records, race).stream()
                .filter(each -> each.includes(ended.cells().get(0)))
                .findFirst()
                .orElseThrow();
        if (ended instanceof WindowTrial window) {
            String measured = "trial  " + FixedRounds.describe(records, records.trial(window));
            return Optional.of(question.endsRound(window) ? measured + "\n" + question.describe() + time : measured);
        }
        return Optional.of(question.describe() + time);
    }

    private static List<QuestionRace> questions(RunRecords records, Race race) {
        return race.standings().stream()
                .map(standing -> new QuestionRace(records, standing))
                .toList();
    }
}
