package rpcbench.model.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanWarningsTest {
    @TempDir
    Path folder;

    @Test
    void aCommaThatMayGroupThousandsIsPointedOut() throws IOException {
        assertThat(read("name: a", "rate=1,500").warnings())
                .singleElement()
                .asString()
                .contains("two values, 1 and 500", "write 1500");
        assertThat(read("matrix: {rate: [12,500]}").warnings())
                .singleElement()
                .asString()
                .contains("plan.yaml:1: rate 12,500");
        assertThat(read("matrix: {rate: [1, 500]}", "concurrency=64,256", "workers=1, 200")
                        .warnings())
                .isEmpty();
    }

    @Test
    void neitherRequestsNorDurationIsDroppedSilently() throws IOException {
        assertThatThrownBy(() -> read("name: a", "requests=5", "Duration=1s").plan())
                .hasMessageContaining("not both");
        assertThat(read("duration: 1s", "requests=5").warnings())
                .containsExactly("--set requests replaces the plan's duration");
    }

    @Test
    void aShellVariableIsPointedOutWithoutTheRestOfItsHeader() throws IOException {
        assertThat(read("target: {url: 'http://127.0.0.1/', headers: 'Authorization: secret ${TOKEN}'}")
                        .warnings())
                .singleElement()
                .asString()
                .contains("plan.yaml:1: ${TOKEN} in the headers is sent as it is written")
                .doesNotContain("secret");
    }

    @Test
    void aLineThatIsNotJsonIsPointedOutForHttp() throws IOException {
        Files.writeString(folder.resolve("a.jsonl"), "{\"a\": 1}\n\n{\"a\": 2},\n");

        assertThat(read("target: {url: 'http://127.0.0.1/', data: '@a.jsonl'}").warnings())
                .singleElement()
                .asString()
                .endsWith("a.jsonl:3: this line is not JSON, and is sent as it is");
    }

    private PlanReader read(String yaml, String... overrides) throws IOException {
        return PlanReader.of(Files.writeString(folder.resolve("plan.yaml"), yaml), List.of(overrides), null);
    }
}
