package rpcbench.runner.trial;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadSpec;
import rpcbench.model.ProcessRecord;
import rpcbench.process.control.Sample;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;

/** Runs one cell once: prepares its processes, drives a window, and drains. Even after a failure, it leaves nothing queued. */
public final class Trial {
    private final TrialParticipants participants;

    private final Cluster cluster;
    private final ParallelTasks tasks;
    private @Nullable RivalPlace amongRivals;

    public Trial(Settings cell, RunningJvms jvms) {

        cluster = jvms.cluster();
        tasks = cluster.tasks();
        participants = TrialParticipants.of(cell, jvms);
    }

    /** The cell with one caller that sends as fast as it is answered. */
    public static Settings oneCaller(Settings cell) {
        return cell.with(Keys.RATE, Optional.empty()).with(Keys.CONCURRENCY, 1).with(Keys.DRIVER_THREADS, 1);
    }

    /**
     * Runs a trial of each cell, all at the same time, and returns what the function makes of each. It gets the trial and the
     * cell's place in the list. The cells must be users' services, since a host samples rpcbench's own JVMs for one trial at a time.
     */
    public static <T> List<T> together(List<Settings> cells, RunningJvms jvms, BiFunction<Trial, Integer, T> run) {
        long first = jvms.cluster().load().nextNumber();
        return jvms.cluster()
                .tasks()
                .map(IntStream.range(0, cells.size()).boxed().toList(), rival -> {
                    Trial trial = new Trial(cells.get(rival), jvms);
                    trial.amongRivals = new RivalPlace(rival, cells.size(), first);
                    return run.apply(trial, rival);
                });
    }

    /** A sample of at most this many requests, with their replies. */
    public List<Agent.SampledReply> sampleReplies(int most, RivalPlace place, long seed) {
        LoadSpec spec = participants.loadSpec(0, LoadAmount.requests(most, seed), place);
        return tasks.map(
                        List.of(participants.drivers().get(0)),
                        host -> host.agent().sampleReplies(spec))
                .get(0);
    }

    public TrialOutcome run(LoadAmount load) {
        return run(load, TrialKind.STEADY);
    }

    public TrialOutcome run(LoadAmount load, TrialKind kind) {
        return TrialParticipants.drainedAfterFailure(List.of(participants), tasks, () -> measure(load, kind));
    }

    /** Loads each generator's code, so that this is not counted as latency. Returns how many connections reach every address of the target. */
    public int warmGenerators() {
        List<Integer> shares =
                IntStream.range(0, participants.drivers().size()).boxed().toList();
        LoadAmount any = LoadAmount.requests(1, 0);
        return tasks.map(
                        shares,
                        share -> participants
                                .drivers()
                                .get(share)
                                .agent()
                                .warmGenerator(participants.loadSpec(share, any, place())))
                .get(0);
    }

    /** For a target in a registry: the time in which Dubbo's consumers raise its provider's weight to the full value. */
    public Duration weightWarmup() {
        return participants
                .drivers()
                .get(0)
                .agent()
                .weightWarmup(participants.loadSpec(0, LoadAmount.requests(1, 0), place()));
    }

    /** Makes a few requests from the first driver's host, and gives their replies. */
    public Agent.Answers answers(int requests, long seed) {
        LoadSpec spec = participants.loadSpec(0, LoadAmount.requests(requests, seed), place());
        Agent.Answers answers = tasks.map(
                        List.of(participants.drivers().get(0)),
                        host -> host.agent().answers(spec))
                .get(0);
        cluster.load().add(answers.result());
        return answers;
    }

    private TrialOutcome measure(LoadAmount load, TrialKind kind) {
        List<RunningJvm> watched = kind.watched(participants);
        Map<RunningJvm, Sample> before;
        MeasurementWindow window;
        Map<AgentConnection, Agent.Watched> seen;
        try {
            kind.begin(participants);
            before = prepare(load);
            window = new MeasurementWindow(participants, load, place(), watched, kind::connected, cluster);
            kind.drive(window);
            seen = window.endWatch();
        } finally {
            kind.end();
        }
        Map<RunningJvm, Sample> after = TrialParticipants.drain(List.of(participants), tasks);
        Function<AgentConnection, Agent.Watched> on = host -> requireNonNull(seen.get(host));
        Map<String, Long> jit = new HashMap<>();
        after.forEach((jvm, sample) -> jit.put(jvm.name(), sample.jvm().jitMillis()));
        participants
                .drivers()
                .forEach(host -> jit.put(host.spec().name(), host.agent().compileMillis()));
        return new TrialOutcome(
                window.startMillis(),
                window.outputs(),
                watched.stream()
                        .map(jvm -> record(
                                jvm,
                                on.apply(jvm.host()),
                                requireNonNull(before.get(jvm)).calls(),
                                requireNonNull(after.get(jvm)).calls()))
                        .toList(),
                participants.hosts().stream().map(on).map(Agent.Watched::host).toList(),
                jit);
    }

    private RivalPlace place() {
        return amongRivals == null ? new RivalPlace(0, 1, cluster.load().nextNumber()) : amongRivals;
    }

    private Map<RunningJvm, Sample> prepare(LoadAmount load) {
        return tasks.byItem(
                participants.running(),
                jvm -> jvm.agent().prepare(jvm.name(), participants.preparation(jvm, load.sleeps())));
    }

    private static ProcessRecord record(
            RunningJvm jvm, Agent.Watched watched, Sample.Calls before, Sample.Calls after) {
        Map<FailureKind, Long> failures = new EnumMap<>(FailureKind.class);
        after.failures()
                .forEach((kind, count) ->
                        failures.put(kind, count - before.failures().getOrDefault(kind, 0L)));
        failures.values().removeIf(count -> count == 0);
        return new ProcessRecord(
                jvm.name(),
                jvm.spec().role(),
                jvm.spec().host().name(),
                requireNonNull(watched.samples().get(jvm.name())),
                watched.residentBytes().getOrDefault(jvm.name(), 0L),
                after.count() - before.count(),
                failures,
                after.rejected() - before.rejected(),
                after.retries() == null ? null : after.retries() - Objects.requireNonNullElse(before.retries(), 0L));
    }
}
