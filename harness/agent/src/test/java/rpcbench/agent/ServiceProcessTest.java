package rpcbench.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.agent.watch.ServiceMembers;
import rpcbench.core.Threads;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

@EnabledOnOs(OS.LINUX)
class ServiceProcessTest {
    private static final String DAEMON = "setsid -f sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 60'";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {DAEMON, "env -i PATH=\"$PATH\" " + DAEMON, DAEMON + " 9<&-"})
    void aDaemonIsListedAndEndedWithItsServiceAndNoOtherProcessIs(String daemon) throws IOException {
        ServiceProcess other = start("other", "exec sleep 60");
        ServiceProcess service = start("service", daemon + "; exec sleep 60");
        try {
            ProcessHandle started = daemon();
            assertThat(members(service)).contains(started).doesNotContainAnyElementsOf(members(other));

            service.stop();
            await(() -> started.info().command().isEmpty());
            assertThat(other.failure()).isNull();
        } finally {
            service.stop();
            other.stop();
        }
    }

    @Test
    void theSupervisorEndsADaemonByItselfWhenTheCommandExits() throws IOException {
        ServiceProcess service = start("service", DAEMON + "; until [ -f go ]; do sleep 0.05; done; exit 3");
        ProcessHandle started = daemon();
        Files.createFile(folder.resolve("go"));

        await(() -> started.info().command().isEmpty());
        await(() -> service.failure() != null);
        assertThat(String.valueOf(service.failure())).contains("exited with code 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Exception in thread \"poller\" java.lang.OutOfMemoryError: Java heap space",
                "Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread \"poller\""
            })
    void aServiceFailsOnceItLosesAThreadForLackOfMemoryButNotWhenItQuotesThatError(String line) throws IOException {
        String quoted = "RpcException: java.lang.OutOfMemoryError: Java heap space";
        ServiceProcess service = start(
                "service",
                "echo '%s'; until [ -f go ]; do sleep 0.05; done; echo '%s'; exec sleep 60".formatted(quoted, line));
        try {
            await(() -> folder.resolve("logs/service.log").toFile().length() > 0);
            assertThat(service.failure()).isNull();

            Files.createFile(folder.resolve("go"));

            await(() -> service.failure() != null);
            assertThat(String.valueOf(service.failure())).contains("ran out of memory and lost a thread", line);
        } finally {
            service.stop();
        }
    }

    @Test
    void aLogWithNoLineEndsKeepsOnlyItsStartAndItsEnd() throws IOException {
        ServiceProcess service =
                start("service", "printf 'first '; head -c 20000000 /dev/zero | tr '\\0' x; printf ' last'");
        Path log = folder.resolve("logs/service.log");

        await(() -> service.failure() != null && log.toFile().length() > 0);
        assertThat(log).content().hasSizeLessThan(200_000).startsWith("first x").endsWith("x last\n");
    }

    private ServiceProcess start(String name, String command) throws IOException {
        Target target = Target.of("http://127.0.0.1:{{port}}/").with(TargetKey.COMMAND, List.of(command));
        return new ServiceProcess(
                name,
                new ServiceCommand(target),
                folder,
                "127.0.0.1",
                1,
                Files.createDirectories(folder.resolve("logs")));
    }

    private ProcessHandle daemon() throws IOException {
        await(() -> Files.exists(folder.resolve("pid")));
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(folder.resolve("pid")).strip()))
                .orElseThrow();
    }

    private static List<ProcessHandle> members(ServiceProcess service) {
        return ServiceMembers.of(ProcessHandle.of(service.pid()).orElseThrow());
    }

    private static void await(BooleanSupplier condition) {
        assertThat(Threads.waitFor(condition, Duration.ofSeconds(30))).isTrue();
    }
}
