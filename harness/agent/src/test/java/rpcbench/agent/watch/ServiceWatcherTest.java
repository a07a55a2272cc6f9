package rpcbench.agent.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.agent.Agent;
import rpcbench.core.BadInputException;
import rpcbench.core.Threads;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.PeerException;

/** Real processes, watched from this JVM. */
@Timeout(120)
@EnabledOnOs(OS.LINUX)
class ServiceWatcherTest {
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stop() {
        started.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        });
    }

    @Test
    void aJvmBelowAShellIsFoundProfiledAndLeftAsItWas() throws Exception {
        Process shell = start(Stream.concat(Stream.of("sh", "-c", "\"$@\"; true", "sh"), service()));
        String port = shell.inputReader(UTF_8).readLine();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/cpu"))
                .build();
        try (ServiceWatcher watcher = watch(shell.pid())) {
            assertThat(watcher.notes()).isEmpty();
            assertThat(watcher.read(0).figures())
                    .containsKeys(Figure.CPU_SECONDS, Figure.GC_SECONDS, Figure.JIT_SECONDS);

            // Twice, because the second time the library is already in the JVM.
            for (int run = 0; run < 2; run++) {
                watcher.profiler().startFlameGraph(Duration.ofMinutes(1));
                HttpClient client = HttpClient.newHttpClient();
                for (int call = 0; call < 10; call++) {
                    client.send(request, HttpResponse.BodyHandlers.discarding());
                }
                assertThat(watcher.profiler().stopFlameGraph("shop")).contains("<h1>shop</h1>", "price");
            }
            assertThat(new AttachedJvm(
                                    shell.children().findFirst().orElseThrow().pid())
                            .command("Thread.print"))
                    .doesNotContain("RMI", "JFR", "profiler");
        }
        assertThat(Path.of("/tmp/rpcbench-profiler-"
                        + shell.children().findFirst().orElseThrow().pid()))
                .doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"Serial, true", "G1, false"})
    void aJvmGetsDebugInformationForProfilesOnlyIfItsLoopsHaveNoSafepoints(String collector, boolean expected)
            throws IOException {
        Process jvm = start(service("-XX:+UnlockDiagnosticVMOptions", "-XX:+Use" + collector + "GC"));
        assertThat(jvm.inputReader(UTF_8).readLine()).isNotNull();
        try (ServiceWatcher watcher = watch(jvm.pid())) {
            watcher.profiler().prepareStacks();

            assertThat(new AttachedJvm(jvm.pid()).command("VM.flags -all"))
                    .containsPattern("DebugNonSafepoints += " + expected);
        }
    }

    @Test
    void aProgramThatIsNoJvmIsReadAndNeverSignalled() throws IOException {
        Process sleeper = start(Stream.of("sleep", "100"));
        try (ServiceWatcher watcher = watch(sleeper.pid())) {
            assertThat(watcher.read(0).figures())
                    .containsEntry(Figure.THREADS, 1.0)
                    .containsKeys(Figure.CPU_SECONDS, Figure.RESIDENT_BYTES, Figure.OPEN_FILES)
                    .doesNotContainKey(Figure.GC_SECONDS);
            assertThat(watcher.notes()).singleElement().asString().contains("not a JVM");
            assertThatThrownBy(() -> watcher.profiler().startFlameGraph(Duration.ofMinutes(1)))
                    .isInstanceOf(PeerException.class);
            assertThat(sleeper.isAlive()).isTrue();

            sleeper.destroy();
            await().until(() -> !sleeper.isAlive());
            assertThat(watcher.read(1).figures()).isEmpty();
            assertThat(watcher.notes()).contains("Process " + sleeper.pid() + " has ended.");
        }
        assertThatThrownBy(() -> watch(sleeper.pid()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no process with pid " + sleeper.pid());
    }

    @Test
    void aJvmThatRefusesToBeAttachedToIsStillRead() throws IOException {
        Process jvm = start(service("-Xrs", "-XX:+DisableAttachMechanism", "-XX:-UsePerfData"));
        assertThat(jvm.inputReader(UTF_8).readLine()).isNotNull();
        try (ServiceWatcher watcher = watch(jvm.pid())) {
            watcher.begin(System.nanoTime(), null);

            assertThat(watcher.read(0).figures()).containsKey(Figure.CPU_SECONDS);
            assertThat(watcher.end().notes()).singleElement().asString().contains("Cannot attach", "-Xrs");
            assertThat(jvm.isAlive()).isTrue();
        }
    }

    @Test
    void anOrdinaryWindowDoesNotAttachAndAnInspectionDoes() throws IOException {
        Process jvm = start(service("-XX:+UseSerialGC", "-Xmn2m"));
        assertThat(jvm.inputReader(UTF_8).readLine()).isNotNull();
        try (ServiceWatcher watcher = watch(jvm.pid())) {
            watcher.begin(System.nanoTime(), null);
            Threads.sleep(Duration.ofMillis(400));

            assertThat(watcher.read(0).figures()).containsKeys(Figure.RESIDENT_BYTES, Figure.HEAP_AFTER_GC_BYTES);
            assertThat(watcher.end().threads()).isEmpty();
            assertThat(HotSpot.attachSocket(jvm.pid())).doesNotExist();

            assertThat(watcher.needsInspection()).isTrue();
            watcher.prepareInspection();
            assertThat(HotSpot.attachSocket(jvm.pid())).exists();
            assertThat(watcher.notes()).isEmpty();
        }
        jvm.destroy();
        await().until(() -> !jvm.isAlive());
    }

    @Test
    void aProgramThatHasLoadedTheJvmLibraryAndEndsOnTheAttachSignalIsNotSignalled() throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "trap exit QUIT; echo ready; read line");
        builder.environment().put("LD_PRELOAD", System.getProperty("java.home") + "/lib/server/libjvm.so");
        Process program = builder.start();
        started.add(program);
        assertThat(program.inputReader(UTF_8).readLine()).isEqualTo("ready");
        assertThat(Path.of("/proc/" + program.pid() + "/maps")).content().contains("libjvm.so");

        try (ServiceWatcher watcher = watch(program.pid())) {
            watcher.prepareInspection();
            assertThat(watcher.notes()).singleElement().asString().contains("not a JVM");
        }
        assertThatThrownBy(() -> new AttachedJvm(program.pid())).hasMessageContaining("inside another program");
        assertThat(program.isAlive()).isTrue();
    }

    @Test
    void theCpuTimeOfChildrenThatHaveEndedIsCounted() throws IOException {
        // The limit ends the child once it has used a second of CPU.
        Process shell =
                start(Stream.of("sh", "-c", "read go; (ulimit -t 1; while :; do :; done); echo done; read end"));
        try (ServiceWatcher watcher = watch(shell.pid())) {
            double before = watcher.read(0).get(Figure.CPU_SECONDS).orElseThrow();
            shell.getOutputStream().write('\n');
            shell.getOutputStream().flush();
            assertThat(shell.inputReader(UTF_8).readLine()).isEqualTo("done");

            assertThat(watcher.read(1).get(Figure.CPU_SECONDS).orElseThrow() - before)
                    .isBetween(0.8, 1.5);
        }
    }

    private static ServiceWatcher watch(long pid) {
        return new ServiceWatcher(TierLocation.of(new WatchSpec(List.of(new WatchSpec.Pid(null, pid)), List.of(), null))
                .get(0));
    }

    private static Stream<String> service(String... jvmFlags) {
        return Stream.of(
                        Stream.of(Agent.OWN_JAVA, "-cp", System.getProperty("java.class.path")),
                        Stream.of(jvmFlags),
                        Stream.of(PlantedService.class.getName(), "2"))
                .flatMap(words -> words);
    }

    private Process start(Stream<String> command) throws IOException {
        Process process = new ProcessBuilder(command.toList()).start();
        started.add(process);
        return process;
    }
}
