package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.FailureKind;
import rpcbench.model.LoadResult;

/** Against nginx, which by default ends every connection in good order after a number of requests. */
class NginxTargetTest extends Targeted {
    @ParameterizedTest
    @CsvSource({"false, 1", "false, 8", "true, 1", "true, 16"})
    void requestsThatAClosingServerDidNotTakeAreSentAgainAndRunOnce(boolean http2, int pipeline) throws Exception {
        int port = serve(http2);

        LoadResult result = load("url: 'http://127.0.0.1:" + port + "/', http2: " + http2, 500, "pipeline=" + pipeline);

        assertThat(result.detail().examples()).isEmpty();
        assertThat(result.ok()).isEqualTo(500);
        assertThat(result.notKeptAlive()).isGreaterThanOrEqualTo(500 / 25 - 2);
        await().until(() -> Files.readAllLines(folder.resolve("access.log")).size() == 500);
    }

    @Test
    void aPortThatSpeaksAnotherVersionFailsEveryRequest() throws Exception {
        LoadResult result = load("url: 'http://127.0.0.1:" + serve(false) + "/', http2: true", 10);

        assertThat(result.errors()).containsOnly(entry(FailureKind.RESET, 10L));
    }

    /** Skips the test without nginx, but fails it in CI, which installs it. */
    private int serve(boolean http2) throws IOException {
        Optional<Path> nginx = Stream.concat(
                        Arrays.stream(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin"))
                .map(entry -> Path.of(entry, "nginx"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(nginx.isPresent() || "true".equals(System.getenv("CI")), "nginx is not installed");
        int port = freePort();
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                master_process off;
                pid nginx.pid;
                events {}
                http {
                  access_log access.log;
                  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
                  keepalive_requests 25;
                  server { listen 127.0.0.1:%d %s; location / { return 200 true; } }
                }
                """.formatted(port, http2 ? "http2" : ""));
        Process server = new ProcessBuilder(
                        nginx.orElseThrow().toString(),
                        "-e",
                        "error.log",
                        "-p",
                        folder.toString(),
                        "-c",
                        config.toString())
                .start();
        servers.add(() -> server.destroyForcibly().waitFor());
        await().until(() -> Files.exists(folder.resolve("nginx.pid")));
        return port;
    }
}
