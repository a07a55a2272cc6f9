package rpcbench.analysis;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import rpcbench.analysis.capacity.BurstResult;
import rpcbench.analysis.capacity.SafeRate;
import rpcbench.analysis.capacity.SearchHistory;
import rpcbench.analysis.capacity.StepResult;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.Extras;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.capacity.BurstStep;
import rpcbench.model.capacity.CapacityGoal;

/** A generator and a service with workers and one queue, on a simulated clock. A backlog carries over from step to step. */
final class QueueSimulation {
    private final PriorityQueue<Event> events = new PriorityQueue<>(Comparator.comparingDouble(Event::at));
    private final Queue<Attempt> queue = new ArrayDeque<>();
    private final List<TrialRecord> trials = new ArrayList<>();
    private final Settings cell;
    private final DoubleSupplier serviceSeconds;
    private final double timeout;
    private final double maxQueueWait;
    private final int maxQueue;
    private final int retries;
    private int idleWorkers;
    private double now;
    private double downFrom = Double.MAX_VALUE;
    private double downUntil;
    private double downEvery = Double.MAX_VALUE;
    private boolean refusesWhenDown;
    private Random arrivals = new Random(1);
    private int maxConnections = Integer.MAX_VALUE;

    private record Event(double at, Runnable action) {}

    private record Ended(double due, double at, Optional<FailureKind> failure) {}

    QueueSimulation(Settings cell, int workers, DoubleSupplier serviceSeconds) {
        this.cell = cell;
        this.serviceSeconds = serviceSeconds;
        idleWorkers = workers;
        timeout = Units.seconds(cell.driverTimeout());
        maxQueueWait = cell.get(Keys.MAX_QUEUE_WAIT).map(Units::seconds).orElse(Double.MAX_VALUE);
        maxQueue = cell.get(Keys.QUEUE).orElse(Integer.MAX_VALUE);
        retries = cell.get(Keys.RETRIES);
    }

    /** For that time, the service refuses connections, or else is paused. */
    QueueSimulation down(double from, double seconds, boolean refuses) {
        downFrom = from;
        downUntil = from + seconds;
        refusesWhenDown = refuses;
        return this;
    }

    /** The time that it is down comes again at this interval. */
    QueueSimulation every(double seconds) {
        downEvery = seconds;
        return this;
    }

    /** The share of the requests that take longer than the bound, in one more window at the step's rate. */
    double shareSlowerThan(Duration bound, CapacityGoal.Step step, Duration window) {
        Histogram latency = run(new CapacityGoal.Step(
                        step.phase(), step.rate(), step.connections(), step.leadIn(), window))
                .drivers()
                .get(0)
                .latency()
                .histogram();
        return 1 - latency.getPercentileAtOrBelowValue(bound.toNanos()) / 100;
    }

    QueueSimulation arrivingBy(Random random) {
        arrivals = random;
        return this;
    }

