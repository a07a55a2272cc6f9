package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class RehearseIT extends EndToEnd {
    @Test
    void aStopThatLosesCallsFailsTheGateAndTheStoredRunSaysTheSame() throws IOException {
        String provider = Product.HOME.resolve("rpcbench")
                + " provider --provider-jvm brisk --workload sleep:1s --workers 200 --port {{port}}";

        Product.Result result = product.run(
                        "rehearse",
                        provider,
                        "--url",
                        "thrift://127.0.0.1:{{port}}",
                        "--rate",
                        "30",
                        "--slo",
                        "p99<20s",
                        "--timeout",
                        "30s",
                        "--starts",
                        "1",
                        "--out",
                        "out",
                        "--json",
                        "result.json")
                .expect(1);

        JsonNode json = Json.MAPPER.readTree(product.path("result.json"));
        assertThat(json.at("/start/passed").asBoolean()).isTrue();
        assertThat(json.at("/stop/failed").asLong()).isPositive();
        assertThat(result.err()).contains("rehearsed in about");
        assertThat(product.run("report", "out").out()).contains("A new instance fails no call", "SIGTERM loses");
    }
}
