package rpcbench.runner.processes;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.ServiceFacts;
import rpcbench.runner.hosts.AgentConnection;

/** A process that has been asked to start. It has facts once it is ready, and a user's own service then has a pid. */
public record RunningJvm(
        String name,
        JvmSpec spec,
        AgentConnection host,
        @Nullable ServiceFacts facts,
        @Nullable Long pid) {
    public Agent agent() {
        return host.agent();
    }

    public int port() {
        return requireNonNull(facts).port();
    }

    public Endpoint endpoint() {
        return new Endpoint(spec.settings().get(Keys.SERVER).scheme(), host.address(), port());
    }

    /** Only for a user's own service, which has a pid. */
    public WatchSpec watchSpec() {
        return WatchSpec.ofStarted(Objects.requireNonNull(pid()), new WatchSpec.Address(Endpoint.LOOPBACK, port()));
    }
}
