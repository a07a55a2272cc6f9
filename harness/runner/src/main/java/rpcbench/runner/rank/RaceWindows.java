package rpcbench.runner.rank;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.analysis.CellDoubts;
import rpcbench.analysis.decide.ThreadBound;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.analysis.rank.Race;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.Role;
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

    /** A race of more cells than this spends at most one part in four of its budget on short windows. */
    private static final int SMALL_RACE = 20;

    private static final int PARTS_OF_THE_BUDGET = 4;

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
                        .filter(cell -> !records.hasWholeTrial(cell, 1, round) && (round == 1 || getsMore(cell, round)))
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

    /** In a large race, short windows would take the time of the turns that decide it, and so there are fewer. */
    private boolean getsMore(int cell, int round) {
        Duration all = SHORT_WINDOW
                .plus(SHORT_LEAD_IN)
                .multipliedBy((long) records.cells().size() * round);
        return (all.multipliedBy(PARTS_OF_THE_BUDGET).compareTo(race.budget()) <= 0
                        || !canBeShort(cell)
                        || records.cells().size() <= SMALL_RACE
                        || wasCompiling(cell))
                && !ThreadBound.among(records.run(), rivalsOf(cell)).contains(cell);
    }

    /** A warm JVM too recompiles now and then. Only more windows can tell that from a cold one. */
    private boolean wasCompiling(int cell) {
        return Stream.of(Role.values())
                .map(role -> records.run().trials().stream()
                        .filter(trial -> trial.cell() == cell)
                        .flatMap(trial -> trial.processes(role).stream())
                        .toList())
                .anyMatch(
                        windows -> !windows.isEmpty() && new ProcessUsage(windows).jitShare() > CellDoubts.NEARLY_WARM);
    }

    private WindowTrial window(int cell, int fork, int round) {
        WindowTrial planned = WindowTrial.planned(records.plan(), cell, fork, round);
        // A long queue must have filled before the window opens.
        Duration leadIn =
                ThreadBound.queuesLong(planned.settings()) ? planned.load().leadIn() : SHORT_LEAD_IN;
        return canBeShort(cell)
                ? new WindowTrial(
                        cell,
                        fork,
                        round,
                        planned.settings(),
                        new LoadAmount(
                                leadIn, SHORT_WINDOW, null, true, planned.load().seed()),
                        Extras.NONE)
                : planned;
    }

    private boolean canBeShort(int cell) {
        Plan plan = records.plan();
        Settings settings = plan.cells().get(cell);
        Duration planned = Objects.requireNonNullElse(Timing.of(plan, settings).window(), Timing.SOAK);
        return plan.duration() == null
                && settings.ownService().isEmpty()
                && (planned.toSeconds() <= 1 || ThreadBound.queuesLong(settings))
                && TurnLength.of(records, rivalsOf(cell), List.of(cell)).isPresent();
    }

    private List<Integer> rivalsOf(int cell) {
        return race.standings().stream()
                .map(standing -> standing.rivals().cells())
                .filter(cells -> cells.contains(cell))
                .findFirst()
                .orElseThrow();
    }
}
