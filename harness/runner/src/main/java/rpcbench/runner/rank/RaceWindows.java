package rpcbench.runner.rank;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.rank.Race;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.TurnLength;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.LoadAmount;

/** The unbroken windows that every cell of a race gets in the first fork, and those that failed in an earlier start. */
final class RaceWindows {
    /** Where short turns rank the cells, a window only gives latency and CPU, and so can be shorter. */
    private static final Duration SHORT_WINDOW = Duration.ofMillis(400);

    private static final Duration SHORT_LEAD_IN = Duration.ofMillis(100);

    /** The windows are spread over the race, this many rounds of turns apart. */
    private static final int ROUNDS_BETWEEN_WINDOWS = 3;

    private final RunRecords records;
    private final Race race;

    RaceWindows(RunRecords records, Race race) {
        this.records = records;
        this.race = race;
    }

    /** In the order in which to run them. A spent budget still leaves each cell one window, so that it has figures. */
    Stream<WindowTrial> pending() {
        Plan plan = records.plan();
        int rounds = race.spent().compareTo(race.budget()) < 0 ? plan.rounds() : 1;
        Stream<WindowTrial> planned = IntStream.rangeClosed(1, rounds)
                .boxed()
                .flatMap(round -> plan.shuffled(records.cells(), 1, round).stream()
                        .filter(cell -> !records.hasWholeTrial(cell, 1, round))
                        .map(cell -> window(cell, 1, round)));
        Stream<WindowTrial> failed = records.run().trials().stream()
                .filter(trial -> trial.failure() != null || trial.extras().cutShort())
                .map(trial -> window(trial.cell(), trial.fork(), trial.round()));
        return Stream.concat(failed, planned).filter(window -> !records.hasFailedInAnyFork(window.cell()));
    }

    /** Whether the window should come before the question's next round. */
    boolean isDue(WindowTrial window) {
        List<Integer> rivals = rivalsOf(window.cell());
        return window.round() == 1
                || window.fork() > 1
                || TurnLength.of(records, rivals, rivals).isEmpty()
                || records.turns(rivals).size() >= (window.round() - 1) * ROUNDS_BETWEEN_WINDOWS;
    }

    private WindowTrial window(int cell, int fork, int round) {
        Plan plan = records.plan();
        WindowTrial planned = WindowTrial.planned(plan, cell, fork, round);
        Settings settings = planned.settings();
        boolean canBeShort = plan.duration() == null
                && settings.ownService().isEmpty()
                && Objects.requireNonNullElse(planned.load().window(), Timing.SOAK)
                                .toSeconds()
                        <= 1
                && TurnLength.of(records, rivalsOf(cell), List.of(cell)).isPresent();
        return canBeShort
                ? new WindowTrial(
                        cell,
                        fork,
                        round,
                        settings,
                        new LoadAmount(
                                SHORT_LEAD_IN,
                                SHORT_WINDOW,
                                null,
                                true,
                                planned.load().seed()),
                        Extras.NONE)
                : planned;
    }

    private List<Integer> rivalsOf(int cell) {
        return race.standings().stream()
                .map(standing -> standing.rivals().cells())
                .filter(cells -> cells.contains(cell))
                .findFirst()
                .orElseThrow();
    }
}
