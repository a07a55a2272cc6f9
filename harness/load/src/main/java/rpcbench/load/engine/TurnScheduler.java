package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import rpcbench.load.turns.TurnOrder;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;

/**
 * Gives the rivals their turns, one at a time. A turn begins only when the last one's calls have all ended.
 *
 * <p>A driver that works alone goes on as soon as that is so. Several drivers cannot wait for each other, so they follow
 * a timetable, and each leaves out the turns that it is late for. All state is touched on the clock's thread only.
 */
final class TurnScheduler {
    /**
     * On a timetable, the others wait this long for a rival's last replies. Then it has stalled, and they go on. Its turn
     * still counts, with the whole pause, when the next reply ends it.
     */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    private final TurnSpec spec;
    private final Clock clock;
    private final Map<Integer, Rival> rivals = new HashMap<>();
    private final List<Integer> order;
    private final Random jitter;
    private final Set<TurnWindow> undrained = new HashSet<>();
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private @Nullable TurnWindow current;
    private long startNanos;
    private int nextTurn;
    private boolean stopped;

    /** One rival's workers, and what its turns have come to. Read it once the scheduler has finished. */
    static final class Rival {
        private final List<LoadWorker> workers;
        private final int callsInFlight;
        final List<TurnResults.Turn> turns = new ArrayList<>();
        long activeNanos;
        boolean stalled;

        private Rival(List<LoadWorker> all) {
            workers = all.stream()
                    .filter(worker -> !worker.connections().isEmpty())
                    .toList();
            callsInFlight = workers.stream()
                    .flatMap(worker -> worker.connections().stream())
                    .mapToInt(ReconnectingConnection::slots)
                    .sum();
        }
    }

    TurnScheduler(TurnSpec spec, Clock clock, Map<Integer, List<LoadWorker>> workers) {
        this.spec = spec;
        this.clock = clock;
        workers.forEach((number, own) -> rivals.put(number, new Rival(own)));
        order = TurnOrder.of(spec.rivals(), spec.passes(), spec.seed());
        jitter = new Random(spec.seed());
    }

    /** Completes when every call has ended. */
    CompletableFuture<Void> start(long atNanos) {
        clock.runAt(atNanos, () -> {
            startNanos = atNanos;
            beginNextTurn();
        });
        return finished;
    }

    /** Leaves out the turn that is running, and all later ones. Any thread may call it. */
    void stop() {
        clock.runAt(clock.nanoTime(), () -> {
            stopped = true;
            undrained.forEach(TurnWindow::cancel);
        });
    }

    Rival rival(int number) {
        return requireNonNull(rivals.get(number));
    }

    private boolean onTimetable() {
        return spec.drivers() > 1;
    }

    private void beginNextTurn() {
        current = null;
        while (nextTurn < order.size() && !stopped) {
            int turn = nextTurn++;
            long from = onTimetable() ? startNanos + turn * spec.period().toNanos() : clock.nanoTime();
            // Made for every turn, even one that is left out, so that all drivers draw the same random numbers.
            TurnBounds fixed = fixedBounds(from);
            Rival rival = rivals.get(order.get(turn));
            if (rival != null && !rival.stalled) {
                TurnWindow window =
                        new TurnWindow(onTimetable() ? fixed : ownBounds(from, rival), rival.workers.size());
                current = window;
                undrained.add(window);
                clock.runAt(from, () -> run(rival, window, turn / spec.rivals()));
                return;
            }
        }
        if (undrained.isEmpty()) {
            finished.complete(null);
        }
    }

    /** The length varies at random by a quarter, so that the turns do not keep step with anything in the server. */
    private TurnBounds ownBounds(long from, Rival rival) {
        long length = (long) (spec.length().toNanos() * (0.75 + jitter.nextDouble() / 2));
        return new TurnBounds.WholeRounds(from, spec.leadIn().toNanos(), length, rival.callsInFlight);
    }

    /** There is no time to wait for the end of a burst here, so the ends move at random and meet bursts at any phase. */
    private TurnBounds fixedBounds(long from) {
        long opens = from + spec.leadIn().toNanos();
        long most = spec.jitter().toNanos();
        return new TurnBounds.Fixed(
                from + spec.leadIn().toNanos() / 2,
                opens + (long) (jitter.nextDouble() * most),
                opens + spec.length().toNanos() + (long) (jitter.nextDouble() * most));
    }

    private void run(Rival rival, TurnWindow window, int pass) {
        long began = clock.nanoTime();
        var unused = window.drained()
                .thenAccept(ended -> clock.runAt(ended, () -> {
                    rival.activeNanos += ended - began;
                    rival.stalled |= window.timedOut();
                    window.counted(pass).ifPresent(rival.turns::add);
                    undrained.remove(window);
                    if (current == null || window.equals(current)) {
                        beginNextTurn();
                    }
                }));
        rival.workers.forEach(worker -> worker.runTurn(window));
        if (onTimetable()) {
            clock.runAt(began + spec.period().toNanos() + PATIENCE_NANOS, () -> {
                if (window.equals(current)) {
                    rival.stalled = true;
                    beginNextTurn();
                }
            });
        }
    }
}
