package rpcbench.runner.trial;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rpcbench.agent.Agent;
import rpcbench.load.Driver;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.RunLoad;
import rpcbench.runner.processes.RunningJvm;

/** Starts every driver and every sampler of a trial at one moment. */
public final class MeasurementWindow {
    private final TrialParticipants participants;
    private final LoadAmount load;
    private final RivalPlace place;
    private final ParallelTasks tasks;
    private final RunLoad runLoad;
    private final List<Integer> shares;
    private final CommonStart start;
    private final Map<Integer, Driver.Output> outputs = new ConcurrentSkipListMap<>();

    private volatile boolean halted;

    /** Fixes the moment, which is near, so call {@link #drive} at once. */
    MeasurementWindow(
            TrialParticipants participants,
            LoadAmount load,
            RivalPlace place,
            List<RunningJvm> watched,
            Runnable connected,
            Cluster cluster) {
        this.participants = participants;
        this.load = load;
        this.place = place;
        cluster.throwIfLoadStopped();
        tasks = cluster.tasks();
        runLoad = cluster.load();
        shares = IntStream.range(0, participants.drivers().size()).boxed().toList();
        tasks.forEach(
                shares,
                share -> participants
                        .drivers()
                        .get(share)
                        .agent()
                        .prepareDriver(participants.loadSpec(share, load, place)));
        connected.run();
        start = new CommonStart(participants.hosts(), cluster);
        tasks.forEach(
                participants.hosts(),
                host -> host.agent()
                        .beginSampling(
                                watched.stream()
                                        .filter(jvm -> jvm.host().equals(host))
                                        .map(RunningJvm::name)
                                        .toList(),
                                opensOn(host),
                                load.window()));
    }

    public TrialParticipants participants() {
        return participants;
    }

    /** Absent when the trial is a number of requests. */
    public @Nullable Duration length() {
        return load.window();
    }

    /** When the window opens, after the lead-in. */
    public long startMillis() {
        return start.epochMillis() + load.leadIn().toMillis();
    }

    /** The same moment on a host's own clock. */
    public long opensOn(AgentConnection host) {
        return start.nanosOn(host) + load.leadIn().toNanos();
    }

    /** Blocks until the last reply is in. */
    public void drive() {
        driveBeside(List.of());
    }

    /** The same, while other work runs. The first failure ends all the load, so that nobody waits for a spoiled window. */
    public void driveBeside(List<Runnable> others) {
        Stream<Runnable> drivers = shares.stream().map(share -> () -> {
            AgentConnection host = participants.drivers().get(share);
            Driver.Output output = runLoad.drive(
                    () -> host.agent().drive(place.slot(share, shares.size()), start.nanosOn(host)),
                    () -> host.agent().progress(place.slot(share, shares.size()), Integer.MAX_VALUE));
            outputs.put(share, output);
            if (output.result().stoppedBecause().isPresent()) {
                halt();
            }
        });
        tasks.forEach(Stream.concat(drivers, others.stream()).toList(), work -> {
            try {
                work.run();
            } catch (PeerException e) {
                halt();
                throw e;
            }
        });
    }

    /** Ends the load now, on every host that can still be reached. */
    public void halt() {
        halted = true;
        tellDrivers(Agent::stopDriver);
    }

    /** The same, with results that say that the user ended it. */
    public void interrupt() {
        tellDrivers(Agent::interruptDriver);
    }

    private void tellDrivers(BiConsumer<Agent, Integer> order) {
        for (int share : shares) {
            try {
                order.accept(participants.drivers().get(share).agent(), place.slot(share, shares.size()));
            } catch (PeerException lostHost) {
                LoggerFactory.getLogger(MeasurementWindow.class).debug("a lost host sends no load", lostHost);
            }
        }
    }

    Map<AgentConnection, Agent.Watched> endWatch() {
        return tasks.byItem(
                participants.hosts(),
                host -> host.agent()
                        .endSampling(halted || runLoad.stoppedBecause().isPresent()));
    }

    List<Driver.Output> outputs() {
        return List.copyOf(outputs.values());
    }
}