    /** Calls on any further connections are never answered. */
    QueueSimulation servingOnly(int connections) {
        maxConnections = connections;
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
            trials.add(run(history.next().orElseThrow()));
            results.add(StepResult.of(goal.objective(), cell, trials.get(trials.size() - 1)));
        }
    }

    /** Finds the capacity, and then sends every burst that the search asks for. */
    SafeRate searchSafeRate(CapacityGoal goal) {
        StepResult capacity = search(goal).found().orElseThrow();
        List<BurstResult> bursts = new ArrayList<>();
        List<StepResult> waits = new ArrayList<>();
        while (true) {
            SafeRate search = new SafeRate(goal, cell, capacity, bursts, waits);
            if (search.nextBurst().isEmpty()) {
                return search;
            }
            Optional<CapacityGoal.Step> wait = search.nextWait();
            if (wait.isPresent()) {
                trials.add(new Load(wait.get(), List.of()).run(Extras.NONE.with(BurstStep.WAIT_FIELD, wait.get())));
                waits.add(StepResult.of(goal.objective(), cell, wait.get(), trials.get(trials.size() - 1)));
            } else {
                trials.add(run(search.nextBurst().orElseThrow()));
                bursts.add(BurstResult.of(goal.objective(), cell, trials.get(trials.size() - 1)));
                waits.clear();
            }
        }
    }

    private TrialRecord run(CapacityGoal.Step step) {
        List<Stages.Stage> stages = step.rate() == null
                ? List.of()
                : List.of(
                        new Stages.Stage(step.rate(), step.rate(), step.leadIn().plus(step.window())));
        return new Load(step, stages).run(Extras.NONE.with(CapacityGoal.Step.FIELD, step));
    }

    private TrialRecord run(BurstStep burst) {
        CapacityGoal.Step step = new CapacityGoal.Step(
                CapacityGoal.Phase.SEARCH,
                burst.rate(),
                burst.connections(),
                Duration.ZERO,
                burst.stages().length());
        return new Load(step, burst.stages().all()).run(Extras.NONE.with(BurstStep.FIELD, burst));
    }

    private void at(double time, Runnable action) {
        events.add(new Event(time, action));
    }

    private boolean isDown(double time) {
        return time >= downFrom && (time - downFrom) % downEvery < downUntil - downFrom;
    }

    private void serve() {
        while (idleWorkers > 0 && !queue.isEmpty()) {
            Attempt attempt = queue.remove();
            if (now - attempt.sent > maxQueueWait) {
                at(now, () -> attempt.end(Optional.of(FailureKind.REJECTED)));
                continue;
            }
            idleWorkers--;
            double done = now + serviceSeconds.getAsDouble();
            at(
                    isDown(done) && !refusesWhenDown
                            ? downUntil + downEvery * Math.floor((done - downFrom) / downEvery) + 1e-9
                            : done,
                    () -> {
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
        private final int number;
        private final double sent = now;
        private boolean ended;

        Attempt(Load load, double due, int number) {
            this.number = number;
            this.load = load;
            this.due = due;
        }

        void send() {
            load.attempts++;
            if (isDown(now) && refusesWhenDown) {
                at(now + 0.01, () -> end(Optional.of(FailureKind.REFUSED)));
            } else if (queue.size() >= maxQueue) {
                at(now + 0.001, () -> end(Optional.of(FailureKind.REJECTED)));
            } else {
                at(now + timeout, () -> end(Optional.of(FailureKind.TIMEOUT)));
                if (load.attempts % load.step.connections() < maxConnections) {
                    queue.add(this);
                    serve();
                }
            }
        }

        void end(Optional<FailureKind> failure) {
            if (ended) {
                return;
            }
            ended = true;
            if (number < retries && failure.equals(Optional.of(FailureKind.TIMEOUT))) {
                new Attempt(load, due, number + 1).send();
            } else {
                load.finish(
                        due,
                        failure.or(() ->
                                Optional.of(FailureKind.TIMEOUT).filter(late -> number == 0 && now - due > timeout)));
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
        private final List<Stages.Stage> stages;
        private int made;
        private long attempts;

        /** A closed loop has no stages. */
        Load(CapacityGoal.Step step, List<Stages.Stage> stages) {
            this.stages = stages;
            this.step = step;
            opens = now + Units.seconds(step.leadIn());
            closes = opens + Units.seconds(step.window());
            freeConnections = step.connections();
        }

        TrialRecord run(Extras extras) {
            List<Double> edges = new ArrayList<>(List.of(now));
            if (step.rate() == null) {
                IntStream.range(0, step.connections()).forEach(caller -> request(now));
            }
            for (Stages.Stage stage : stages) {
                double from = edges.get(edges.size() - 1);
                double position = 0;
                while (position < stage.requests()) {
                    request(from + position / stage.from());
                    position += cell.get(Keys.ARRIVAL) == Choices.Arrival.POISSON ? arrivals.nextExponential() : 1;
                }
                edges.add(from + Units.seconds(stage.length()));
            }
            while (ended.size() < made) {
                Event event = events.remove();
                now = event.at();
                event.action().run();
            }
            Map<Double, List<Ended>> bySecond = ended.stream()
                    .filter(request -> request.failure().isEmpty())
                    .collect(Collectors.groupingBy(request -> Math.floor(request.at() - opens)));
            List<Tick> ticks = IntStream.range(0, (int) Math.ceil(closes - opens - 1e-6))
                    .mapToObj(second -> tick(second, bySecond.getOrDefault((double) second, List.of())))
                    .toList();
            List<LoadResult> byStage = IntStream.range(0, stages.size())
                    .mapToObj(index -> result(
                            ended.stream()
                                    .filter(request ->
                                            request.due() >= edges.get(index) && request.due() < edges.get(index + 1))
                                    .toList(),
                            null))
                    .toList();
            LoadResult.Detail detail = Json.MAPPER.convertValue(
                    Map.of(
                            "wait_nanos",
                            0,
                            "connect_nanos",
                            0,
                            "addresses",
                            Map.of(),
                            "statuses",
                            Map.of(),
                            "examples",
                            Map.of(),
                            "attempts",
                            attempts,
                            "stages",
                            byStage),
                    LoadResult.Detail.class);
            return new TrialRecord(
                    0,
                    1,
                    trials.size() + 1,
                    1,
                    0,
                    null,
                    List.of(result(ended, detail)),
                    List.of(ticks),
                    List.of(),
                    List.of(),
                    extras);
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
                    new Attempt(this, due, 0).send();
                }
            }
        }

        private LoadResult result(List<Ended> requests, LoadResult.Detail detail) {
            Histogram latency = new Histogram(2);
            Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
            long ok = 0;
            long okInWindow = 0;
            for (Ended request : requests) {
                request.failure().ifPresent(kind -> errors.merge(kind, 1L, Long::sum));
                if (request.failure().isEmpty()) {
                    ok++;
                    okInWindow += request.at() >= opens && request.at() < closes ? 1 : 0;
                    if (request.due() >= opens && request.due() < closes) {
                        latency.recordValue(Math.round(1e9 * (request.at() - request.due())));
                    }
                }
            }
            return new LoadResult(
                    closes - opens, okInWindow, 0, ok, errors, Latencies.of(latency), 0, null, null, detail);
        }

        private Tick tick(int second, List<Ended> replies) {
            double[] millis = replies.stream()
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
