package rpcbench.runner;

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
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.agent.Agent;
import rpcbench.load.Driver;
import rpcbench.model.Extras;
import rpcbench.model.Journal;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Threads;
import rpcbench.wire.control.PeerException;
import rpcbench.wire.control.Sample;

/** Copies what a long trial has measured into its journal every few seconds, and ends the load if a process fails. */
final class JournalWriter {
    private static final Duration EVERY = Duration.ofSeconds(2);

    private final Journal journal;
    private final List<AgentConnection> drivers;
    private final List<AgentConnection> stations;
    private final List<RunningJvm> watched;
    private final Function<TrialOutcome, TrialRecord> recorder;
    private final long startMillis;
    private final Map<Integer, Driver.Output> outputs = new TreeMap<>();
    private final Map<AgentConnection, Agent.Watched> seen = new LinkedHashMap<>();
    private final List<List<Tick>> ticks;
    private final Map<String, List<Sample>> samples = new HashMap<>();
    private final Map<String, Long> firstCalls = new HashMap<>();
    private final Map<String, Long> calls = new HashMap<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;

    /** Where a trial's journal goes, and what makes a record of its outcome. */
    record Keeping(Journal journal, Function<TrialOutcome, TrialRecord> recorder) {}

    private JournalWriter(Keeping keeping, long startMillis, TrialParticipants cast) {
        journal = keeping.journal();
        recorder = keeping.recorder();
        this.startMillis = startMillis;
        drivers = cast.drivers();
        stations = cast.stations();
        watched = cast.running();
        ticks = Stream.<List<Tick>>generate(ArrayList::new)
                .limit(drivers.size())
                .toList();
        ended = CompletableFuture.runAsync(this::follow, task -> Threads.start("chronicle", task));
    }

    /** Blocks until the window's last reply is in. */
    static void driveAndKeep(MeasurementWindow window, TrialParticipants cast, Keeping keeping) {
        JournalWriter chronicle = new JournalWriter(keeping, window.startMillis(), cast);
        try {
            window.drive();
        } finally {
            chronicle.close();
        }
    }

    /** Waits, so that nothing is written after the whole trial has been. */
    private void close() {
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
                if (outputs.size() == drivers.size() && seen.size() == stations.size() && !closed.isDone()) {
                    write();
                }
            }
        } catch (PeerException failed) {
            IntStream.range(0, drivers.size())
                    .filter(share -> drivers.get(share).loss().isEmpty())
                    .forEach(share -> drivers.get(share).agent().halt(share));
        } catch (UncheckedIOException e) {
            System.err.println("warning: the journal cannot be written: " + FailureKind.describe(e));
        }
    }

    private void poll() {
        for (AgentConnection station : stations) {
            Optional.ofNullable(station.agent().watchedSoFar()).ifPresent(fresh -> {
                seen.put(station, fresh);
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
            Driver.Output fresh = drivers.get(share).agent().progress(share);
            if (fresh != null) {
                ticks.get(share).addAll(fresh.ticks());
                outputs.put(share, new Driver.Output(fresh.result(), List.of(), Map.of()));
            }
        }
    }

    private void write() {
        List<ProcessRecord> processes = watched.stream()
                .map(jvm -> new ProcessRecord(
                        jvm.name(),
                        jvm.slot().role(),
                        jvm.slot().host().name(),
                        List.of(),
                        requireNonNull(seen.get(jvm.station())).residentBytes().getOrDefault(jvm.name(), 0L),
                        calls.getOrDefault(jvm.name(), 0L),
                        Map.of(),
                        0))
                .toList();
        journal.add(
                new Journal.Entry(ticks, samples),
                recorder.apply(new TrialOutcome(
                        startMillis,
                        List.copyOf(outputs.values()),
                        processes,
                        seen.values().stream().map(Agent.Watched::host).toList(),
                        Map.of(),
                        new Extras(null, null, null, List.of(), true))));
        ticks.forEach(List::clear);
        samples.clear();
    }
}
