package rpcbench.runner.processes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.plan.DecisionSpec;
import rpcbench.model.plan.Goal;
import rpcbench.model.plan.Hosts;
import rpcbench.model.plan.Plan;

class MemoryBatchesTest {
    @Test
    void cellsThatShareAProviderStayTogetherWhenMemoryForcesBatches() {
        List<Settings> cells = Stream.of("hsha 1k", "dubbo 1k", "netty 1k", "hsha 2k")
                .map(cell -> Settings.of(Map.of("server", cell.split(" ")[0], "payload", cell.split(" ")[1]))
                        .resolved())
                .toList();
        Plan plan = new Plan(
                "test",
                cells,
                List.of(),
                1,
                1,
                null,
                null,
                null,
                Duration.ZERO,
                1,
                Hosts.NONE,
                Map.of(),
                DecisionSpec.FIXED,
                Goal.RANK);
        HostFacts host = new HostFacts(
                "local",
                "m",
                "cpu",
                List.of(0),
                1,
                16L << 30,
                9L << 30,
                "os",
                "java",
                17,
                1024,
                null,
                null,
                null,
                Map.of(),
                null);
        MemoryBatches batches = new MemoryBatches(
                plan, Map.of("g1-2g", "# not -Xmx64g\n-Xms2g -Xmx2G", "g1-4g", "-Xmx4096m"), spec -> host);
        assertThat(batches.split(List.of(0, 1, 2, 3))).containsExactly(List.of(0, 1, 3), List.of(2));
    }
}
