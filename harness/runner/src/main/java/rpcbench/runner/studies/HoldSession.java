package rpcbench.runner.studies;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Targets;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.AgentConnections;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.hosts.Pods;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.TrialParticipants;
import rpcbench.runner.warmup.ServiceReadiness;

/** Opens idle connections to a user's service from the plan's consumer hosts, and keeps them for a while. */
public final class HoldSession {
    private final Plan plan;
    private final Targets targets;
    private final Installation installation;
    private volatile boolean stopped;
    private boolean stoppedEarly;

    /**
     * What to hold.
     *
     * @param connections over all the hosts
     * @param keep how long to keep them once all are open
     * @param ramp the time over which to open them
     * @param heartbeat how often to make a request on each
     * @param sources the local addresses to connect from
     */
    public record Request(
            int connections,
            Duration keep,
            Duration ramp,
            @Nullable Duration heartbeat,
            List<String> sources) {}

    public HoldSession(Plan plan, Targets targets, Installation installation) {
        this.plan = plan;
        this.targets = targets;
        this.installation = installation;
    }

    /**
     * Blocks until the time is up or no connection is left, and returns the last counts by host.
     *
     * @param eachSecond told the time so far, and the counts by host
     */
    public Map<String, IdleConnectionCounts> run(
            Request request, BiConsumer<Duration, Map<String, IdleConnectionCounts>> eachSecond) {
        Settings cell = plan.cells().get(0);
        int shares = cell.get(Keys.CONSUMERS);
        try (AgentConnections agents = new AgentConnections(
                plan,
                installation,
                Pods.lasting(request.keep().plus(request.ramp()).plusHours(1)))) {
            Cluster cluster = new Cluster(agents, new ParallelTasks(), RunClock.SYSTEM);
            agents.open(cluster.tasks(), true);
            agents.stage(targets, cluster.tasks());
            try (RunningJvms service = new RunningJvms(plan, List.of(0), cluster)) {
                service.start(1, spec -> "");
                service.failureOf(cell).ifPresent(failure -> {
                    throw new PeerException(failure.message());
                });
                ServiceReadiness.await(plan, cell, service);
                TrialParticipants participants = TrialParticipants.of(cell, service);
                try (IdleConnections connections = new IdleConnections(
                        participants.drivers(),
                        cluster,
                        share -> new HoldSpec(
                                cell,
                                participants.endpoints(share, true),
                                share,
                                (request.connections() + shares - 1 - share) / shares,
                                request.ramp(),
                                request.heartbeat() != null,
                                request.heartbeat(),
                                request.sources()))) {
                    return watch(connections, request.keep(), cluster.clock(), eachSecond);
                }
            }
        }
    }

    /** Whether {@link #stop} ended it before its time. */
    public boolean wasStoppedEarly() {
        return stoppedEarly;
    }

    /** Any thread may call it, and it does not block. */
    public void stop() {
        stopped = true;
    }

    private Map<String, IdleConnectionCounts> watch(
            IdleConnections connections,
            Duration keep,
            RunClock clock,
            BiConsumer<Duration, Map<String, IdleConnectionCounts>> eachSecond) {
        long start = clock.nanos();
        long end = 0;
        boolean ramping = true;
        for (int second = 1; ; second++) {
            clock.sleep(Duration.ofSeconds(second).minus(clock.since(start)));
            Map<String, IdleConnectionCounts> byHost = connections.state();
            eachSecond.accept(Duration.ofSeconds(second), byHost);
            IdleConnectionCounts total =
                    byHost.values().stream().reduce(IdleConnectionCounts.NONE, IdleConnectionCounts::plus);
            if (ramping) {
                end = second + (long) Math.ceil(Units.seconds(keep));
                ramping = total.pending() > 0;
            }
            boolean over = !ramping && (second >= end || total.open() == 0);
            if (stopped || over) {
                stoppedEarly = !over;
                return byHost;
            }
        }
    }
}
