package rpcbench.runner.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.PodSpec;

class PodHostTest {
    @Test
    void aCommandNamesTheContainerOfTheManifestSoThatASidecarDoesNotGetIt() {
        PodSpec pod = new PodSpec(null, null, "image", "1", "1Gi", "1m");
        HostSpec host = new HostSpec("provider-host-1", null, pod, null, null, null, null, null);
        Pods pods = new Pods("run", Duration.ofHours(1));
        String container = Json.MAPPER
                .readTree(pods.manifest(host))
                .at("/spec/containers/0/name")
                .asString();

        assertThat(new PodHost(host, pod, pods).command(List.of("true")))
                .containsSubsequence("exec", "--container=" + container, "--", "true");
    }
}
