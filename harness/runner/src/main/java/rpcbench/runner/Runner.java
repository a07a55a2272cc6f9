package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Plan;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.PeerException;
import rpcbench.runner.concurrency.LoadRamp;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.MemoryBatches;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.RunRecords;
import rpcbench.runner.schedule.Schedule;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.studies.Inspections;
import rpcbench.runner.studies.StudyCatalog;
import rpcbench.runner.warmup.Warmup;

/** Measures what a run folder still lacks. It starts and warms the processes of each fork, and runs the steps that the schedule gives. */
public final class Runner {
    /** A signal to the whole process group can reach a child before it reaches the harness, and that is no failure of the cell. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(200);

    private static final Duration LOG_INTERVAL = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final List<LaunchRecord.Link> links;
    private final RunListener listener;
    private final RunRecords records;

    private final StudyCatalog studies;
    private final Schedule schedule;
    private final FlameGraphs flameGraphs;
    private final RunLogs logs;

    /** A consumer that served several cells has died, so the others need new JVMs. */
    private boolean needsNewJvms;

    private Plan plan;

    /** The processes that the last launch has left to the next. */
    private List<RunningJvm> kept = List.of();

    public Runner(
            RunRecords records,
            Schedule schedule,
            Cluster cluster,
            List<LaunchRecord.Link> links,
            RunListener listener) {
        this.cluster = cluster;
        this.links = links;
        this.listener = listener;
        this.records = records;
        this.schedule = schedule;
        plan = records.plan();
        studies = new StudyCatalog(records, cluster, listener::warning);

        flameGraphs = new FlameGraphs(records, listener::warning);
        logs = new RunLogs(records.folder(), cluster, records.lastLaunch() + 1);
    }

    /** Throws {@link ParallelTasks.Cancelled} if it is stopped. Every step that had ended is on disk by then. */
    public void run() {
        try {
            extendPlan();
            for (Optional<Schedule.Fork> fork = nextFork(); fork.isPresent(); fork = nextFork()) {
                runInBatches(fork.get());
            }
        } catch (ParallelTasks.Cancelled | PeerException | BadInputException | UncheckedIOException expected) {
            throw expected;
        } catch (RuntimeException bug) {
            throw new PeerException("rpcbench itself failed: " + bug + ". The stack trace is in " + logs.add(bug));
        }
    }

    private void extendPlan() {
        schedule.extendedPlan(records).ifPresent(extended -> {
            boolean hasNewTargets = !extended.targets().equals(plan.targets());
            records.save(extended);
            plan = extended;
            if (hasNewTargets) {
                cluster.agents().stageMore(extended, cluster.tasks());
            }
        });
    }

    private Optional<Schedule.Fork> nextFork() {
        return schedule.nextFork(records)
                .or(() -> Optional.of(new Schedule.Fork(plan.forks(), flameGraphs.pending()))
                        .filter(fork -> !fork.cells().isEmpty()));
    }

    private void runInBatches(Schedule.Fork fork) {
        List<List<Integer>> batches = new MemoryBatches(
                        plan,
                        records.header().profiles(),
                        host -> cluster.agents().host(host).facts())
                .split(fork.cells());
        if (batches.size() > 1) {
            listener.progress(
                    "Memory cannot hold all the JVMs at once, so the cells run in " + batches.size() + " batches.");
        }
        for (List<Integer> batch : plan.shuffled(batches, fork.number(), 0)) {
            launch(new Schedule.Fork(fork.number(), batch), batches.size());
        }
    }

    private void launch(Schedule.Fork fork, int batches) {
        int number = records.lastLaunch() + 1;
        long began = cluster.clock().nanos();
        needsNewJvms = false;
        try (RunningJvms jvms = new RunningJvms(plan, fork.cells(), cluster)) {
            List<Integer> unwarmed = new ArrayList<>(fork.cells());
            unwarmed.removeAll(jvms.takeOver(kept));
            kept = List.of();
            StepContext launch =
                    new StepContext(number, jvms, records, trial -> studies.kindOf(trial, number, schedule));
            if (schedule.startsItsServices()) {
                records.save(
                        new LaunchRecord(number, fork.number(), batches, List.of(), List.of(), Set.of(), links, null));
            }
            if (schedule.warmsItself() || schedule.startsItsServices()) {
                measure(fork, launch);
                return;
            }
            listener.progress("fork " + fork.number() + (fork.number() <= plan.forks() ? "/" + plan.forks() : "")
                    + (jvms.unstarted() == 0 ? "" : ": starting " + Units.plural(jvms.unstarted(), "JVM")));
            records.save(new LaunchRecord(number, fork.number(), batches, List.of(), List.of(), Set.of(), links, null));
            jvms.start(
                    number,
                    spec -> Secrets.VARIABLES.fill(
                                    requireNonNull(records.header().profiles().get(spec.profile())))
                            + StudyCatalog.jvmFlags(spec.settings()));
            fork.cells()
                    .forEach(cell -> jvms.failureOf(plan.cells().get(cell))
                            .ifPresent(failure -> fail(cell, fork, launch, failure)));

            Warmup warmup = new Warmup(records.plan(), jvms, listener::progress);
            BiConsumer<Integer, Runnable> ifNeeded = (cell, work) -> {
                if (schedule.needsWarmup(records)) {
                    attempt(List.of(cell), fork, launch, work);
                }
            };
            warmup.awaitServices(fork.cells(), ifNeeded);
            schedule.beforeWarmup(records, fork)
                    .ifPresent(step -> attempt(step.cells(), fork, launch, () -> step.run(launch)));
            if (schedule.needsWarmup(records)) {
                warmup.run(unwarmed, ifNeeded);
                if (!schedule.choosesItsLoad()) {
                    new LoadRamp(launch, listener::progress, ifNeeded).run(fork.cells());
                    warmup.afterRamp(records.plan(), ifNeeded);
                }
            }
            records.save(new LaunchRecord(
                    number,
                    fork.number(),
                    batches,
                    jvms.started(),
                    warmup.windows(),
                    warmup.warmCells(),
                    links,
                    Units.seconds(cluster.clock().since(began))));

            measure(fork, launch);

            flameGraphs.pending().stream()
                    .filter(fork.cells()::contains)
                    .forEach(cell -> attempt(List.of(cell), fork, launch, () -> {
                        listener.progress("profiling " + records.label(cell));
                        flameGraphs.take(cell, jvms);
                    }));
            extendPlan();
            kept = jvms.handOver(schedule.keptRunning(records));
        } finally {
            logs.collect();
        }
    }

