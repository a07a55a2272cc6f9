package rpcbench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Settings;
import rpcbench.load.turns.RivalResult;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.LoadSpec;
import rpcbench.model.Role;
import rpcbench.process.control.Callee;
import rpcbench.process.control.Caller;
import rpcbench.process.control.PeerException;
import rpcbench.provider.Provider;

/** An agent in this JVM, called over a real control channel, so that every argument and result goes through JSON. */
@Timeout(120)
class HostAgentTest {
    private static final Settings LOAD =
            Settings.of(Map.of("path", "direct", "concurrency", 3, "driver-threads", 2, "driver-timeout", "30s"));

    private Path folder;
    private HostAgent host;
    private Caller caller;
    private Agent agent;

    @BeforeEach
    void connect(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("agent"));
        host = new HostAgent(folder);
        Pipe down = Pipe.open();
        Pipe up = Pipe.open();
        Threads.start(
                "agent",
                () -> Callee.serve(
                        Agent.class,
                        host,
                        Channels.newInputStream(down.source()),
                        Channels.newOutputStream(up.sink())));
        caller = new Caller(Channels.newInputStream(up.source()), Channels.newOutputStream(down.sink()), line -> {});
        agent = caller.proxy(Agent.class, Duration.ofMinutes(2));
    }

    @AfterEach
    void closingRemovesTheFolder() {
        caller.hangUp();
        host.close();
        assertThat(folder).doesNotExist();
    }

    @Test
    void itStartsSamplesDrivesAndStopsAProvider() {
        int port = agent.start(provider("-XX:TieredStopAtLevel=1")).port();
        agent.prepareDriver(new LoadSpec(LOAD, List.of(thrift(port)), Duration.ZERO, null, 50, 0, 1, true));
        agent.beginSampling(List.of("provider"), agent.clockNanos(), null);

        assertThat(agent.drive(0, agent.clockNanos()).result().ok()).isEqualTo(50);
        assertThat(requireNonNull(agent.endSampling(false).samples().get("provider")))
                .last()
                .matches(sample -> sample.calls().count() == 50);
        assertThat(agent.logs()).containsKey("provider-gc.log");
        assertThat(agent.failureOf("provider")).isNull();

        agent.stop("provider");
        agent.prepareDriver(new LoadSpec(LOAD, List.of(thrift(port)), Duration.ZERO, null, 2, 0, 1, true));
        assertThat(agent.drive(0, agent.clockNanos()).result().errors()).containsOnlyKeys(FailureKind.REFUSED);
    }

    @Test
    void aJvmThatCannotStartFailsWithItsLastLogLines() {
        assertThatThrownBy(() -> agent.start(provider("-XX:+NoSuchOption")))
                .isInstanceOf(PeerException.class)
                .hasMessageContainingAll("provider exited with code 1", "NoSuchOption");
        assertThat(requireNonNull(agent.failureOf("provider")).role()).isEqualTo(Role.PROVIDER);
        assertThat(new String(agent.logs().get("provider.log"), UTF_8)).contains("NoSuchOption");
        assertThat(agent.logs()).isEmpty();
    }

    @Test
    void shortTurnsCountEveryCallOfEachRivalOnce() {
        try (Provider first = inProcess("hsha");
                Provider second = inProcess("netty")) {
            agent.prepareTurns(turns(4, first, second));
            List<RivalResult> results = TurnResults.byRival(List.of(agent.driveTurns(0, agent.clockNanos())));

            assertThat(results.stream().map(result -> result.drivers().get(0).ok()))
                    .containsExactly(calls(first), calls(second));
            assertThat(results).allSatisfy(result -> {
                assertThat(result.turns()).isEqualTo(4);
                assertThat(result.failed()).isZero();
                assertThat(result.ok()).isBetween(12L, result.drivers().get(0).ok() - 12);
                assertThat(result.seconds()).isGreaterThanOrEqualTo(4 * 0.75 * 0.010);
                assertThat(result.drivers().get(0).cpuCores()).isPositive();
            });
        }
    }

    @Test
    void shortTurnsCanBeEndedEarly() {
        try (Provider provider = inProcess("netty")) {
            agent.prepareTurns(turns(100_000, provider));
            CompletableFuture<TurnResults> driving =
                    CompletableFuture.supplyAsync(() -> agent.driveTurns(0, agent.clockNanos()));
            Awaitility.await().atMost(Duration.ofMinutes(1)).until(() -> calls(provider) > 0);
            agent.stopDriver(0);

            assertThat(TurnResults.byRival(List.of(driving.join()))
                            .get(0)
                            .drivers()
                            .get(0)
                            .ok())
                    .isEqualTo(calls(provider));
        }
    }

    private static TurnSpec turns(int passes, Provider... rivals) {
        Map<Integer, LoadSpec> loads = new HashMap<>();
        for (Provider rival : rivals) {
            loads.put(
                    loads.size(),
                    new LoadSpec(LOAD, List.of(thrift(rival.port())), Duration.ZERO, null, null, 0, 1, true));
        }
        return new TurnSpec(0, 1, rivals.length, loads, Duration.ofMillis(10), passes, 1);
    }

    private static long calls(Provider provider) {
        return provider.sample().calls().count();
    }

    private static Provider inProcess(String server) {
        return new Provider(
                Settings.of(Map.of("server", server)), new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {});
    }

    private static Endpoint thrift(int port) {
        return new Endpoint(Endpoint.Scheme.THRIFT, Endpoint.LOOPBACK, port);
    }

    private static Agent.Launch provider(String jvmFlags) {
        return new Agent.Launch(
                "provider",
                Role.PROVIDER,
                List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)),
                jvmFlags,
                List.of("--server=hsha", "--port=0"),
                null,
                null,
                null);
    }
}
