package rpcbench.runner.studies;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.load.Driver;
import rpcbench.model.Journal;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.Sample;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialOutcome;

/** Copies what a long trial has measured into its journal every few seconds, and ends the load if a process fails. */
final class JournalWriter implements AutoCloseable {
    private static final Duration EVERY = Duration.ofSeconds(2);

    private final Journal journal;
    private final List<AgentConnection> drivers;
    private final List<AgentConnection> hosts;
    private final List<RunningJvm> watched;
    private final Function<TrialOutcome, TrialRecord> recorder;
    private final MeasurementWindow window;
    private final Consumer<String> warnings;
    private final Map<Integer, Driver.Output> outputs = new TreeMap<>();
    private final Map<AgentConnection, Agent.Watched> seen = new LinkedHashMap<>();
    private final List<List<Tick>> ticks;
    private final int[] ticksSeen;
    private final Map<String, List<Sample>> samples = new HashMap<>();
    private final Map<String, Long> firstCalls = new HashMap<>();
    private final Map<String, Long> calls = new HashMap<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;

    private volatile @Nullable PeerException failure;

    /** Starts following the window. */
    JournalWriter(
            MeasurementWindow window,
            Journal journal,
            Function<TrialOutcome, TrialRecord> recorder,
            Consumer<String> warnings) {
        this.window = window;
        this.journal = journal;
        this.recorder = recorder;
        this.warnings = warnings;
        drivers = window.participants().drivers();
        ticksSeen = new int[drivers.size()];
        hosts = window.participants().hosts();
        watched = window.participants().running();
        ticks = Stream.<List<Tick>>generate(ArrayList::new)
                .limit(drivers.size())
                .toList();
        ended = CompletableFuture.runAsync(this::follow, task -> Threads.start("journal", task));
    }

    /** Reports the failure that ended the load early, so that the trial does not wait for the other hosts' samplers. */
    void throwIfFailed() {
        PeerException first = failure;
        if (first != null) {
            throw first;
        }
    }

    /** Waits, so that nothing is written after the whole trial has been. */
    @Override
    public void close() {
        closed.complete(true);
        ended.handle((done, failed) -> true)
                .completeOnTimeout(false, Agent.ANSWER_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void follow() {
        try {
            while (!closed.copy()
                    .completeOnTimeout(false, EVERY.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                poll();
                if (outputs.size() == drivers.size() && seen.size() == hosts.size() && !closed.isDone()) {
                    write();
                }
            }
        } catch (PeerException failed) {
            failure = failed;
            window.halt();
        } catch (UncheckedIOException e) {
            warnings.accept("the journal cannot be written: " + FailureKind.describe(e));
        }
    }

    private void poll() {
        for (AgentConnection connection : hosts) {
            Optional.ofNullable(connection.agent().samplesSoFar()).ifPresent(fresh -> {
                seen.put(connection, fresh);
                fresh.samples()
                        .forEach((process, added) -> added.forEach(sample -> {
                            samples.computeIfAbsent(process, first -> new ArrayList<>())
                                    .add(sample);
                            calls.put(
                                    process,
                                    sample.calls().count()
                                            - firstCalls.computeIfAbsent(
                                                    process,
                                                    first -> sample.calls().count()));
                        }));
            });
        }
        for (int share = 0; share < drivers.size(); share++) {
            Driver.Output fresh = drivers.get(share).agent().progress(share, ticksSeen[share]);
            if (fresh != null) {
                ticks.get(share).addAll(fresh.ticks());
                ticksSeen[share] += fresh.ticks().size();
                outputs.put(share, new Driver.Output(fresh.result(), List.of(), Map.of()));
            }
        }
    }

    private void write() {
        List<ProcessRecord> processes = watched.stream()
                .map(jvm -> new ProcessRecord(
                        jvm.name(),
                        jvm.spec().role(),
                        jvm.spec().host().name(),
                        List.of(),
                        requireNonNull(seen.get(jvm.host())).residentBytes().getOrDefault(jvm.name(), 0L),
                        calls.getOrDefault(jvm.name(), 0L),
                        Map.of(),
                        0))
                .toList();
        journal.add(
                new Journal.Entry(ticks, samples),
                recorder.apply(new TrialOutcome(
                        window.startMillis(),
                        List.copyOf(outputs.values()),
                        processes,
                        seen.values().stream().map(Agent.Watched::host).toList(),
                        Map.of())));
        ticks.forEach(List::clear);
        samples.clear();
    }
}
