package rpcbench.runner.warmup;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.ThreadBound;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LaunchRecord;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialOutcome;

/** Warms running JVMs with short stretches of each cell's own load, in a closed loop and without sleeps. */
public final class Warmup {
    private static final Duration WINDOW = Duration.ofMillis(500);

    /** A user's calls can be slow, and a window in which none ends says nothing. */
    private static final Duration WINDOW_OF_OWN_SERVICE = Duration.ofSeconds(1);

    /** After this long, a started service is judged by its own compiler. The generator's is the same for every rival. */
    private static final Duration FOR_THE_GENERATOR = Duration.ofSeconds(15);

    /** Less than this share of a rival's throughput. */
    private static final double FAR_BEHIND = 0.7;

    private static final Duration WINDOW_OF_A_FOLLOWER = Duration.ofMillis(200);
    private static final int TRIES_OF_A_FOLLOWER = 5;

    /** With fewer callers than this, the code that waits for a lock may never run. */
    private static final int MANY_CALLERS = 16;

    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

    private final Plan plan;
    private final RunningJvms jvms;
    private final List<Rivals> questions;
    private final CellLabels labels;
    private final RunClock clock;
    private final Consumer<String> progress;
    private final Map<Integer, WarmupState> states = new HashMap<>();
    private final Set<Integer> warmServices = new HashSet<>();
    private final Map<Integer, Integer> leaders = new HashMap<>();
    private final Map<Integer, Duration> spent = new ConcurrentHashMap<>();
    private final Map<String, Long> jitMillis = new ConcurrentHashMap<>();
    private final NewPages newPages = new NewPages();
    private final List<LaunchRecord.Window> windows = new ArrayList<>();
    private int reportedCell = -1;
    private long reportedNanos;

    /** The last argument is told now and then how far the warm-up is. */
    public Warmup(Plan plan, RunningJvms jvms, Consumer<String> progress) {
        this.plan = plan;
        this.jvms = jvms;
        this.progress = progress;
        clock = jvms.cluster().clock();
        questions = Rivals.of(plan);
        labels = new CellLabels(plan.cells());
    }

    /** Waits until the started services answer. The second argument runs some work of one cell, unless that cell has failed, and handles its failure. */
    public void awaitServices(List<Integer> cells, BiConsumer<Integer, Runnable> attempt) {
        cells.forEach(cell -> attempt.accept(
                cell, () -> ServiceReadiness.await(plan, plan.cells().get(cell), jvms)));
    }

    /** Warms the cells. The second argument is as for {@link #awaitServices}. */
    public void run(List<Integer> all, BiConsumer<Integer, Runnable> attempt) {
        List<Integer> cells = new ArrayList<>(all);
        try {
            cells.removeAll(warmServices(plan, all));
        } catch (PeerException e) {
            // This finds the service that has failed. The others go on warming one by one.
            awaitServices(all, attempt);
        }
        List<Integer> leading =
                cells.stream().filter(cell -> leaderOf(cell, cells) == cell).toList();
        Set<Integer> warmedTogether =
                plan.warmup() == null ? new JointWarmup(plan, jvms, jitMillis, progress).run(leading) : Set.of();
        // Small payloads go first, since the compiler counts calls.
        List<Integer> smallFirst = leading.stream()
                .sorted(Comparator.comparing(cell -> plan.cells().get(cell).get(Keys.PAYLOAD)))
                .toList();
        // A later cell can make a shared JVM throw compiled code away, so no cell is judged warm before all have run.
        smallFirst.forEach(cell -> attempt.accept(
                cell, () -> warm(cell, state -> warmedTogether.contains(cell) || state.isMostlyCompiled())));
        cells.stream()
                .filter(cell -> !leading.contains(cell))
                .forEach(cell -> attempt.accept(cell, () -> follow(cell, leaderOf(cell, cells))));
        smallFirst.stream()
                .filter(cell -> !isFarBehindAndNearlyWarm(cell))
                .forEach(cell -> attempt.accept(cell, () -> warm(cell, state -> isWarmEnough(cell))));
    }

