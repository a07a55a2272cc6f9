package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** A real API server and scheduler, with KWOK for the kubelet, used under the Role that the docs give. */
@Tag("slow")
class ClusterLabIT extends EndToEnd {
    private static final String PODS = """
            hosts:
              providers: {kubernetes: {namespace: bench, cpu: 1, memory: 2Gi}}
              consumers: {kubernetes: {namespace: bench, cpu: 1, memory: 2Gi}}
            """;

    private static Lab cluster;

    @BeforeAll
    static void build(@TempDir Path folder) throws IOException {
        cluster = Lab.up(
                "cluster.sh", folder, "ip", "openssl", "etcd", "kube-apiserver", "kube-scheduler", "kubectl", "kwok");
    }

    @AfterAll
    static void remove() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void useCluster() {
        Lab.use(product, cluster);
    }

    @AfterEach
    void noPodAndNoProcessIsLeft() {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> pods().isEmpty() && cluster.processes().isEmpty());
    }

    @Test
    void theSamePlanRunsInPodsWithTheProviderOnANodeOfItsOwn() throws IOException {
        product.run(product.plan(SshLabIT.THREE_CONSUMERS + PODS, "--set", "consumers=3"))
                .expect(0);

        JsonNode cell = product.cells().get(0);
        assertThat(cell.get("consumers")).hasSize(3);
        assertThat(cell.at("/requests/ok").asLong())
                .isPositive()
                .isEqualTo(cell.at("/provider/calls").asLong());
        List<String> nodes = product.json("out/summary.json")
                .at("/environment/hosts")
                .valueStream()
                .map(host -> host.get("node").asString())
                .toList();
        assertThat(nodes).hasSize(4).allMatch(node -> node.startsWith("node-"));
        assertThat(nodes.subList(1, 4)).doesNotContain(nodes.get(0));
    }

    @Test
    void aPodThatStaysPendingOrIsRefusedIsNamedWithTheClustersReason() throws IOException {
        String hosts = """
                hosts:
                  providers: {kubernetes: {namespace: bench, cpu: 999, wait: 3s}}
                  consumers: {kubernetes: {namespace: default}}
                """;
        assertThat(product.run(product.plan(SshLabIT.THREE_CONSUMERS + hosts))
                        .expect(1)
                        .err())
                .contains(
                        "provider-host-1 stays pending",
                        "Insufficient cpu",
                        "consumer-host-1 was refused",
                        "forbidden");
    }

    @Test
    void anEvictedPodFailsItsTrialWithTheClustersReason() throws IOException {
        Product.Running run = product.start(
                product.plan(SshLabIT.THREE_CONSUMERS + PODS, "--set", "path=direct", "--set", "rounds=30"));
        run.awaitOutput("trial 1/30");
        // A kubelet marks the pod and kills its processes; KWOK does neither.
        String status =
                "{\"status\": {\"phase\": \"Failed\", \"reason\": \"Evicted\", \"message\": \"The node was low on memory.\"}}";
        for (String pod : pods()) {
            cluster.run(
                    "admin",
                    "patch",
                    pod,
                    "--namespace=bench",
                    "--subresource=status",
                    "--type=merge",
                    "--patch=" + status);
        }
        cluster.processes().forEach(ProcessHandle::destroyForcibly);

        assertThat(run.finish().expect(1).err()).contains("was lost", "Evicted The node was low on memory.");
    }

    @Test
    void whenTheHarnessIsKilledProcessesEndAndPodsCarryADeadline() throws IOException {
        Product.Running run = product.start(
                product.plan(SshLabIT.THREE_CONSUMERS + PODS, "--set", "path=direct", "--set", "rounds=30"));
        run.awaitOutput("trial 1/30");
        run.process().destroyForcibly();
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> cluster.processes().isEmpty());

        JsonNode left = Json.MAPPER
                .readTree(cluster.run("admin", "get", "pods", "--namespace=bench", "--output=json"))
                .get("items");
        assertThat(left)
                .hasSize(2)
                .allMatch(pod -> pod.at("/spec/activeDeadlineSeconds").asInt() > 0
                        && pod.at("/status/qosClass").asString().equals("Guaranteed"));
        cluster.run("admin", "delete", "pods", "--namespace=bench", "--all");
    }

    @Test
    void aDryRunPrintsManifestsAndCreatesNothing() throws IOException {
        String out = product.run(product.plan(SshLabIT.THREE_CONSUMERS + PODS, "--set", "consumers=3", "--dry-run"))
                .expect(0)
                .out();
        assertThat(Arrays.stream(out.split("---\n")).skip(1).map(Json.MAPPER::readTree))
                .hasSize(4)
                .allMatch(pod -> pod.at("/spec/securityContext/runAsNonRoot").asBoolean());
    }

    private static List<String> pods() throws IOException {
        return cluster.run("admin", "get", "pods", "--all-namespaces", "--output=name")
                .lines()
                .toList();
    }
}
