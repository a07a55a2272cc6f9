package rpcbench.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Threads;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

class TerminationTest {
    /** A server with a worker. It ends well only if it gets the signal, and its worker does not. */
    private static final String SERVER =
            "sleep 60 & worker=$!; trap 'kill $worker && echo graceful >result; exit' TERM; touch ready; wait";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"exec sh server.sh", "sh server.sh; true", "sh -c 'sh server.sh; true' | cat"})
    void onlyTheMainProcessGetsTheSignalWhateverShellsStartedIt(String command) throws IOException {
        assertThat(terminate(SERVER, command, Duration.ofSeconds(30))).isNotNull();
        assertThat(folder.resolve("result")).hasContent("graceful");
    }

    @Test
    void aServiceThatGoesOnHasNoTime() throws IOException {
        assertThat(terminate(
                        "trap 'trap exit TERM' TERM; touch ready; while :; do sleep 0.01; done",
                        "exec sh server.sh",
                        Duration.ofMillis(20)))
                .isNull();
    }

    private @Nullable Duration terminate(String script, String command, Duration limit) throws IOException {
        Files.writeString(folder.resolve("server.sh"), script);
        Target target = Target.of("http://127.0.0.1:{{port}}/").with(TargetKey.COMMAND, List.of(command));
        ServiceProcess service = new ServiceProcess(
                "service",
                new ServiceCommand(target),
                folder,
                "127.0.0.1",
                1,
                Files.createDirectory(folder.resolve("logs")));
        try {
            assertThat(Threads.waitFor(() -> Files.exists(folder.resolve("ready")), Duration.ofSeconds(30)))
                    .isTrue();
            return Termination.run(ProcessHandle.of(service.pid()).orElseThrow(), System.nanoTime(), limit);
        } finally {
            service.stop();
        }
    }
}