    /** More callers take other paths through a started service, which gives its compiler new work. The plan has the raised loads. */
    public void afterRamp(Plan raised, BiConsumer<Integer, Runnable> attempt) {
        List<Integer> cells = warmServices.stream().sorted().toList();
        if (plan.warmup() == null && cells.stream().anyMatch(cell -> callers(raised, cell) > callers(plan, cell))) {
            try {
                warmServices(raised, cells);
            } catch (PeerException e) {
                awaitServices(cells, attempt);
            }
        }
    }

    private static int callers(Plan plan, int cell) {
        return plan.cells().get(cell).get(Keys.CONCURRENCY);
    }

    /** Returns the cells that took part. */
    private Set<Integer> warmServices(Plan loads, List<Integer> cells) {
        Duration before = cells.stream()
                .map(cell -> spent.getOrDefault(cell, Duration.ZERO))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
        Map<Integer, Boolean> services = new ServiceWarmup(loads, jvms, this::window, this::add).run(cells, before);
        warmServices.removeAll(services.keySet());
        services.entrySet().stream().filter(Map.Entry::getValue).forEach(warm -> warmServices.add(warm.getKey()));
        return services.keySet();
    }

    /**
     * Cells of our own providers that differ only in their workload, their round trip or their number of callers run the same
     * code. One of them leads, and is warmed in full: one that computes, with the fewest callers. The same holds for a client
     * in front of several servers, if other cells warm those servers.
     */
    private int leaderOf(int cell, List<Integer> cells) {
        Settings own = plan.cells().get(cell);
        boolean providerIsWarmed = own.viaConsumer()
                && cells.stream()
                        .map(plan.cells()::get)
                        .anyMatch(other ->
                                !other.viaConsumer() && serverCode(other).equals(serverCode(own)));
        Predicate<Key<?>> changesCode =
                key -> !Set.of(Keys.WORKLOAD, Keys.RTT, Keys.CONCURRENCY).contains(key)
                        && !(providerIsWarmed && key.scope() == Key.Scope.PROVIDER);
        return own.hasTarget() || plan.warmup() != null
                ? cell
                : cells.stream()
                        .filter(other ->
                                plan.cells().get(other).only(changesCode).equals(own.only(changesCode)))
                        .filter(other -> other == cell
                                || plan.cells().get(other).get(Keys.CONCURRENCY)
                                        >= Math.min(MANY_CALLERS, own.get(Keys.CONCURRENCY)))
                        .min(Comparator.comparing((Integer other) -> !plan.cells()
                                        .get(other)
                                        .get(Keys.WORKLOAD)
                                        .computes())
                                .thenComparing(other -> plan.cells().get(other).get(Keys.CONCURRENCY)))
                        .orElse(cell);
    }

    private static Settings serverCode(Settings cell) {
        return cell.only(key -> key.scope() == Key.Scope.PROVIDER || key.equals(Keys.PAYLOAD));
    }

    /** Runs the cell briefly, so that its threads exist and the few paths of its own are compiled. It is then as warm as its leader. */
    private void follow(int cell, int leader) {
        Settings load = loadOf(plan.cells().get(cell));
        LoadAmount amount = LoadAmount.window(WINDOW_OF_A_FOLLOWER, plan.seed());
        boolean sleepsAreShort = !ThreadBound.queuesLong(load)
                && load.get(Keys.WORKLOAD).longestSleep().compareTo(WINDOW_OF_A_FOLLOWER) < 0;
        LaunchRecord.Window window;
        int tries = 0;
        do {
            window = window(cell, load, new Trial(load, jvms), sleepsAreShort ? amount : amount.withoutSleeps());
            windows.add(window);
        } while (window.jitShare() > WarmupState.MOSTLY_COMPILED && ++tries < TRIES_OF_A_FOLLOWER);
        leaders.put(cell, leader);
    }

    /** The load that warms a cell. A user's own service never gets more than the plan asks for. */
    static Settings loadOf(Settings cell) {
        return cell.hasTarget() ? cell.withoutStages() : cell.withRate(Optional.empty());
    }

    public List<LaunchRecord.Window> windows() {
        return List.copyOf(windows);
    }

    public Set<Integer> warmCells() {
        Set<Integer> warm = Stream.concat(
                        warmServices.stream(), states.keySet().stream().filter(this::isWarmEnough))
                .collect(Collectors.toCollection(TreeSet::new));
        leaders.forEach((cell, leader) -> {
            if (warm.contains(leader)) {
                warm.add(cell);
            }
        });
        return warm;
    }

