package rpcbench.runner.hosts;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import rpcbench.agent.Agent;
import rpcbench.model.HostFacts;
import rpcbench.model.plan.HostSpec;

/** The harness's connection to the agent on one host. */
public interface AgentConnection {
    /** How the host's clock relates to the harness's. */
    record ClockOffset(long offsetNanos, long roundTripNanos) {}

    HostSpec spec();

    /** Asks for the host ahead of {@link #open}, which reports a refusal. */
    void request();

    /**
     * Blocks until the agent answers.
     *
     * @param programs those that the host will run besides the agent; with none, nothing is left on the host
     */
    void open(Set<String> programs);

    /** Ends the agent, and with it every process that it started. */
    void close();

    HostFacts facts();

    /** The address at which other hosts reach this one. */
    String address();

    /** The address that its providers listen on. */
    default String bind() {
        return Objects.requireNonNullElse(spec().bind(), address());
    }

    /** No call has a time limit of its own: the agent limits its children, and the heartbeat limits the agent. */
    Agent agent();

    /** Why the host can no longer be used, if so. */
    Optional<String> loss();

    /** The start of what the agent itself has printed, stack traces included. */
    String log();

    ClockOffset clockOffset();

    List<String> classPath(String program);
}
