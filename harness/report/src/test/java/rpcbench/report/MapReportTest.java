package rpcbench.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import rpcbench.report.rank.RankReport;
import tools.jackson.databind.JsonNode;

/** The answer across conditions, on made-up figures like those of the default plan. */
class MapReportTest {
    private static final String DIRECT = " path=direct queue=1000 workers=200 ";
    private static final String LOOP = "server=netty dispatch=event-loop" + DIRECT;
    private static final String NETTY = "server=netty dispatch=workers" + DIRECT;
    private static final String HSHA = "server=hsha" + DIRECT;
    private static final String BLOCKS = "workload=sleep:5ms ";
    private static final String MANY = "concurrency=400";
    private static final String FEW = "concurrency=32";

    private final MadeUpRun run = new MadeUpRun()
            .cell(LOOP + FEW, 30_000)
            .cell(NETTY + FEW, 27_000)
            .cell(HSHA + FEW, 24_000)
            .cell(LOOP + BLOCKS + FEW, 400)
            .cell(NETTY + BLOCKS + FEW, 6000)
            .cell(HSHA + BLOCKS + FEW, 5500)
            .cell(LOOP + BLOCKS + MANY, 400)
            .cell(NETTY + BLOCKS + MANY, 21_200)
            .cell(HSHA + BLOCKS + MANY, 19_000);

    @Test
    void theFirstAnswerIsTheSetupWithTheLeastWorstLossAndSaysWhereTheFastestBreaks() {
        Headline first = run.document().headlines().get(0);

        assertThat(first.statement())
                .matches(
                        "Use netty dispatch=workers. It was at worst (10|9.\\d)% behind, with a handler that computes .*, 1k payloads and 32 connections.");
        assertThat(String.join(" ", first.details()))
                .contains("The best that a library ships is hsha, at worst 20% behind")
                .contains("Never use it with a handler that blocks (sleep:5ms): up to 53 times slower.");
        assertThat(first.snippets().values()).hasSize(2).noneMatch(code -> code.contains("IoThreads"));
        Table map = first.tables().get(0);
        assertThat(map.heading())
                .containsExactly(
                        "setup",
                        "computes, 1k, 32 connections",
                        "blocks, 1k, 32 connections",
                        "blocks, 1k, 400 connections");
        assertThat(map.style(2, 1)).contains("best");
        assertThat(map.style(2, 3)).contains("bad");
    }

    @Test
    void theJsonHoldsTheProvidersKeysAsTextAndNoCondition() {
        JsonNode overall =
                Json.MAPPER.readTree(new RankReport(run.analyse()).json()).get("overall");

        assertThat(overall.get("settings").get("workers").isString()).isTrue();
        assertThat(overall.get("settings").propertyNames())
                .contains("server", "dispatch", "queue")
                .doesNotContain("workload", "payload", "concurrency", "path");
        assertThat(overall.at("/settings/dispatch").asString()).isEqualTo("workers");
        assertThat(overall.get("worst_loss").asDouble()).isCloseTo(0.1, Offset.offset(0.005));
        assertThat(overall.get("worst_question").asString()).contains("sum:10000");
    }

    @Test
    void oneConditionIsNoMap() {
        assertThat(new RankReport(new MadeUpRun()
                                .cell(NETTY + FEW, 2)
                                .cell(HSHA + FEW, 1)
                                .analyse())
                        .fields())
                .isEmpty();
    }
}
