package rpcbench.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

class TargetsTest {
    @TempDir
    private Path folder;

    @Test
    void aPlanHoldsNoCredentialAndACellNoKeyThatATargetIgnores() throws IOException {
        PlanReader reader = read("""
                target:
                  url: https://me:hunter22@a.test/x;jsessionid=sess1234?token=tok12345&bare1234
                  headers: {X-Key: key12345, Accept: text/plain}
                  mix:
                    - {method: POST, data: {id: 7, name: "7", tags: [a]}, weight: 3}
                    - {path: "/y?key=path1234", headers: "Cookie: c=cook1234"}
                matrix: {server: [hsha, netty], concurrency: [1, 2]}
                """);
        Plan plan = reader.plan();

        assertThat(plan.cells())
                .hasSize(2)
                .allMatch(cell -> cell.providers() == 0
                        && !cell.viaConsumer()
                        && !cell.has(Keys.SERVER)
                        && !cell.has(Keys.PAYLOAD));
        assertThat(Json.pretty(plan) + PlanWriter.yaml(plan))
                .doesNotContain("hunter22", "1234", "bWU6")
                .contains("text/plain");
        Target live = reader.targets().live().values().iterator().next();
        assertThat(live.methods().get(0).get(TargetKey.DATA)).isEqualTo("{\"id\":7,\"name\":\"7\",\"tags\":[\"a\"]}");
        assertThat(live.methods().get(1).all(TargetKey.HEADERS)).contains("X-Key: key12345", "Cookie: c=cook1234");
        assertThat(Credentials.scrubber(live).apply("bad key12345, tok12345 for text/plain"))
                .isEqualTo("bad REDACTED, REDACTED for text/plain");
        assertThat(Targets.of(plan).live()).isEqualTo(reader.targets().live());
    }

    @Test
    void theWrittenPlanGivesTheSameCells() throws IOException {
        Plan plan = read("""
                target:
                  - {url: "thrift://a.test:1", idl: a.thrift, method: A.b, protocol: compact}
                  - {url: "thrift://a.test:1", idl: a.thrift, method: A.c}
                matrix: {rate: [10, 20]}
                """).plan();

        assertThat(plan.cells())
                .extracting(cell -> cell.text(Keys.PROTOCOL))
                .containsExactly("compact", "compact", "binary", "binary");
        assertThat(read(PlanWriter.yaml(plan)).plan().cells()).isEqualTo(plan.cells());
    }

    @Test
    void aSlowTailSurvivesTheCommasOfAListAndOfSet() throws IOException {
        List<String> expected = List.of("sleep:5ms,1%:500ms", "none");

        assertThat(read("matrix: {workload: [sleep:5ms,1%:500ms, none]}").plan().cells())
                .extracting(cell -> cell.text(Keys.WORKLOAD))
                .isEqualTo(expected);
        assertThat(read("name: x", "workload=Sleep:5 ms, 1.0 %: 0.5s,none")
                        .plan()
                        .cells())
                .extracting(cell -> cell.text(Keys.WORKLOAD))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "target: {url: 'http://a.test', transport: framed} | transport is for thrift:// URLs",
                "target: {url: 'http://a.test', metod: GET} | did you mean \"method\"",
                "target: {method: GET} | url is missing",
                "handler: {jar: a.jar, service: A} | class is missing",
                "target: {url: 'http://a.test', data: &a [*a]} | too deep"
            })
    void aFaultyTargetIsRefusedWithItsLine(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml).plan())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("plan.yaml:1: ")
                .hasMessageContaining(message);
    }

    private PlanReader read(String yaml, String... changes) throws IOException {
        return PlanReader.of(Files.writeString(folder.resolve("plan.yaml"), yaml), List.of(changes), null);
    }
}
