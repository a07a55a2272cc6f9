package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The keys that change a cell's surroundings. A busy machine only adds time, so the checks are lower bounds. */
@Tag("slow")
class RoundTripIT {
    @Test
    void aCallWaitsOneRoundTripAndANewConnectionAnotherOnBothPaths(@TempDir Path folder) throws IOException {
        try (Product product = new Product(folder)) {
            product.run(product.plan("""
                            matrix:
                              server: hsha
                              workload: cpu:100us+sleep:10ms
                              concurrency: 1
                              rtt: 40ms
                            cases:
                              - {client: [pooled, per-call]}
                              - {path: direct, keep-alive: [true, false]}
                            rounds: 1
                            requests: 8
                            """, "--set", "provider-java=" + System.getProperty("java.home")))
                    .expect(0);

            assertThat(product.cells()).hasSize(4);
            for (JsonNode cell : product.cells()) {
                boolean connectsForEachCall =
                        cell.at("/settings/client").asString("").equals("per-call")
                                || !cell.at("/settings/keep-alive").asBoolean();
                assertThat(cell.at("/latency_ms/min").asDouble())
                        .as(cell.get("label").asString())
                        .isGreaterThan(connectsForEachCall ? 88 : 49);
            }
        }
    }

    @Test
    void aProviderJavaThatIsNoJdkIsRefusedBeforeTheRun(@TempDir Path folder) throws IOException {
        try (Product product = new Product(folder)) {
            assertThat(product.run("run", "--set", "provider-java=" + folder, "--out", "out")
                            .expect(2)
                            .err())
                    .contains("cannot run provider-java: there is no program " + folder.resolve("bin/java"));
        }
    }
}
