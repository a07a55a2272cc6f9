package rpcbench.runner.schedule;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rpcbench.analysis.decide.ThreadBound;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.runner.processes.JvmSpec;

/** Decides whether rivals take short turns, and how long a turn is. Where turns would mislead, they get whole windows. */
public final class TurnLength {
    private static final Duration SHORTEST = Duration.ofMillis(20);

    /** Past this, turns see no less of the machine's noise than windows do. */
    private static final Duration LONGEST = Duration.ofMillis(500);

    /** A turn must be many calls long, or the time to fill and drain the connections would bias it. */
    private static final int LATENCIES_IN_A_TURN = 10;

    /** The same, for a turn whose length the plan gives. */
    private static final int FEWEST_LATENCIES_IN_A_TURN = 3;

    private TurnLength() {}

    /** Whether the plan and the cells' settings allow short turns. Rivals can share a provider, which has one workload at a time. */
    public static boolean isPossible(Plan plan, List<Integer> rivals) {
        List<Settings> cells = rivals.stream().map(plan.cells()::get).toList();
        return plan.decision().shortTurns()
                && plan.requests() == null
                && cells.size() > 1
                && cells.stream()
                                .map(cell -> cell.text(Keys.WORKLOAD))
                                .distinct()
                                .count()
                        == 1
                && cells.stream().allMatch(cell -> hasSteadyLoad(plan, cell))
                && providersServeAllAtOnce(plan, cells);
    }

    /**
     * The length of the next turns, or empty for whole windows. Each rival's first window shows its latency, and whether any of
     * its calls fail.
     *
     * @param racing those of the rivals that are to take the turns
     */
    public static Optional<Duration> of(RunRecords records, List<Integer> rivals, List<Integer> racing) {
        if (!isPossible(records.plan(), rivals)) {
            return Optional.empty();
        }
        Duration given = records.plan().decision().slice();
        Set<Integer> leftOut = ThreadBound.among(records.run(), rivals);
        Duration latency = slowestLatency(
                records,
                rivals.stream()
                        .filter(cell -> !leftOut.contains(cell) && !mayBeLeftOut(records, rivals, cell))
                        .toList());
        boolean fits = given == null
                ? latency.multipliedBy(LATENCIES_IN_A_TURN).compareTo(LONGEST) <= 0
                : latency.multipliedBy(FEWEST_LATENCIES_IN_A_TURN).compareTo(given) <= 0;
        boolean suits = fits && firstWindows(records, rivals).allMatch(TurnLength::allSucceeded);
        // One question is never judged on a mix of turns and windows.
        if (!suits && records.turns(rivals).isEmpty()) {
            return Optional.empty();
        }
        long fitted = Math.max(
                SHORTEST.toMillis(),
                slowestLatency(records, racing)
                        .multipliedBy(LATENCIES_IN_A_TURN)
                        .toMillis());
        // Several drivers keep to one timetable, and a turn whose calls run past it is lost, so their turns get more
        // room.
        boolean severalDrivers = racing.stream()
                .anyMatch(cell -> records.plan().cells().get(cell).get(Keys.CONSUMERS) > 1);
        return Optional.of(Objects.requireNonNullElse(
                given, Duration.ofMillis(Math.min(LONGEST.toMillis(), severalDrivers ? 2 * fitted : fitted))));
    }

    /** A closed loop of the built-in generator, with nothing in it that depends on how long the load has run. */
    private static boolean hasSteadyLoad(Plan plan, Settings cell) {
        Duration window = Timing.of(plan, cell).window();
        return canKeepConnectionsOpen(cell)
                && !cell.isOpenLoop()
                && !cell.get(Keys.WORKLOAD).hasTail()
                && window != null
                && window.compareTo(Timing.SOAK) < 0
                && cell.get(Keys.IDLE) == 0
                && cell.text(Keys.LEAK).equals(Keys.LEAK.fallback());
    }

    /** Whether the built-in generator drives the cell, on connections that can stay open while other cells run. */
    public static boolean canKeepConnectionsOpen(Settings cell) {
        return cell.get(Keys.DRIVER) == Choices.DriverKind.BUILTIN
                && cell.get(Keys.KEEP_ALIVE)
                && Stream.of(
                                Keys.ABORT_ON,
                                Keys.OUTAGE,
                                Keys.SOURCE_PORTS,
                                Keys.PROVIDER_OPEN_FILES,
                                Keys.CONSUMER_OPEN_FILES)
                        .allMatch(key -> cell.text(key).equals(key.fallback()));
    }

    /** Every rival's connections are open at once, and some servers spend a thread on each. */
    public static boolean providersServeAllAtOnce(Plan plan, List<Settings> cells) {
        Map<JvmSpec, Integer> connections = new HashMap<>();
        for (Settings cell : cells) {
            int callers = cell.get(Keys.CONCURRENCY);
            int each = cell.viaConsumer()
                    ? Math.min(callers, cell.clientConnections().orElse(callers))
                    : callers;
            JvmSpec.of(plan, cell).stream()
                    .filter(spec -> spec.role() == Role.PROVIDER
                            && spec.settings().get(Keys.SERVER).has(ServerTrait.BLOCKING_SOCKETS))
                    .forEach(spec -> connections.merge(spec, each * cell.get(Keys.CONSUMERS), Integer::sum));
        }
        return connections.entrySet().stream()
                .allMatch(provider ->
                        provider.getValue() <= provider.getKey().settings().handlerThreads());
    }

    /** Until every rival has had a window, it is not known whether a cell with a long queue will race. */
    private static boolean mayBeLeftOut(RunRecords records, List<Integer> rivals, int cell) {
        return ThreadBound.queuesLong(records.plan().cells().get(cell))
                && firstWindows(records, rivals).count() < rivals.size();
    }

    /** By Little's law: the calls in flight, over the rate. */
    private static Duration slowestLatency(RunRecords records, List<Integer> cells) {
        double seconds = firstWindows(records, cells)
                .mapToDouble(trial -> {
                    Settings cell = records.plan().cells().get(trial.cell());
                    double inFlight =
                            (double) cell.get(Keys.CONCURRENCY) * cell.get(Keys.PIPELINE) * cell.get(Keys.CONSUMERS);
                    return inFlight / Math.max(1, trial.throughput(records.plan()));
                })
                .max()
                .orElse(0);
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    private static Stream<TrialRecord> firstWindows(RunRecords records, List<Integer> cells) {
        return cells.stream().flatMap(cell -> records.wholeTrial(cell, 1, 1).stream());
    }

    private static boolean allSucceeded(TrialRecord trial) {
        return trial.okInWindow() > 0 && trial.drivers().stream().allMatch(driver -> driver.failed() == 0);
    }
}
