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
import rpcbench.core.Endpoint;
import rpcbench.core.Json;
import rpcbench.model.service.ServiceCommand;

class LaunchOptionsTest {
    private static final String PLAN = """
            target: 'http://127.0.0.1:{{port}}/find'
            launch:
              command: java {{gc}} -jar shop.jar --port {{port}} --threads {{threads}}
              options:
                gc: [-XX:+UseG1GC, -XX:+UseParallelGC]
                threads: [16, 64, 200]
            """;

    @TempDir
    Path folder;

    @Test
    void optionsMultiplyTheCellsAndTheStoredPlanGivesTheSameOnes() throws IOException {
        Plan plan = read(PLAN.replace("\n", "\r\n"));
        assertThat(plan.cells()).hasSize(6);
        assertThat(new ServiceCommand(plan.targets().get("gc=-XX:+UseParallelGC threads=64")).command("127.0.0.1", 9))
                .isEqualTo("java -XX:+UseParallelGC -jar shop.jar --port 9 --threads 64");
        assertThat(read(PlanWriter.yaml(plan)).targets()).isEqualTo(plan.targets());
    }

    @Test
    void theEnvironmentIsNotStored() throws IOException {
        Plan plan = read(PLAN + "  env: {DB_Password: hunter2secret}\n");
        assertThat(PlanWriter.yaml(plan) + Json.pretty(plan))
                .contains("DB_Password")
                .doesNotContain("hunter2secret");
    }

    @Test
    void aDriverOnAnotherHostCallsTheServicesHostInPlaceOfLoopback() throws IOException {
        ServiceCommand command =
                new ServiceCommand(read(PLAN).targets().values().iterator().next());
        Endpoint service = new Endpoint(Endpoint.Scheme.THRIFT, "shop-host", 81);
        assertThat(command.runningAt(service, false).endpoint()).hasToString("http://shop-host:81/find");
        assertThat(command.runningAt(service, true).endpoint()).hasToString("http://127.0.0.1:81/find");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "threads: [|port: [|the name port is reserved",
                "{{gc}}|{{GC}}|the command has no {{gc}}",
                "shop.jar|{{jar}}|options has no such name",
                "1:{{port}}|1:8080|the URL needs {{port}}",
                "64, 200|1,000|write 1000",
                "target:|name:|launch needs a target"
            })
    void aPlanThatWouldNotMeasureWhatItSaysIsRefused(String from, String to, String cause) {
        assertThatThrownBy(() -> read(PLAN.replace(from, to)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    private Plan read(String yaml) throws IOException {
        return PlanReader.of(Files.writeString(folder.resolve("plan.yaml"), yaml), List.of(), null)
                .plan();
    }
}
