package rpcbench.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;

class DecisionKeysTest {
    private static final String MATRIX = "matrix: {server: [hsha, netty], client: [pooled, per-call]}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "seed: 1|true",
                "rounds: 4|false",
                "forks: 2|false",
                "duration: 1s|false",
                "requests: 50|false",
                "rounds: Auto|true"
            })
    void aPlanRacesInShortTurnsUnlessItSaysHowMuchToMeasure(String key, boolean race) throws IOException {
        Plan plan = read(key);
        assertThat(plan.decision().race()).isEqualTo(race);
        assertThat(plan.decision().shortTurns()).isEqualTo(race);
        assertThat(read(PlanWriter.yaml(plan), "")).isEqualTo(plan);
    }

    @Test
    void aBudgetAsksForARaceUnlessRoundsIsANumber() throws IOException {
        assertThat(read("duration: 1s\nbudget: 1m").decision().race()).isTrue();
        assertThat(read("rounds: 2\nbudget: 1m").decision().race()).isFalse();
    }

    @Test
    void theFileAndSetGiveTheSameKeysAndTheyReadBack() throws IOException {
        Plan plan = read("seed: 1\nwithin: 2.5 %\nbudget: 90 sec\nslice: 20ms\ncompare: [Server, client]");
        assertThat(plan.decision())
                .isEqualTo(new DecisionSpec(
                        true, 0.025, Duration.ofSeconds(90), true, Duration.ofMillis(20), List.of("server", "client")));
        assertThat(read(MATRIX, "seed: 1", "within=2.5%", "budget=90s", "slice=20ms", "compare=server, client"))
                .isEqualTo(plan);
        assertThat(read(PlanWriter.yaml(plan), "")).isEqualTo(plan);
        assertThat(Json.MAPPER.readValue(Json.pretty(plan), Plan.class)).isEqualTo(plan);
        Plan windows = read("slice: off");
        assertThat(read(PlanWriter.yaml(windows), "").decision().shortTurns()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "within: 5|not a percentage",
                "within: 0%|allowed: 0.1% to 50%",
                "budget: 60|with its unit",
                "slice: 1m|out of range",
                "compare: cleint|did you mean \"client\""
            })
    void aValueThatCannotBeMeantIsRefusedWithItsLine(String key, String cause) {
        assertThatThrownBy(() -> read(key))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("plan.yaml:2:")
                .hasMessageContaining(cause);
    }

    private Plan read(String keys) throws IOException {
        return read(MATRIX, keys);
    }

    private Plan read(String matrix, String keys, String... overrides) throws IOException {
        return PlanReader.of(Files.writeString(folder.resolve("plan.yaml"), matrix + keys), List.of(overrides), null)
                .plan();
    }
}
