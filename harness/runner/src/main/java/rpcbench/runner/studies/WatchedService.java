package rpcbench.runner.studies;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.settings.Keys;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.CommandTemplate;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.watch.WatchSpec;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.trial.TrialParticipants;

/**
 * A user's own service that an agent can look into.
 *
 * @param name what that agent knows it by
 */
public record WatchedService(AgentConnection host, String name, WatchSpec spec) {
    /**
     * A service that the plan starts is watched where it runs. A target with {@code pid} or {@code metrics} is watched from
     * the first driver's host. Other cells have nothing to watch.
     */
    public static Optional<WatchedService> of(Plan plan, TrialParticipants participants) {
        Optional<String> name = participants.cell().get(Keys.TARGET);
        Optional<Target> target = name.map(plan.targets()::get);
        Optional<WatchSpec> given = target.flatMap(WatchSpec::of);
        return participants.providers().stream()
                .filter(process -> process.pid() != null)
                .findFirst()
                .map(started -> {
                    WatchSpec own = started.watchSpec();
                    return new WatchedService(
                            started.host(),
                            started.name(),
                            given.map(more -> own.and(more, url -> withAddress(url, started)))
                                    .orElse(own));
                })
                .or(() -> given.map(spec ->
                        new WatchedService(participants.drivers().get(0), "target " + name.orElseThrow(), spec)));
    }

    /** Starts watching it, unless that has been done. */
    public void open() {
        host.agent().watchService(name, spec);
    }

    boolean needsInspection() {
        open();
        return host.agent().needsInspection(name);
    }

    private static String withAddress(String url, RunningJvm started) {
        return CommandTemplate.fillText(
                url,
                Map.of(
                        ServiceCommand.HOST, List.of(started.host().address()),
                        ServiceCommand.PORT, List.of(String.valueOf(started.port()))));
    }
}
