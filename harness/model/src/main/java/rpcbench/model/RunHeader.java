package rpcbench.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.model.plan.Plan;

/**
 * What a run set out to do, and on what.
 *
 * @param command what repeats it
 * @param profiles the text of each JVM profile, so that a resumed run uses the same flags
 * @param flameGraphs whether each cell gets an extra, profiled trial
 * @param hosts empty for a run that was imported
 * @param search for a capacity run
 * @param files a digest of each file that its targets name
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
        List<HostFacts> hosts,
        @Nullable CapacityGoal search,
        Map<String, String> files) {
    public static final int FORMAT = 1;

    /** A header stored without files has none. */
    public RunHeader {
        files = Objects.requireNonNullElse(files, Map.of());
    }

    public RunHeader(
            int format,
            Instant started,
            String command,
            String commit,
            Map<String, String> libraries,
            Plan plan,
            Map<String, String> profiles,
            boolean flameGraphs,
            List<HostFacts> hosts) {
        this(format, started, command, commit, libraries, plan, profiles, flameGraphs, hosts, null, Map.of());
    }

    public boolean isImported() {
        return hosts.isEmpty();
    }

    public RunHeader with(Plan changed) {
        return new RunHeader(
                format, started, command, commit, libraries, changed, profiles, flameGraphs, hosts, search, files);
    }

    public RunHeader with(CapacityGoal goal) {
        return new RunHeader(
                format, started, command, commit, libraries, plan, profiles, flameGraphs, hosts, goal, files);
    }

    public HostFacts host(String name) {
        return hosts.stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
