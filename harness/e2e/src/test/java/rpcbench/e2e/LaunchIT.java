package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plans that start a service. The service is the bundled provider, started by its own command line. */
@Tag("slow")
class LaunchIT extends EndToEnd {
    private static final String PROVIDER = Product.HOME.resolve("rpcbench") + " provider --provider-jvm brisk  --port";

    @Test
    void aServiceThatExitsOrNeverListensFailsItsOwnCellWithItsLastLines() throws IOException {
        Files.writeString(product.path("start.sh"), """
                echo "started as $1 with $SECRET"
                case $1 in exits) exit 3 ;; silent) sleep 60 ;; esac
                exec %s "$PORT"
                """.formatted(PROVIDER));
        String[] plan = product.plan("""
                launch:
                  command: sh start.sh {{mode}}
                  options: {mode: [exits, silent, 'works; touch planted']}
                  env: {SECRET: hunter2secret}
                  start-timeout: 12s
                target: 'thrift://127.0.0.1:{{port}}'
                rounds: 1
                duration: 500ms
                """, "--dry-run");
        assertThat(product.run(plan).expect(0).out()).contains("sh start.sh 'works; touch planted'");

        Product.Result result = product.run("run", "plan.yaml", "--out", "out").expect(1);
        assertThat(result.err())
                .contains("exited with code 3", "started as exits with REDACTED", "did not listen on port");
        assertThat(product.cells())
                .extracting(cell -> cell.get("status").asString())
                .containsExactly("failed", "failed", "ok");
        assertThat(product.path("planted")).doesNotExist();
        assertThat(product.path("out/logs/service-1-3.log")).content().contains("ready on");
        product.exec("grep", "-r", "hunter2secret", "out").finish().expect(1);
    }

    @Test
    void killingTheHarnessAndItsAgentEndsTheServiceItsChildrenAndItsDaemon() throws IOException {
        Product.require("setsid");
        Product.Running run = product.start(product.plan("""
                launch:
                  command: setsid -f sh -c 'echo $$ >daemon; exec sleep 601'; sleep 600 & %s {{port}}; echo ended
                target: 'thrift://127.0.0.1:{{port}}'
                rounds: 100
                duration: 200ms
                """.formatted(PROVIDER)));
        run.awaitOutput("trial 1/");
        ProcessHandle daemon = ProcessHandle.of(
                        Long.parseLong(Files.readString(product.path("daemon")).strip()))
                .orElseThrow();
        List<ProcessHandle> children =
                Stream.concat(run.process().descendants(), Stream.of(daemon)).toList();
        assertThat(children).contains(run.child("/sleep 600"));
        run.child("AgentMain").destroyForcibly();
        run.process().destroyForcibly();
        await().until(() -> children.stream().noneMatch(Product::runs));
    }
}
