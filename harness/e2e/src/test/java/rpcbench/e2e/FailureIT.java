package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in which a process dies, hangs or is interrupted. */
@Tag("slow")
class FailureIT extends EndToEnd {
    private static final String TWO_CELLS = """
            matrix:
              server: [hsha, nonblocking]
              path: direct
              timeout: 1s
            rounds: 5
            duration: 300ms
            """;

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void aStoppedHarnessLeavesNoChildAndResumeFinishesTheRest(String signal) throws IOException {
        Product.Running run = product.start(product.plan(TWO_CELLS));
        run.awaitOutput("trial 2/10");
        List<ProcessHandle> children = run.process().descendants().toList();
        Map<Path, String> finished = product.finishedTrials();
        signal(signal, run.process().toHandle());

        assertThat(run.finish().exit()).isNotZero();
        assertThat(children).hasSizeGreaterThanOrEqualTo(3);
        await().until(() -> children.stream().noneMatch(Product::runs));
        product.run("report", "out").expect(0);
        assertThat(product.cells())
                .anyMatch(cell -> cell.get("status").asString().equals("incomplete"));

        product.run("run", "--resume", "out").expect(0);
        assertThat(product.finishedTrials()).hasSize(10).containsAllEntriesOf(finished);
        assertThat(product.cells())
                .allMatch(cell -> cell.get("status").asString().equals("ok"));
    }

    @Test
    void aFullDiskStillShowsTheFinishedTrialsAndSaysHowToGoOn() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "a small disk of its own needs root");
        Product.require("unshare");
        product.plan("matrix:\n  path: direct\nrounds: 200\nduration: 100ms\n");

        Product.Result result = product.exec(
                        "unshare",
                        "--mount",
                        "sh",
                        "-c",
                        "mkdir disk && mount -t tmpfs -o size=100k tmpfs disk && exec \"$0\" run plan.yaml --out disk/out",
                        Product.HOME.resolve("rpcbench").toString())
                .finish()
                .expect(1);

        assertThat(result.out()).contains("calls/s");
        assertThat(result.err())
                .contains("No space left on device", "Free some space", "./rpcbench run --resume disk/out");
    }

    @Test
    void killingTheHarnessEndsARunningAb() throws IOException {
        Product.require("ab");
        Product.Running run = product.start(product.plan("matrix:\n  driver: ab\nduration: 60s\n"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> run.process()
                        .descendants()
                        .anyMatch(child -> String.join(
                                        " ", child.info().arguments().orElse(new String[0]))
                                .startsWith("-q -r")));
        List<ProcessHandle> children = run.process().descendants().toList();
        run.process().destroyForcibly();
        await().until(() -> children.stream().noneMatch(Product::runs));
    }

    @ParameterizedTest
    @CsvSource({"KILL, exited with code 137", "STOP, did not answer"})
    void aProviderThatDiesOrHangsFailsItsOwnCellAndNoOther(String signal, String symptom) throws IOException {
        Product.Running run = product.start(product.plan(TWO_CELLS));
        run.awaitOutput("trial 2/10");
        ProcessHandle provider = run.child("--server=hsha");
        signal(signal, provider);

        assertThat(run.finish().expect(1).err()).contains(symptom, "provider hsha ready");
        assertThat(product.cells())
                .extracting(cell -> cell.get("status").asString())
                .containsExactly("failed", "ok");
        assertThat(Product.runs(provider)).isFalse();
    }

    @Test
    void aProviderThatRunsOutOfMemoryOrCannotStartIsReportedAsSuch() throws IOException {
        Files.writeString(product.path("tiny"), "-Xmx32m");
        Files.writeString(product.path("wrong"), "-XX:+NoSuchFlag");
        Product.Result result = product.run(product.plan("""
                        matrix:
                          path: direct
                        cases:
                          - {provider-jvm: tiny, payload: 4m, concurrency: 32}
                          - {provider-jvm: wrong}
                          - {}
                        rounds: 1
                        duration: 1s
                        """)).expect(1);

        assertThat(result.err()).contains("OutOfMemoryError", "NoSuchFlag");
        assertThat(product.cells())
                .extracting(cell -> cell.get("status").asString() + " " + cell.at("/provider/oom"))
                .containsExactly("failed true", "failed false", "ok false");
        assertThat(Product.findings(product.cells().get(0))).containsExactly("oom");
    }
}
