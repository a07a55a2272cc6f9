package rpcbench.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rpcbench.core.RandomSum;
import rpcbench.core.Threads;
import rpcbench.model.Role;
import rpcbench.model.TrialRecord;
import rpcbench.process.control.Caller;
import rpcbench.process.control.PeerException;
import rpcbench.process.control.ServiceControl;

/** A provider or consumer JVM that this agent started. It exits by itself when its input closes. */
final class ChildProcess {
    private final Agent.Launch launch;
    private final Process process;
    private final ProcessLog log;
    private final Caller caller;
    private TrialRecord.@Nullable Failure failure;

    /** @param folder its working folder, so that no flag holds a path of this host */
    ChildProcess(Agent.Launch launch, Path folder, Path logs) {
        this.launch = launch;
        log = new ProcessLog(logs.resolve(launch.name() + ".log"));
        try {
            Files.writeString(folder.resolve(launch.name() + ".flags"), launch.profile());
            process = new ProcessBuilder(command(launch, folder.relativize(logs)))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new PeerException("cannot start " + launch.name() + ": " + e.getMessage());
        }
        caller = new Caller(process.getInputStream(), process.getOutputStream(), log::add);
    }

    Agent.Launch launch() {
        return launch;
    }

    String name() {
        return launch.name();
    }

    long pid() {
        return process.pid();
    }

    ServiceControl control(Duration limit) {
        return caller.proxy(ServiceControl.class, limit);
    }

    /** A process that cannot answer is of no further use, and is killed so that it disturbs no other. */
    <T> T ask(Duration limit, Function<ServiceControl, T> question) {
        try {
            return question.apply(control(limit));
        } catch (PeerException e) {
            throw new PeerException(fail(String.valueOf(e.getMessage())).message());
        }
    }

    synchronized TrialRecord.@Nullable Failure failure() {
        return caller.hasEnded() ? fail("ended") : failure;
    }

    void kill() {
        // Killed through its handle, because Process.destroy would close the pipe before the last log lines are read.
        process.toHandle().destroyForcibly();
        Threads.waitFor(() -> !process.isAlive(), Duration.ofSeconds(5));
        caller.awaitEnd();
        caller.hangUp();
    }

    private synchronized TrialRecord.Failure fail(String symptom) {
        if (failure == null) {
            boolean exited = caller.hasEnded() && Threads.waitFor(() -> !process.isAlive(), Duration.ofSeconds(2));
            kill();
            String what = exited ? "exited with code " + process.exitValue() : symptom + ", and was killed";
            failure = new TrialRecord.Failure(
                    launch.name() + " " + (log.sawOutOfMemory() ? "ran out of memory and " : "") + what
                            + ". Its last log lines:\n" + log.tail(),
                    launch.role(),
                    log.sawOutOfMemory());
        }
        return failure;
    }

    private static List<String> command(Agent.Launch launch, Path logs) {
        List<String> command = new ArrayList<>();
        if (launch.openFiles() != null) {
            command.addAll(List.of(
                    "sh",
                    "-c",
                    "ulimit -n \"$0\" && exec \"$@\"",
                    launch.openFiles().toString()));
        }
        command.add(launch.java() == null ? Agent.OWN_JAVA : new Jdk(launch.java()).program());
        command.add("@" + launch.name() + ".flags");
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add(
                "-Xlog:gc:file=" + logs.resolve(launch.name() + "-gc.log") + ":uptime,tags:filecount=2,filesize=2m");
        command.add("-cp");
        command.add(launch.classPath().stream()
                .map(jar -> Path.of(jar).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator)));
        command.add(
                launch.role() == Role.PROVIDER ? "rpcbench.provider.ProviderMain" : "rpcbench.consumer.ConsumerMain");
        command.add("--supervised");
        if (launch.role() == Role.PROVIDER) {
            command.add("--draw-nanos=" + RandomSum.drawNanos());
        }
        command.addAll(launch.arguments());
        return command;
    }
}
