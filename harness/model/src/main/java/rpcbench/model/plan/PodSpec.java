package rpcbench.model.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The pod of one host. {@code cpu} and {@code memory} are Kubernetes quantities, and are both request and limit.
 *
 * @param patience how long it may stay pending
 */
public record PodSpec(
        @Nullable String context,
        @Nullable String namespace,
        String image,
        String cpu,
        String memory,
        @JsonProperty("wait") String patience) {}
