package rpcbench.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import rpcbench.model.RunFolder;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.AgentConnection;
import rpcbench.runner.hosts.Cluster;

/** Fills a run folder's {@code logs}: with each host's logs, and with the stack traces of what went wrong. */
final class RunLogs {
    private static final String STACK_TRACES = "logs/harness-errors-%d.log";

    private final RunFolder folder;
    private final Cluster cluster;
    private final int firstLaunch;
    private final StringWriter errors = new StringWriter();

    /** @param launch the first of this start, so that a resumed run overwrites nothing */
    RunLogs(RunFolder folder, Cluster cluster, int launch) {
        this.folder = folder;
        this.cluster = cluster;
        firstLaunch = launch;
    }

    /** Fetches the logs that have changed. */
    void collect() {
        for (AgentConnection host : cluster.agents().hosts()) {
            if (!host.log().isEmpty()) {
                folder.write(
                        "logs/agent-%s-%d.log".formatted(host.spec().name(), firstLaunch),
                        Secrets.scrubLog(host.log()));
            }
            try {
                host.agent()
                        .logs()
                        .forEach((name, bytes) ->
                                folder.write("logs/" + name, Secrets.scrubLog(new String(bytes, UTF_8))));
            } catch (PeerException lostHost) {
                LoggerFactory.getLogger(RunLogs.class).debug("could not fetch logs: the host is unreachable", lostHost);
            }
        }
    }

    /** Returns the file that now holds the stack trace. */
    Path add(Throwable error) {
        String errorFile = STACK_TRACES.formatted(firstLaunch);
        error.printStackTrace(new PrintWriter(errors));
        folder.write(errorFile, errors.toString());
        return folder.root().resolve(errorFile);
    }
}
