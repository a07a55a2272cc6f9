package rpcbench.model.plan;

import java.util.List;

/** Where providers and consumers run. A role with no hosts runs on this machine. */
public record Hosts(List<HostSpec> providers, List<HostSpec> consumers) {
    public static final Hosts NONE = new Hosts(List.of(), List.of());

    /** The host of a cell's n-th provider. Past the last host, the count starts again. */
    public HostSpec provider(int index) {
        return providers.isEmpty() ? HostSpec.LOCAL : providers.get(index % providers.size());
    }

    public HostSpec consumer(int index) {
        return consumers.isEmpty() ? HostSpec.LOCAL : consumers.get(index % consumers.size());
    }
}
