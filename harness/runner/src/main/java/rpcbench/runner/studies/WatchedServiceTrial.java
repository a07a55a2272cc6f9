package rpcbench.runner.studies;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** Watches a user's own service through a trial of another kind. */
public final class WatchedServiceTrial implements TrialKind {
    private final TrialKind inner;
    private final AgentConnection host;
    private final String name;
    private final WatchSpec spec;
    private @Nullable ServiceWatch seen;

    /** @param name what the host's agent knows the service by */
    public WatchedServiceTrial(TrialKind inner, AgentConnection host, String name, WatchSpec spec) {
        this.inner = inner;
        this.host = host;
        this.name = name;
        this.spec = spec;
    }

    @Override
    public void begin(TrialParticipants participants) {
        inner.begin(participants);
    }

    @Override
    public List<RunningJvm> watched(TrialParticipants participants) {
        return inner.watched(participants);
    }

    /** The first time, the watcher learns here how the service's threads look when they have connections but no calls. */
    @Override
    public void connected() {
        inner.connected();
        host.agent().watchService(name, spec);
    }

    @Override
    public void drive(MeasurementWindow window) {
        host.agent().beginServiceWatch(name, window.opensOn(host), window.length());
        inner.drive(window);
        seen = host.agent().endServiceWatch(name);
    }

    @Override
    public void end() {
        inner.end();
    }

    @Override
    public Extras addTo(Extras extras) {
        return seen == null ? inner.addTo(extras) : inner.addTo(extras).with(ServiceWatch.FIELD, seen);
    }
}
