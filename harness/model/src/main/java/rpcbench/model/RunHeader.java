package rpcbench.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import rpcbench.model.plan.Plan;

/**
 * What a run set out to do, and on what.
 *
 * @param command what repeats it
 * @param profiles the text of each JVM profile, so that a resumed run uses the same flags
 * @param flameGraphs whether each cell gets an extra, profiled trial
 */
public record RunHeader(
        int format,
        Instant started,
        String command,
        String commit,
        Map<String, String> libraries,
        Plan plan,
        Map<String, String> profiles,
        boolean flameGraphs,
        List<HostFacts> hosts) {
    public static final int FORMAT = 1;

    public HostFacts host(String name) {
        return hosts.stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
