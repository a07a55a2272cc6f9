package rpcbench.runner.hosts;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import rpcbench.core.Json;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.PodSpec;
import tools.jackson.databind.SerializationFeature;

/**
 * The pods of one run.
 *
 * @param run labels them, so that they keep apart from each other and not from another run's
 * @param deadline after which the cluster ends them, whatever has become of the harness
 */
public record Pods(String run, Duration deadline) {
    /** Named in every command, since a service mesh may add containers of its own. */
    static final String CONTAINER = "agent";

    private static final int NOBODY = 65_534;

    public static Pods lasting(Duration deadline) {
        return new Pods(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()), deadline);
    }

    String name(HostSpec host) {
        return "rpcbench-" + run + "-" + host.name();
    }

    /** The container only sleeps: the agent arrives by {@code kubectl exec}, so any JDK image will do. */
    public String manifest(HostSpec host) {
        PodSpec pod = requireNonNull(host.kubernetes());
        String role = host.name().substring(0, host.name().indexOf('-'));
        Map<String, String> size = Map.of("cpu", pod.cpu(), "memory", pod.memory());
        Map<String, Object> metadata = new HashMap<>(Map.of(
                "name",
                name(host),
                "labels",
                Map.of("app.kubernetes.io/name", "rpcbench", "rpcbench/run", run, "rpcbench/role", role)));
        Optional.ofNullable(pod.namespace()).ifPresent(namespace -> metadata.put("namespace", namespace));
        Map<String, Object> container = Map.of(
                "name", CONTAINER,
                "image", pod.image(),
                "command", List.of("sleep", String.valueOf(deadline.toSeconds())),
                "resources", Map.of("requests", size, "limits", size),
                "volumeMounts", List.of(Map.of("name", "tmp", "mountPath", "/tmp")),
                "securityContext",
                        Map.of("allowPrivilegeEscalation", false, "capabilities", Map.of("drop", List.of("ALL"))));
        List<Object> apart = List.of(
                apartFrom(
                        100,
                        Map.of(
                                "rpcbench/run",
                                run,
                                "rpcbench/role",
                                role.equals("provider") ? "consumer" : "provider")),
                apartFrom(1, Map.of("rpcbench/run", run)));
        Map<String, Object> spec = Map.of(
                "restartPolicy", "Never",
                "activeDeadlineSeconds", deadline.toSeconds(),
                "terminationGracePeriodSeconds", 0,
                "automountServiceAccountToken", false,
                "securityContext",
                        Map.of(
                                "runAsNonRoot",
                                true,
                                "runAsUser",
                                NOBODY,
                                "runAsGroup",
                                NOBODY,
                                "seccompProfile",
                                Map.of("type", "RuntimeDefault")),
                "affinity", Map.of("podAntiAffinity", Map.of("preferredDuringSchedulingIgnoredDuringExecution", apart)),
                "volumes", List.of(Map.of("name", "tmp", "emptyDir", Map.of())),
                "containers", List.of(container));
        return Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .writeValueAsString(Map.of("apiVersion", "v1", "kind", "Pod", "metadata", metadata, "spec", spec));
    }

    private static Map<String, Object> apartFrom(int weight, Map<String, String> labels) {
        return Map.of(
                "weight",
                weight,
                "podAffinityTerm",
                Map.of("topologyKey", "kubernetes.io/hostname", "labelSelector", Map.of("matchLabels", labels)));
    }
}
