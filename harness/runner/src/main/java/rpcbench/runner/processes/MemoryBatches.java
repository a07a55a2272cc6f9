package rpcbench.runner.processes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.model.HostFacts;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.Plan;

/** Splits cells into groups whose JVMs fit in memory together. */
public final class MemoryBatches {
    private final Plan plan;
    private final Map<String, String> profiles;
    private final Function<HostSpec, HostFacts> facts;

    public MemoryBatches(Plan plan, Map<String, String> profiles, Function<HostSpec, HostFacts> facts) {
        this.plan = plan;
        this.profiles = profiles;
        this.facts = facts;
    }

    /** A host that is asked for more than it has. */
    public record Shortfall(HostSpec host, long neededBytes, long availableBytes) {}

    /** Each cell goes to the first batch that has room for it. */
    public List<List<Integer>> split(List<Integer> cells) {
        List<List<Integer>> batches = new ArrayList<>();
        for (int cell : cells) {
            batches.stream()
                    .filter(batch -> shortfall(Stream.concat(batch.stream(), Stream.of(cell))
                                    .toList())
                            .isEmpty())
                    .findFirst()
                    .ifPresentOrElse(batch -> batch.add(cell), () -> batches.add(new ArrayList<>(List.of(cell))));
        }
        return batches;
    }

    /** Hosts on one machine draw on the same memory, unless each is a pod with a limit of its own. */
    public Optional<Shortfall> shortfall(List<Integer> cells) {
        Map<String, Long> needed = new HashMap<>();
        for (JvmSpec spec : cells.stream()
                .flatMap(cell -> JvmSpec.of(plan, plan.cells().get(cell)).stream())
                .distinct()
                .toList()) {
            HostFacts host = facts.apply(spec.host());
            long total = needed.merge(
                    spec.host().kubernetes() == null ? host.machine() : host.name(),
                    spec.bytes(profiles, host),
                    Long::sum);
            if (total > host.availableBytes()) {
                return Optional.of(new Shortfall(spec.host(), total, host.availableBytes()));
            }
        }
        return Optional.empty();
    }
}
