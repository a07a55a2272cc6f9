package rpcbench.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import rpcbench.core.Threads;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.Callee;
import rpcbench.process.service.Commands;

/** The agent's process. It ends, with its children, when its input closes or its heartbeat stops. */
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] arguments) throws IOException {
        Secrets.guardAgent();
        HostAgent agent = new HostAgent(Files.createTempDirectory("rpcbench-agent"));
        Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
        Threads.start("heartbeat", () -> {
            while (agent.silence().compareTo(Agent.SILENCE_LIMIT) < 0) {
                Threads.sleep(Duration.ofMillis(500));
            }
            System.exit(Commands.FAILED);
        });
        Callee.serve(Agent.class, agent);
        System.exit(Commands.DONE);
    }
}
