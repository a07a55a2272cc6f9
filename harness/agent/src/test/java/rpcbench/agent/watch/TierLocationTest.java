package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.BadInputException;
import rpcbench.model.watch.WatchSpec;
import rpcbench.model.watch.WatchSpec.Metrics;
import rpcbench.model.watch.WatchSpec.Pid;

/** This JVM serves the called port. */
@EnabledOnOs(OS.LINUX)
class TierLocationTest {
    private static final ProcessHandle SERVER = ProcessHandle.current();

    private final ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final WatchSpec.Address called = new WatchSpec.Address("127.0.0.1", socket.getLocalPort());
    private final List<Process> started = new ArrayList<>();

    TierLocationTest() throws IOException {}

    @AfterEach
    void stop() throws IOException {
        started.forEach(Process::destroyForcibly);
        socket.close();
    }

    @Test
    void autoIsTheProcessThatServesThePort() throws IOException {
        assertThat(locate(new Pid(null, null)))
                .singleElement()
                .extracting(TierLocation::process)
                .isEqualTo(SERVER);

        socket.close();
        assertThatThrownBy(() -> locate(new Pid(null, null)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("auto found no");
    }

    @Test
    void theServerIsWatchedInPlaceOfALauncherThatListensOnNoPort() throws IOException {
        TierLocation tier = locate(new Pid(null, start("sleep"))).get(0);

        assertThat(tier.process()).isEqualTo(SERVER);
        assertThat(tier.notes()).singleElement().asString().contains("(sleep) does not serve port " + called.port());
    }

    @Test
    void aContainersClientIsNotMeasuredAsTheService(@TempDir Path folder) throws IOException {
        socket.close();
        Path docker = Files.createSymbolicLink(folder.resolve("docker"), Path.of("/bin/sh"));
        Process client = new ProcessBuilder(docker.toString(), "-c", "echo ready; read end").start();
        started.add(client);
        assertThat(client.getInputStream().read()).isPositive();

        TierLocation tier = locate(new Pid(null, client.pid())).get(0);

        assertThat(tier.process()).isNull();
        assertThat(tier.notes()).singleElement().asString().contains("runs elsewhere");
    }

    @Test
    void theCalledTierComesFirstAndEachPageJoinsItsProcess() throws IOException {
        String own = "http://127.0.0.1:" + called.port() + "/metrics";
        WatchSpec spec = new WatchSpec(
                List.of(new Pid("worker", start("sleep")), new Pid("gateway", SERVER.pid())),
                List.of(
                        new Metrics(null, "http://127.0.0.1:1/"),
                        new Metrics(null, own),
                        new Metrics("worker", "http://127.0.0.1:2/")),
                called);

        assertThat(TierLocation.of(spec))
                .extracting(TierLocation::name, TierLocation::metrics)
                .containsExactly(
                        tuple("gateway", own),
                        tuple("worker", "http://127.0.0.1:2/"),
                        tuple("127.0.0.1:1", "http://127.0.0.1:1/"));
    }

    private List<TierLocation> locate(Pid pid) {
        return TierLocation.of(new WatchSpec(List.of(pid), List.of(), called));
    }

    private long start(String program) throws IOException {
        Process process = new ProcessBuilder(program, "100").start();
        started.add(process);
        return process.pid();
    }
}