    private void measure(Schedule.Fork fork, StepContext launch) {
        long logsFetched = cluster.clock().nanos();
        cluster.load().countInLiveFigures(true);
        for (Optional<Step> next = schedule.next(records, fork);
                next.isPresent() && !needsNewJvms;
                next = schedule.next(records, fork)) {
            Step step = next.get();
            attempt(step.cells(), fork, launch, () -> {
                step.run(launch);
                schedule.progress(records, step).ifPresent(listener::progress);
            });
            if (cluster.clock().since(logsFetched).compareTo(LOG_INTERVAL) > 0) {
                logs.collect();
                logsFetched = cluster.clock().nanos();
            }
        }
        cluster.load().countInLiveFigures(false);
        if (!schedule.startsItsServices()) {
            new Inspections(schedule, launch, listener::progress, listener::warning).run(fork.cells());
            fork.cells().forEach(cell -> failIfOutOfMemory(cell, fork, launch));
        }
        if (schedule.nextFork(records).isEmpty()) {
            schedule.afterLastStep(launch, fork, listener::progress);
        }
    }

    /** A crash after the last step leaves a cell's results standing. One for lack of memory does not, since its load caused it. */
    private void failIfOutOfMemory(int cell, Schedule.Fork fork, StepContext launch) {
        Settings settings = plan.cells().get(cell);
        if (settings.hasTarget() && !records.hasFailed(cell, fork.number())) {
            launch.jvms()
                    .failureOf(settings)
                    .filter(TrialRecord.Failure::oom)
                    .ifPresent(failure -> fail(cell, fork, launch, failure));
        }
    }

    /** If the work fails, so do the cells whose process or host is at fault; where none is, all the cells that took part. */
    private void attempt(List<Integer> cells, Schedule.Fork fork, StepContext launch, Runnable work) {
        if (needsNewJvms || cells.stream().anyMatch(cell -> records.hasFailed(cell, fork.number()))) {
            return;
        }
        try {
            work.run();
        } catch (PeerException e) {
            if (schedule.warmsItself()) {
                throw e;
            }
            Map<Integer, TrialRecord.Failure> failures = new TreeMap<>();
            cells.forEach(cell ->
                    launch.jvms().failureOf(plan.cells().get(cell)).ifPresent(failure -> failures.put(cell, failure)));
            if (failures.isEmpty()) {
                logs.add(e);
                cells.forEach(cell ->
                        failures.put(cell, new TrialRecord.Failure(String.valueOf(e.getMessage()), null, false)));
            }
            failures.forEach((cell, failure) -> fail(cell, fork, launch, failure));
            needsNewJvms = failures.values().stream().anyMatch(failure -> failure.role() == Role.CONSUMER);
        }
    }

    private void fail(int cell, Schedule.Fork fork, StepContext launch, TrialRecord.Failure reported) {
        cluster.clock().sleep(SIGNAL_DELAY);
        // The service's own host does not know the values that other hosts sent to it.
        TrialRecord.Failure failure =
                new TrialRecord.Failure(Secrets.scrubLog(reported.message()), reported.role(), reported.oom());
        cluster.tasks().throwIfCancelled();
        listener.progress("FAILED " + records.label(cell) + ": " + failure.message());
        boolean wasMeasuring = schedule.nextFork(records)
                .filter(pending -> pending.cells().contains(cell))
                .isPresent();
        if (wasMeasuring || (failure.oom() && plan.cells().get(cell).hasTarget())) {
            records.saveFailure(
                    cell, fork.number(), launch.number(), cluster.clock().epochMillis(), failure);
        }
        records.markFailed(cell, fork.number());
        flameGraphs.giveUp(cell);
    }
}
