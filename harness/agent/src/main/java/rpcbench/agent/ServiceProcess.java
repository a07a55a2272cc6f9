package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rpcbench.agent.watch.ServiceMembers;
import rpcbench.core.LineReader;
import rpcbench.core.Threads;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.ServiceCommand;
import rpcbench.process.control.PeerException;

/** A user's service that this agent started. It ends, with all its processes, when the agent does, even after kill -9. */
final class ServiceProcess {
    /** The supervisor gets a session of its own, so that it outlives a signal to the harness's whole process group. */
    private static final String IN_OWN_SESSION = "exec $(command -v setsid) sh \"$@\"";

    private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

    private final String name;
    private final int port;
    private final Process process;
    private final ProcessLog log;
    private final Thread logReader;
    private TrialRecord.@Nullable Failure failure;

    ServiceProcess(String name, ServiceCommand service, Path folder, String bind, int port, Path logs) {
        this.name = name;
        this.port = port;
        if (!Files.isDirectory(folder)) {
            throw new PeerException("cannot start " + name + ": its host has no folder " + folder);
        }
        String id = UUID.randomUUID().toString();
        try (InputStream script = requireNonNull(ServiceProcess.class.getResourceAsStream("supervise.sh"))) {
            Path supervisor = logs.resolveSibling(id + ".sh").toAbsolutePath();
            Files.copy(script, supervisor);
            Path mark = Files.createFile(supervisor.resolveSibling(id));
            ProcessBuilder builder = new ProcessBuilder(
                            "sh",
                            "-c",
                            IN_OWN_SESSION,
                            "sh",
                            supervisor.toString(),
                            service.command(bind, port),
                            mark.toString())
                    .directory(folder.toFile())
                    .redirectErrorStream(true);
            builder.environment().putAll(service.environment(bind, port));
            builder.environment().put(ServiceMembers.SUPERVISOR, id);
            process = builder.start();
        } catch (IOException e) {
            throw new PeerException("cannot start " + name + ": " + e.getMessage());
        }
        log = new ProcessLog(logs.resolve(name + ".log"));
        logReader = Threads.start("service-log", this::copyOutput);
    }

    /** Of the shell that supervises it. {@link ServiceMembers} lists the service's own processes. */
    long pid() {
        return process.pid();
    }

    int port() {
        return port;
    }

    /** Null while it runs. A JVM that has lost a thread for lack of memory may go on, but its figures would mislead. */
    synchronized TrialRecord.@Nullable Failure failure() {
        if (failure != null) {
            return failure;
        } else if (!process.isAlive()) {
            return fail("exited with code " + process.exitValue());
        }
        return log.lostThread() ? fail("lost a thread") : null;
    }

    /** Ends it, and says why, with its last log lines. The first reason stands. */
    synchronized TrialRecord.Failure fail(String symptom) {
        if (failure == null) {
            stop();
            Threads.waitFor(() -> !logReader.isAlive(), Duration.ofSeconds(1));
            failure = new TrialRecord.Failure(
                    name + " " + (log.sawOutOfMemory() ? "ran out of memory and " : "") + symptom
                            + ". Its last log lines:\n" + log.tail(),
                    Role.PROVIDER,
                    log.sawOutOfMemory());
        }
        return failure;
    }

    void stop() {
        // A child that has left the process group and lost its marks can be found only while its parent runs.
        List<ProcessHandle> members = process.isAlive() ? ServiceMembers.of(process.toHandle()) : List.of();
        try {
            process.getOutputStream().close();
        } catch (IOException alreadyEnded) {
            LoggerFactory.getLogger(ServiceProcess.class).debug("the service has ended already", alreadyEnded);
        }
        Threads.waitFor(() -> !process.isAlive(), STOP_LIMIT);
        members.forEach(ProcessHandle::destroyForcibly);
    }

    private void copyOutput() {
        try {
            new LineReader(process.getInputStream()).forEach(log::add);
        } catch (IOException closed) {
            LoggerFactory.getLogger(ServiceProcess.class).debug("the service's output has closed", closed);
        }
    }
}
