package rpcbench.runner;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.slf4j.LoggerFactory;
import rpcbench.model.CapacityGoal;
import rpcbench.model.Journal;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.Run;
import rpcbench.model.RunFolder;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.wire.Threads;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** Carries out what a run folder still owes: fork by fork, and within a fork, batch by batch. */
public final class Runner {
    private static final Duration PROFILE_WINDOW = Duration.ofSeconds(3);

    private static final int DRAIN_ATTEMPTS = 12;

    private final RunFolder folder;
    private final PreparedPlan setup;
    private final Plan plan;
    private final AgentConnections fleet;
    private final ParallelTasks tasks;
    private final List<LaunchRecord.Link> links;
    private final Progress progress;
    private final Ledger ledger;
    private int launch;

    /** A consumer that served several cells has died, so the others need new JVMs. */
    private boolean rigIsBroken;

    public Runner(RunFolder folder, AgentConnections fleet, ParallelTasks tasks, List<LaunchRecord.Link> links) {
        this.folder = folder;
        this.fleet = fleet;
        this.tasks = tasks;
        this.links = links;
        Run run = folder.read();
        plan = run.header().plan();
        setup = new PreparedPlan(plan, run.header().profiles());
        progress = new Progress(setup);
        ledger = new Ledger(run, folder, progress);
        launch = run.launches().stream().mapToInt(LaunchRecord::launch).max().orElse(0);
    }

    public void run() {
        MemoryBatches batches = new MemoryBatches(
                plan, setup.profiles(), host -> fleet.station(host).facts());
        for (int fork = 1; fork <= plan.forks(); fork++) {
            List<List<Integer>> split = batches.split(ledger.owedCells(fork));
            if (split.size() > 1) {
                progress.say(
                        "Memory cannot hold all the JVMs at once, so the cells run in " + split.size() + " batches.");
            }
            for (List<Integer> batch : plan.shuffled(split, fork, 0)) {
                for (List<Integer> owed = owed(batch, fork); !owed.isEmpty(); owed = owed(batch, fork)) {
                    launch(owed, fork, split.size());
                }
            }
        }
    }

    private void launch(List<Integer> cells, int fork, int batches) {
        launch++;
        rigIsBroken = false;
        try (RunningJvms rig = new RunningJvms(plan, cells, fleet, tasks)) {
            progress.say("fork %d/%d".formatted(fork, plan.forks())
                    + (rig.size() == 0 ? "" : ": starting " + rig.size() + " JVMs"));
            folder.save(new LaunchRecord(launch, fork, batches, List.of(), List.of(), Set.of(), links));
            rig.start(launch, setup.profiles());
            cells.forEach(
                    cell -> rig.failureOf(plan.cells().get(cell)).ifPresent(failure -> fail(cell, fork, failure)));
            Warmup warmup = new Warmup(plan, rig, tasks);
            // Small payloads first: the JIT counts calls. A later cell's code paths can make a shared JVM throw
            // compiled code away, so no cell is judged warm before all have run.
            List<Integer> smallFirst = cells.stream()
                    .sorted(Comparator.comparing(cell -> plan.cells().get(cell).get(Keys.PAYLOAD)))
                    .toList();
            eachOwed(smallFirst, fork, rig, cell -> warmup.warm(cell, WarmupState::isCalming, progress::warming));
            eachOwed(smallFirst, fork, rig, cell -> warmup.warm(cell, WarmupState::isWarm, progress::warming));
            folder.save(
                    new LaunchRecord(launch, fork, batches, rig.started(), warmup.slices(), warmup.warmCells(), links));
            for (int next = 1; next <= plan.rounds() && !owed(cells, fork).isEmpty(); next++) {
                int round = next;
                List<Integer> order = plan.shuffled(cells, fork, round).stream()
                        .filter(cell -> ledger.owes(cell, fork, round))
                        .toList();
                eachOwed(order, fork, rig, cell -> measure(cell, fork, round, rig));
                collectLogs();
            }
            eachOwed(
                    cells.stream()
                            .filter(cell -> ledger.owesProfile(cell, fork))
                            .toList(),
                    fork,
                    rig,
                    cell -> profile(cell, rig));
        } finally {
            collectLogs();
        }
    }

