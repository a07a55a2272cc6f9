package rpcbench.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.ClientKind;
import rpcbench.core.settings.Keys;

class PlanReaderTest {
    private static final String PLAN = """
            name: pooling
            matrix:
              server: [threaded-selector, hsha]
              client: [pooled, per-call]
              payload: [1k, 100k]
            cases:
              - {concurrency: 10}
              - {concurrency: 20, payload: 100k}
            rounds: 8
            duration: 1s
            seed: 7
            """;

    @TempDir
    Path folder;

    @Test
    void listsMultiplyAndEachCaseReplacesKeys() throws IOException {
        Plan plan = read(PLAN);
        assertThat(plan.cells()).hasSize(12);
        assertThat(plan.cells())
                .filteredOn(cell -> cell.get(Keys.CONCURRENCY) == 20)
                .hasSize(4)
                .allMatch(cell -> cell.get(Keys.PAYLOAD) == 102_400);
    }

    @Test
    void setReplacesAKeyInTheCasesToo() throws IOException {
        Plan plan = read(PLAN, "payload=2k", "server=dubbo,triple", "requests=500");
        assertThat(plan.cells())
                .hasSize(4)
                .allMatch(cell ->
                        cell.text(Keys.PAYLOAD).equals("2k") && cell.get(Keys.CLIENT) == ClientKind.MULTIPLEXED);
        assertThat(plan.requests()).isEqualTo(500);
        assertThat(plan.duration()).isNull();
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSamePlan() throws IOException {
        String typed = "\ufeff"
                + PLAN.replace("hsha", "HsHa ")
                        .replace("per-call", "Per_Call")
                        .replace("100k", "100 KiB")
                        .replace("rounds", "Rounds")
                        .replace("1s", "1000 ms")
                        .replace("\n", " \r\n");
        assertThat(read(typed)).isEqualTo(read(PLAN));
    }

    @Test
    void everyProblemIsNamedWithItsLineAndTheNearestWord() {
        assertThatThrownBy(() -> read(
                        PLAN.replace("hsha", "hsah").replace("rounds", "ronds").replace("1k,", "9m,")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("plan.yaml:3: server \"hsah\" is unknown; did you mean \"hsha\"?")
                .hasMessageContaining("plan.yaml:5: payload \"9m\" is out of range; allowed: 1b to 4m")
                .hasMessageContaining("plan.yaml:9: key \"ronds\" is unknown; did you mean \"rounds\"?");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{rounds: 1, Rounds: 2}|given twice",
                "{server: hsha}|belongs under \"matrix:\"",
                "{matrix: {rate: [500, 1,000]}}|ambiguous",
                "{matrix: {server: []}}|the list is empty",
                "{matrix: {workload: {sum: 10}}}|no space after its colon",
                "{duration: 1s, requests: 5}|not both",
                "{duration: 5}|with its unit",
                "{matrix: [|not valid YAML",
                "{matrix: {driver: ab, path: direct}}|cannot take the direct path",
                "{hosts: {consumers: [{ssh: -oProxyCommand=x}]}}|is not a destination"
            })
    void aPlanThatCannotBeMeantIsRefusedWithItsCause(String yaml, String cause) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aPlanPastALimitIsRefusedBeforeItIsMultipliedOut() {
        String hundred = IntStream.rangeClosed(1, 100).boxed().toList().toString();
        assertThatThrownBy(
                        () -> read("matrix: {workers: %1$s, queue: %1$s, backlog: %1$s, selectors: %1$s, replica: %1$s}"
                                .formatted(hundred)))
                .hasMessageContaining("past the limit of 256 cells");
        assertThatThrownBy(() -> read("#".repeat(300_000))).hasMessageContaining("past the limit of 256k");
    }

    @Test
    void combinationsThatCannotExistAreDroppedWithTheReason() throws IOException {
        Plan plan = read("matrix: {server: simple, client: [pooled, per-call, shared-locked]}");
        assertThat(plan.cells())
                .extracting(cell -> cell.text(Keys.CLIENT))
                .containsExactly("per-call", "shared-locked");
        assertThat(plan.dropped()).singleElement().asString().contains("simple serves one connection at a time");
    }

    @Test
    void listedHostsSetTheCountsAndOnePodEntryStandsForAllThatAreWanted() throws IOException {
        Plan plan = read("""
                matrix: {providers: [1, 3]}
                hosts:
                  providers: {kubernetes: {namespace: bench, cpu: 2}}
                  consumers: [{ssh: web1}, {ssh: web2, jvm: g1-2g, cpus: 0-1}]
                """);
        assertThat(plan.cells()).allMatch(cell -> cell.get(Keys.CONSUMERS) == 2);
        assertThat(plan.hosts().providers())
                .extracting(HostSpec::name)
                .containsExactly("provider-host-1", "provider-host-2", "provider-host-3");
        assertThat(plan.hosts().consumer(1).cpus()).isEqualTo("0-1");
        assertThat(read(PlanWriter.yaml(plan))).isEqualTo(plan);
    }

    @Test
    void theResolvedPlanReadsBackAsItself() throws IOException {
        Plan plan = read(PLAN, "server=netty,dubbo,nonblocking", "rate=none,0.5");
        assertThat(read(PlanWriter.yaml(plan))).isEqualTo(plan);
    }

    @Test
    void theSeedAloneDecidesTheOrderAndRoundsDiffer() throws IOException {
        List<Integer> cells = IntStream.range(0, 12).boxed().toList();
        assertThat(read(PLAN).shuffled(cells, 1, 1))
                .isEqualTo(read(PLAN).shuffled(cells, 1, 1))
                .isNotEqualTo(read(PLAN).shuffled(cells, 1, 2))
                .containsExactlyInAnyOrderElementsOf(cells);
    }

    @Test
    void slowCallsGetALeadInThatFillsTheQueueAndALongerWindow() throws IOException {
        Plan plan =
                read("matrix: {path: direct, workload: 'sleep:300ms', workers: 10, concurrency: 100, timeout: 10s}");
        Timing timing = Timing.of(plan, plan.cells().get(0));
        assertThat(timing.leadIn()).isGreaterThan(Duration.ofSeconds(3));
        assertThat(timing.window()).isGreaterThanOrEqualTo(Duration.ofSeconds(9));
    }

    private Plan read(String yaml, String... overrides) throws IOException {
        return PlanReader.of(Files.writeString(folder.resolve("plan.yaml"), yaml), List.of(overrides), null)
                .plan();
    }
}
