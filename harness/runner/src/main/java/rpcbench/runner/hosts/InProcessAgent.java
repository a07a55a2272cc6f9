package rpcbench.runner.hosts;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.agent.HostAgent;
import rpcbench.core.Endpoint;
import rpcbench.model.HostFacts;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.service.TargetFiles;

/** This machine's agent, called directly in this process. */
final class InProcessAgent implements AgentConnection {
    /** An order takes no time to arrive, but the code that carries it out runs for the first time, which is as slow as a network. */
    private static final Duration FIRST_CALL = Duration.ofMillis(10);

    private final HostAgent agent;
    private volatile @Nullable HostFacts facts;

    InProcessAgent(TargetFiles files) {
        agent = HostAgent.inThisProcess(files);
    }

    @Override
    public HostSpec spec() {
        return HostSpec.LOCAL;
    }

    @Override
    public void request() {}

    @Override
    public void open(Set<String> programs) {
        facts = agent.facts(spec().name());
    }

    @Override
    public void close() {
        agent.close();
    }

    @Override
    public HostFacts facts() {
        return requireNonNull(facts);
    }

    @Override
    public String address() {
        return Endpoint.LOOPBACK;
    }

    @Override
    public Agent agent() {
        return agent;
    }

    @Override
    public Optional<String> loss() {
        return Optional.empty();
    }

    @Override
    public String log() {
        return "";
    }

    @Override
    public ClockOffset clockOffset() {
        return new ClockOffset(0, FIRST_CALL.toNanos());
    }

    @Override
    public List<String> classPath(String program) {
        throw new IllegalStateException("an agent in the harness's process starts no other process");
    }
}