    private void measure(int cell, int fork, int round, RunningJvms rig) {
        long start = System.nanoTime();
        CapacityGoal.Step step = ledger.nextStep(cell).orElse(null);
        Settings settings = step == null
                ? plan.cells().get(cell)
                : step.applyTo(plan.cells().get(cell));
        Timing timing =
                step == null ? Timing.of(plan, settings) : new Timing(step.leadIn(), step.window(), step.window());
        long seed = plan.seed() + 1009L * fork + round;
        Function<TrialOutcome, TrialRecord> recorder = outcome -> outcome.record(cell, fork, round, launch, step);
        Journal journal = folder.journal(cell, fork, round);
        journal.remove();
        TrialOutcome outcome = new Trial(settings, rig, tasks)
                .measure(
                        new LoadAmount(timing.leadIn(), timing.window(), plan.requests(), true, seed),
                        new JournalWriter.Keeping(journal, recorder));
        ledger.finished(recorder.apply(outcome), outcome, Duration.ofNanos(System.nanoTime() - start));
        if (step != null && settings.hasTarget()) {
            awaitDrained(settings, outcome, rig);
        }
    }

    /** A target may still be working on calls that timed out. One that it answers in time was behind them all. */
    private void awaitDrained(Settings settings, TrialOutcome last, RunningJvms rig) {
        Settings alone = settings.with(Keys.RATE, Optional.empty())
                .with(Keys.CONCURRENCY, 1)
                .with(Keys.DRIVER_THREADS, 1);
        TrialOutcome outcome = last;
        for (int attempt = 0;
                attempt < DRAIN_ATTEMPTS && outcome.timedOut() && (attempt > 0 || outcome.throughput() > 0);
                attempt++) {
            outcome = new Trial(alone, rig, tasks).rehearse(new LoadAmount(Duration.ZERO, null, 1, true, plan.seed()));
        }
    }

    /** After all the measured trials, since a profiler changes the JVM that it is loaded into. */
    private void profile(int cell, RunningJvms rig) {
        progress.say("profiling " + progress.label(cell));
        Trial trial = new Trial(plan.cells().get(cell), rig, tasks);
        tasks.forEach(trial.running(), jvm -> jvm.agent().startProfile(jvm.name()));
        trial.rehearse(new LoadAmount(Duration.ZERO, PROFILE_WINDOW, null, true, plan.seed()));
        Map<String, String> pages = new ConcurrentHashMap<>();
        tasks.forEach(trial.running(), jvm -> {
            String process = jvm.slot().role() + "-" + (jvm.slot().index() + 1);
            pages.put(process, jvm.agent().stopProfile(jvm.name(), process + ": " + progress.label(cell)));
        });
        ledger.profiled(cell, pages);
    }

    /** A step that fails, fails its own cell and no other. */
    private void eachOwed(List<Integer> cells, int fork, RunningJvms rig, IntConsumer step) {
        for (int cell : cells) {
            if (rigIsBroken || !ledger.owes(cell, fork)) {
                continue;
            }
            try {
                step.accept(cell);
            } catch (PeerException e) {
                TrialRecord.Failure failure = rig.failureOf(plan.cells().get(cell))
                        .orElse(new TrialRecord.Failure(String.valueOf(e.getMessage()), null, false));
                fail(cell, fork, failure);
                rigIsBroken = failure.role() == Role.CONSUMER;
            }
        }
    }

    /** A signal sent to the whole process group can reach a child first, and that is no failure of the cell. */
    private void fail(int cell, int fork, TrialRecord.Failure failure) {
        Threads.sleep(Duration.ofMillis(200));
        tasks.throwIfCancelled();
        ledger.failed(cell, fork, launch, failure);
    }

    private List<Integer> owed(List<Integer> cells, int fork) {
        return cells.stream().filter(cell -> ledger.owes(cell, fork)).toList();
    }

    private void collectLogs() {
        for (AgentConnection station : fleet.stations()) {
            try {
                station.agent().logs().forEach((name, bytes) -> folder.write("logs/" + name, bytes));
            } catch (PeerException lostHost) {
                LoggerFactory.getLogger(Runner.class).debug("its logs went with it", lostHost);
            }
        }
    }
}
