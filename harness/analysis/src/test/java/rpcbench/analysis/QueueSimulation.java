package rpcbench.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.sizing.SearchHistory;
import rpcbench.analysis.sizing.StepResult;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Extras;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;
import rpcbench.wire.settings.Settings;

/** A generator and a service with workers and one queue, on a simulated clock. A backlog carries over from step to step. */
final class QueueSimulation {
    private final PriorityQueue<Event> events = new PriorityQueue<>(Comparator.comparingDouble(Event::at));
    private final Queue<Attempt> queue = new ArrayDeque<>();
    private final List<TrialRecord> trials = new ArrayList<>();
    private final Settings cell;
    private final DoubleSupplier serviceSeconds;
    private final double timeout;
    private int idleWorkers;
    private double now;
    private double downFrom = Double.MAX_VALUE;
    private double downUntil;
    private boolean refusesWhenDown;

    private record Event(double at, Runnable action) {}

    private record Ended(double due, double at, Optional<FailureKind> failure) {}

    QueueSimulation(Settings cell, int workers, DoubleSupplier serviceSeconds) {
        this.cell = cell;
        this.serviceSeconds = serviceSeconds;
        idleWorkers = workers;
        timeout = Units.seconds(cell.driverTimeout());
    }

    /** For that time, the service refuses connections, or else is paused. */
    QueueSimulation down(double from, double seconds, boolean refuses) {
        downFrom = from;
        downUntil = from + seconds;
        refusesWhenDown = refuses;
        return this;
    }

    double seconds() {
        return now;
    }

    List<TrialRecord> trials() {
        return trials;
    }

    /** Takes every step that the search asks for. */
    SearchHistory search(CapacityGoal goal) {
        List<StepResult> results = new ArrayList<>();
        while (true) {
            SearchHistory history = new SearchHistory(goal, cell, results);
            if (history.next().isEmpty() || results.size() == SearchHistory.MAX_TRIALS) {
                return history;
            }
            trials.add(new Load(history.next().orElseThrow()).run());
            results.add(StepResult.of(goal.objective(), cell, trials.get(trials.size() - 1)));
        }
    }

    private void at(double time, Runnable action) {
        events.add(new Event(time, action));
    }

    private boolean isDown(double time) {
        return time >= downFrom && time < downUntil;
    }

    private void serve() {
        while (idleWorkers > 0 && !queue.isEmpty()) {
            Attempt attempt = queue.remove();
            idleWorkers--;
            double done = now + serviceSeconds.getAsDouble();
            at(isDown(done) && !refusesWhenDown ? downUntil : done, () -> {
                idleWorkers++;
                attempt.end(isDown(now) ? Optional.of(FailureKind.RESET) : Optional.empty());
                serve();
            });
        }
    }

    /** One try of a request. The service works on it even after its caller has given up. */
    private final class Attempt {
        private final Load load;
        private final double due;
        private boolean ended;

        Attempt(Load load, double due) {
            this.load = load;
            this.due = due;
        }

        void send() {
            if (isDown(now) && refusesWhenDown) {
                at(now + 0.01, () -> end(Optional.of(FailureKind.REFUSED)));
            } else {
                at(now + timeout, () -> end(Optional.of(FailureKind.TIMEOUT)));
                queue.add(this);
                serve();
            }
        }

        void end(Optional<FailureKind> failure) {
            if (!ended) {
                ended = true;
                load.finish(
                        due, failure.or(() -> Optional.of(FailureKind.TIMEOUT).filter(late -> now - due > timeout)));
            }
        }
    }

    /** One step. */
    private final class Load {
        private final CapacityGoal.Step step;
        private final Queue<Double> waiting = new ArrayDeque<>();
        private final List<Ended> ended = new ArrayList<>();
        private final double opens;
        private final double closes;
        private int freeConnections;
        private int made;

        Load(CapacityGoal.Step step) {
            this.step = step;
            opens = now + Units.seconds(step.leadIn());
            closes = opens + Units.seconds(step.window());
            freeConnections = step.connections();
        }

        TrialRecord run() {
            if (step.rate() == null) {
                IntStream.range(0, step.connections()).forEach(caller -> request(now));
            } else {
                for (double due = now; due < closes; due += 1 / step.rate()) {
                    request(due);
                }
            }
            while (ended.size() < made) {
                Event event = events.remove();
                now = event.at();
                event.action().run();
            }
            List<Tick> ticks = IntStream.range(0, (int) Math.ceil(closes - opens - 1e-6))
                    .mapToObj(this::tick)
                    .toList();
            return new TrialRecord(
                    0,
                    1,
                    trials.size() + 1,
                    1,
                    0,
                    null,
                    List.of(result(opens, closes)),
                    List.of(ticks),
                    List.of(),
                    List.of(),
                    Extras.NONE.with(CapacityGoal.Step.FIELD, step));
        }

        void finish(double due, Optional<FailureKind> failure) {
            ended.add(new Ended(due, now, failure));
            freeConnections++;
            if (step.rate() == null && now < closes) {
                request(now);
            }
            dispatch();
        }

        private void request(double due) {
            made++;
            at(due, () -> {
                waiting.add(due);
                dispatch();
            });
        }

        private void dispatch() {
            while (freeConnections > 0 && !waiting.isEmpty()) {
                double due = waiting.remove();
                if (now - due >= timeout) {
                    ended.add(new Ended(due, now, Optional.of(FailureKind.UNSENT)));
                } else {
                    freeConnections--;
                    new Attempt(this, due).send();
                }
            }
        }

        private LoadResult result(double from, double to) {
            Histogram latency = new Histogram(2);
            Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
            long ok = 0;
            long okInWindow = 0;
            for (Ended request : ended) {
                request.failure().ifPresent(kind -> errors.merge(kind, 1L, Long::sum));
                if (request.failure().isEmpty()) {
                    ok++;
                    okInWindow += request.at() >= from && request.at() < to ? 1 : 0;
                    if (request.due() >= from && request.due() < to) {
                        latency.recordValue(Math.round(1e9 * (request.at() - request.due())));
                    }
                }
            }
            return new LoadResult(to - from, okInWindow, 0, ok, errors, Latencies.of(latency), 0, null, null, null);
        }

        private Tick tick(int second) {
            double[] millis = ended.stream()
                    .filter(request -> request.failure().isEmpty() && Math.floor(request.at() - opens) == second)
                    .mapToDouble(request -> 1e3 * (request.at() - request.due()))
                    .sorted()
                    .toArray();
            int count = millis.length;
            return count == 0
                    ? new Tick(second + 1, 1, step.connections(), 0, Map.of(), 0, 0, 0)
                    : new Tick(
                            second + 1,
                            1,
                            step.connections(),
                            count,
                            Map.of(),
                            millis[count / 2],
                            millis[count * 99 / 100],
                            millis[count - 1]);
        }
    }
}
