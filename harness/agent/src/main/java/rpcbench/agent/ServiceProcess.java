package rpcbench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rpcbench.core.Threads;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.ServiceCommand;
import rpcbench.process.control.PeerException;

/** A user's service that this agent started. It ends, with all its children, when the agent does, even after kill -9. */
final class ServiceProcess {
    /**
     * Runs the command in a process group of its own. The shell keeps a pipe from the agent, and ends the group when that closes
     * or when the command exits: first with SIGTERM, and two seconds later with SIGKILL.
     */
    private static final String SUPERVISOR = """
            exec 3<&0
            if command -v setsid >/dev/null; then own_group=setsid; else own_group=; set -m; fi
            $own_group sh -c "$1" </dev/null 3<&- &
            service=$!
            end() {
              kill -TERM "-$service" || return 0
              tries=0
              while [ $tries -lt 20 ] && kill -0 "-$service"; do sleep 0.1; tries=$((tries + 1)); done
              kill -KILL "-$service"
            }
            (read -r _ <&3; end) >/dev/null 2>&1 &
            watcher=$!
            wait "$service" 2>/dev/null
            status=$?
            end 2>/dev/null
            kill "$watcher" 2>/dev/null
            exit "$status"
            """;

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
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", SUPERVISOR, "sh", service.command(bind, port))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(service.environment(bind, port));
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new PeerException("cannot start " + name + ": " + e.getMessage());
        }
        log = new ProcessLog(logs.resolve(name + ".log"));
        logReader = Threads.start("service-log", () -> copyOutput(Credentials.scrubber(service.target())));
    }

    /** Of the shell that supervises it. The service itself is among that shell's descendants. */
    long pid() {
        return process.pid();
    }

    int port() {
        return port;
    }

    /** Null while it runs. */
    synchronized TrialRecord.@Nullable Failure failure() {
        return failure == null && !process.isAlive() ? fail("exited with code " + process.exitValue()) : failure;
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
        // A child that has left the process group is still a descendant now, but no longer once its parent has ended.
        List<ProcessHandle> descendants = process.descendants().toList();
        try {
            process.getOutputStream().close();
        } catch (IOException alreadyEnded) {
            LoggerFactory.getLogger(ServiceProcess.class).debug("the service has ended already", alreadyEnded);
        }
        Threads.waitFor(() -> !process.isAlive(), STOP_LIMIT);
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private void copyOutput(UnaryOperator<String> withoutCredentials) {
        try {
            process.inputReader(UTF_8).lines().map(withoutCredentials).forEach(log::add);
        } catch (UncheckedIOException closed) {
            LoggerFactory.getLogger(ServiceProcess.class).debug("the service's output has closed", closed);
        }
    }
}
