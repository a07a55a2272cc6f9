package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.findings.FindingId;
import tools.jackson.databind.JsonNode;

/** Limits and faults planted for real, and the finding that each must get. */
@Tag("slow")
class FindingsIT extends EndToEnd {
    private static final List<String> FAULTS = Arrays.stream(FindingId.values())
            .filter(id -> id.kind() == FindingId.Kind.FAULT)
            .map(FindingId::toString)
            .toList();

    @Test
    void thePitfallsPlanNamesEachClassicFailureAndNoneInHealthyCells() throws IOException {
        product.run(
                        "run",
                        "pitfalls",
                        "--set",
                        "rounds=1",
                        "--set",
                        "provider-jvm=brisk",
                        "--set",
                        "consumer-jvm=brisk",
                        "--out",
                        "out")
                .expect(0);

        JsonNode cells = product.cells();
        for (int healthy : List.of(0, 1, 8, 9)) {
            assertThat(Product.findings(cells.get(healthy))).doesNotContainAnyElementsOf(FAULTS);
        }
        assertThat(evidence(2, "provider-down")).contains("Connection refused");
        assertThat(evidence(3, "out-of-sequence")).contains("out of sequence");
        assertThat(evidence(4, "ports")).contains("no free source port");
        assertThat(evidence(5, "open-files")).contains("the provider had").doesNotContain("consumer");
        assertThat(evidence(6, "open-files")).contains("the consumer had").doesNotContain("provider");
        assertThat(evidence(7, "accept-queue")).contains("connects timed out");
        assertThat(evidence(9, "past-knee")).contains("concurrency from 8 to 64");
        assertThat(cells).noneMatch(cell -> Product.findings(cell).contains("count-mismatch"));
    }

    /** What limits a provider depends on what else uses its cores. */
    @Tag("alone")
    @Test
    void eachPlantedLimitIsNamed() throws IOException {
        Files.writeString(product.path("cramped"), "-XX:+UseSerialGC -Xmx48m -Xmn1m");
        product.run(product.plan("""
                        matrix:
                          workload: sleep:50ms
                        cases:
                          - {path: direct, workers: 2}
                          - {path: direct, server: nonblocking, concurrency: 3}
                          - {pool-size: 2}
                          - {consumer-threads: 2}
                          - {path: direct, workload: "sum:3000000"}
                          - {path: direct, timeout: 20ms}
                          - {path: direct, providers: 2, balance: sticky}
                          - {path: direct, workload: none, payload: 1m, concurrency: 2, provider-jvm: cramped}
                          - {path: direct, server: thread-pool, workers: 2, timeout: 500ms}
                          - {path: direct, rate: 200, concurrency: 2, timeout: 500ms}
                          - {path: direct, concurrency: 2}
                        rounds: 1
                        duration: 1s
                        warmup: 1s
                        """)).expect(0);

        assertThat(evidence(0, "provider-workers")).contains("all 2 workers were busy");
        assertThat(evidence(1, "provider-selector")).contains("handlers run on the selector");
        assertThat(evidence(2, "client-pool")).contains("2 pooled connections");
        assertThat(evidence(3, "consumer-threads")).contains("all 2 consumer threads");
        assertThat(evidence(4, "provider-cpu")).contains("CPU a call");
        assertThat(evidence(5, "timeouts")).contains("within 20ms");
        assertThat(evidence(6, "skewed-providers")).contains("100%, 0%");
        assertThat(evidence(7, "gc")).contains("the provider was paused");
        assertThat(evidence(8, "provider-workers")).contains("held by a connection");
        assertThat(evidence(9, "client-pool")).contains("generator's 2 connections");
        assertThat(Product.findings(product.cells().get(10))).isSubsetOf("not-warm", "noisy");
        JsonNode split = product.cells().get(2).get("time_split_ms");
        assertThat(split.get("handler").asDouble()).isGreaterThanOrEqualTo(50);
        assertThat(split.get("pool_wait").asDouble())
                .isGreaterThan(split.get("handler").asDouble());
    }

    private String evidence(int cell, String id) {
        JsonNode found = product.cells().get(cell);
        assertThat(Product.findings(found)).as(found.toString()).contains(id);
        return found.get("findings")
                .get(Product.findings(found).indexOf(id))
                .get("evidence")
                .asString();
    }
}