    private boolean isWarmEnough(int cell) {
        return requireNonNull(states.get(cell)).isWarm() || isFarBehindAndNearlyWarm(cell);
    }

    private boolean isFarBehindAndNearlyWarm(int cell) {
        WarmupState state = states.get(cell);
        if (state == null || !plan.decision().race() || plan.warmup() != null || !state.isNearlyWarm()) {
            return false;
        }
        // Warm-up leaves out rates and sleeps, so with either it does not show who is behind.
        Settings settings = plan.cells().get(cell);
        return !settings.isOpenLoop()
                && !settings.waitsOnTheClock()
                && questions.stream()
                        .filter(rivals -> rivals.cells().contains(cell))
                        .flatMap(rivals -> rivals.cells().stream())
                        .flatMap(rival -> Stream.ofNullable(states.get(rival)))
                        .anyMatch(rival -> state.bestThroughput() < FAR_BEHIND * rival.bestThroughput());
    }

    /** Drives the cell for one window at least, and on until the goal is reached or its time is spent. */
    private void warm(int index, Predicate<WarmupState> goal) {
        Settings cell = loadOf(plan.cells().get(index));
        WarmupState state = states.computeIfAbsent(index, unseen -> new WarmupState(cell.get(Keys.CONCURRENCY)));
        Duration budget = Objects.requireNonNullElse(plan.warmup(), plan.warmupCap());
        boolean done = false;
        while (!done && spent.getOrDefault(index, Duration.ZERO).compareTo(budget) < 0) {
            boolean gently = plan.warmup() == null && state.compilerHasBacklog();
            Settings load = gently ? ServiceWarmup.oneCaller(cell) : cell;
            LaunchRecord.Window window = window(
                    index, load, new Trial(load, jvms), cell.ownService().isPresent() ? WINDOW_OF_OWN_SERVICE : WINDOW);
            state.add(window);
            add(List.of(window));
            done = state.onlyFails() || (plan.warmup() == null && goal.test(state));
        }
    }

    private LaunchRecord.Window window(int index, Settings cell, Trial trial, Duration length) {
        return window(index, cell, trial, LoadAmount.window(length, plan.seed()).withoutSleeps());
    }

    private LaunchRecord.Window window(int index, Settings cell, Trial trial, LoadAmount amount) {
        long start = clock.nanos();
        ServiceCounters service = new ServiceCounters();
        TrialOutcome outcome = trial.run(amount, service);
        Duration took = clock.since(start);
        spent.merge(index, took, Duration::plus);
        long compiled = outcome.jitMillis().entrySet().stream()
                .mapToLong(jvm -> jvm.getValue() - jitMillis.getOrDefault(jvm.getKey(), 0L))
                .max()
                .orElseThrow();
        jitMillis.putAll(outcome.jitMillis());
        boolean ofServiceAlone = ServiceCommand.of(plan.targets(), cell).isPresent()
                && spent.getOrDefault(index, took).compareTo(FOR_THE_GENERATOR) > 0;
        return new LaunchRecord.Window(
                index,
                clock.epochMillis(),
                cell.get(Keys.CONCURRENCY),
                outcome.throughput(),
                (double) Math.max(ofServiceAlone ? 0 : compiled, service.compiledMillis()) / took.toMillis(),
                service.newPages()
                        .map(pages -> pages / Units.seconds(took))
                        .orElseGet(() -> newPages.perSecond(outcome.processes())));
    }

    /** Keeps windows that ran at the same time, and now and then reports them. */
    private void add(List<LaunchRecord.Window> ended) {
        windows.addAll(ended);
        if (ended.get(0).cell() != reportedCell || clock.since(reportedNanos).compareTo(REPORT_INTERVAL) > 0) {
            reportedCell = ended.get(0).cell();
            reportedNanos = clock.nanos();
            ended.forEach(window -> progress.accept("warming %s: %s/s, compiler %s busy"
                    .formatted(
                            labels.of(plan.cells().get(window.cell())),
                            Units.figure(window.throughput()),
                            Units.percent(Math.min(1, window.jitShare())))));
        }
    }
}
