package rpcbench.runner.trial;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.turns.RivalResult;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestNumbers;
import rpcbench.model.Role;
import rpcbench.process.control.Preparation;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;

/** Lets rivals take short turns inside the generators, on connections that stay open, and then drains their processes. */
public final class ShortTurns {
    private final List<TrialParticipants> rivals;
    private final Cluster cluster;
    private final ParallelTasks tasks;

    public ShortTurns(List<Settings> cells, RunningJvms jvms) {
        rivals = cells.stream().map(cell -> TrialParticipants.of(cell, jvms)).toList();
        cluster = jvms.cluster();
        tasks = cluster.tasks();
    }

    /**
     * What the turns came to.
     *
     * @param rivals in the order of the cells
     * @param jitMillis the total compile time so far of each provider and consumer, and of each generator under its host's name
     */
    public record Outcome(List<RivalResult> rivals, Map<String, Long> jitMillis) {}

    /**
     * Blocks until every rival has had its turns.
     *
     * @param passes how many turns each rival takes
     * @param sleeps false to skip the workload's sleeps
     */
    public Outcome run(Duration length, int passes, long seed, boolean sleeps) {
        cluster.throwIfLoadStopped();
        return TrialParticipants.drainedAfterFailure(rivals, tasks, () -> {
            prepare(sleeps);
            // Every cell gives its drivers the same hosts in the same order, so the longest list holds them all.
            List<AgentConnection> drivers = rivals.stream()
                    .map(TrialParticipants::drivers)
                    .max(Comparator.comparingInt(List::size))
                    .orElseThrow();
            List<Integer> shares = IntStream.range(0, drivers.size()).boxed().toList();
            tasks.forEach(
                    shares,
                    share -> drivers.get(share)
                            .agent()
                            .prepareTurns(new TurnSpec(
                                    share,
                                    drivers.size(),
                                    rivals.size(),
                                    loads(share, drivers.size(), seed, sleeps),
                                    length,
                                    passes,
                                    seed)));
            CommonStart start = new CommonStart(drivers.stream().distinct().toList(), cluster);
            List<TurnResults> results = tasks.map(
                    shares, share -> drivers.get(share).agent().driveTurns(share, start.nanosOn(drivers.get(share))));
            results.forEach(driver ->
                    driver.turns().values().forEach(turns -> cluster.load().add(turns.whole())));
            cluster.throwIfLoadStopped();
            Map<String, Long> jitMillis = new HashMap<>();
            TrialParticipants.drain(rivals, tasks)
                    .forEach((jvm, sample) ->
                            jitMillis.put(jvm.name(), sample.jvm().jitMillis()));
            drivers.forEach(
                    host -> jitMillis.put(host.spec().name(), host.agent().compileMillis()));
            return new Outcome(TurnResults.byRival(results), jitMillis);
        });
    }

    /** A consumer holds one client for each rival that it serves. Rivals that share a provider ask the same of it. */
    private void prepare(boolean sleeps) {
        Map<RunningJvm, Map<Integer, Preparation>> byProcess = new HashMap<>();
        for (int index = 0; index < rivals.size(); index++) {
            TrialParticipants rival = rivals.get(index);
            for (RunningJvm jvm : rival.running()) {
                byProcess.computeIfAbsent(jvm, first -> new TreeMap<>()).put(index, rival.preparation(jvm, sleeps));
            }
        }
        tasks.forEach(byProcess.entrySet(), entry -> {
            RunningJvm jvm = entry.getKey();
            if (jvm.spec().role() == Role.CONSUMER) {
                jvm.agent().prepareRivals(jvm.name(), entry.getValue());
            } else {
                jvm.agent()
                        .prepare(
                                jvm.name(), entry.getValue().values().iterator().next());
            }
        });
    }

    private Map<Integer, LoadSpec> loads(int share, int drivers, long seed, boolean sleeps) {
        Map<Integer, LoadSpec> loads = new TreeMap<>();
        for (int index = 0; index < rivals.size(); index++) {
            TrialParticipants rival = rivals.get(index);
            if (share < rival.drivers().size()) {
                List<Endpoint> targets = rival.cell().viaConsumer()
                        ? List.of(Endpoint.consumer(
                                rival.consumers().get(share).port(),
                                rival.cell().get(Keys.PAYLOAD),
                                index))
                        : rival.targets(share, sleeps);
                loads.put(
                        index,
                        new LoadSpec(
                                rival.cell(),
                                targets,
                                Duration.ZERO,
                                null,
                                null,
                                share,
                                seed,
                                true,
                                new RequestNumbers(cluster.load().nextNumber(), share, drivers, index, rivals.size())));
            }
        }
        return loads;
    }
}
