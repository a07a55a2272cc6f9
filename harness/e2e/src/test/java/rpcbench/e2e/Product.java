package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** Runs the packaged product as a user would, in a scratch folder. Closing it ends whatever it started. */
final class Product implements AutoCloseable {
    static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();
    static final Path HOME = CHECKOUT.resolve("dist/target/rpcbench/rpcbench");

    /** Starts fast, and has next to no warm-up. */
    static final String BRISK = "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1";

    private static final Pattern STACK_TRACE_FILE = Pattern.compile("The stack trace is in (.+\\.log)");

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(Map.of("JAVA_HOME", System.getProperty("java.home")));
    private final List<Running> started = new ArrayList<>();

    Product(Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("brisk"), BRISK);
    }

    /** @param stackTrace what the product kept in a file, if it has failed by a fault of its own */
    record Result(int exit, String out, String err, String stackTrace) {
        Result expect(int code) {
            assertThat(exit)
                    .as("exit code, after:%n%s%n%s%s", err, out, stackTrace)
                    .isEqualTo(code);
            assertThat(err).doesNotContain("\tat ");
            return this;
        }
    }

    /** Skips the test without these programs, but fails it in CI, which installs them. */
    static void require(String... programs) {
        for (String program : programs) {
            requireThat(find(program).isPresent(), program + " is not installed");
        }
    }

    static void requireThat(boolean met, String otherwise) {
        assertThat(met || !"true".equals(System.getenv("CI"))).as(otherwise).isTrue();
        assumeTrue(met, otherwise);
    }

    static Optional<Path> find(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(entry -> Path.of(entry, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    /** A process whose parent has gone stays listed until init collects it, but has no command any more. */
    static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    Product with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    Path path(String name) {
        return folder.resolve(name);
    }

    /** Writes plan.yaml for brisk JVMs with no warm-up, and returns the arguments that run it into {@code out}. */
    String[] plan(String yaml, String... more) throws IOException {
        Files.writeString(
                path("plan.yaml"),
                yaml.replaceFirst("(?m)^matrix:\n", "matrix:\n  provider-jvm: brisk\n  consumer-jvm: brisk\n")
                        + (yaml.contains("warmup:") ? "" : "warmup: 0s\n"));
        return Stream.concat(Stream.of("run", "plan.yaml", "--out", "out"), Arrays.stream(more))
                .toArray(String[]::new);
    }

    Result run(String... arguments) throws IOException {
        return start(arguments).finish();
    }

    Running start(String... arguments) throws IOException {
        return exec(Stream.concat(Stream.of(HOME.resolve("rpcbench").toString()), Arrays.stream(arguments))
                .toArray(String[]::new));
    }

    Running exec(String... command) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        Running running = new Running(builder.start(), out, err);
        started.add(running);
        return running;
    }

    JsonNode json(String name) {
        return Json.MAPPER.readTree(path(name));
    }

    JsonNode cells() {
        return json("out/summary.json").get("cells");
    }

    static List<String> findings(JsonNode cell) {
        return cell.get("findings")
                .valueStream()
                .map(finding -> finding.get("id").asString())
                .toList();
    }

    /** The text of each finished trial's record, by its file. */
    Map<Path, String> finishedTrials() throws IOException {
        Map<Path, String> trials = new HashMap<>();
        try (Stream<Path> files = Files.exists(path("out/trials")) ? Files.list(path("out/trials")) : Stream.empty()) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".json")).toList()) {
                trials.put(file, Files.readString(file));
            }
        }
        trials.values().removeIf(text -> text.contains("\"failure\":"));
        return trials;
    }

    @Override
    public void close() {
        started.forEach(running -> running.process().destroyForcibly().onExit().join());
    }

    record Running(Process process, Path outFile, Path errFile) {
        String awaitOutput(String text) throws IOException {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Files.readString(errFile).contains(text) || !process.isAlive());
            assertThat(Files.readString(errFile)).contains(text);
            return Files.readString(errFile);
        }

        /** Its one descendant whose command line holds the text. */
        ProcessHandle child(String text) {
            return process.descendants()
                    .filter(child -> child.info().commandLine().orElse("").contains(text))
                    .findFirst()
                    .orElseThrow();
        }

        Result finish() throws IOException {
            int exit = process.onExit().orTimeout(4, TimeUnit.MINUTES).join().exitValue();
            String err = Files.readString(errFile);
            Matcher kept = STACK_TRACE_FILE.matcher(err);
            String stackTrace = kept.find() ? Files.readString(errFile.resolveSibling(kept.group(1))) : "";
            return new Result(exit, Files.readString(outFile), err, stackTrace);
        }
    }
}
