package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.wire.Endpoint;
import rpcbench.wire.control.ServiceFacts;
import rpcbench.wire.settings.Keys;

/** A slot's process, once it has been asked to start. */
record RunningJvm(
        String name,
        JvmSpec slot,
        AgentConnection station,
        @Nullable ServiceFacts facts) {
    Agent agent() {
        return station.agent();
    }

    int port() {
        return requireNonNull(facts).port();
    }

    Endpoint endpoint() {
        return new Endpoint(slot.settings().get(Keys.SERVER).scheme(), station.address(), port());
    }
}
