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
 * @param hosts empty if rpcbench measured nothing itself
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
        Map<String, String> files) {
    /** The version of the run folder. {@link Format1} reads the one before it. */
    public static final int FORMAT = 2;

    public RunHeader with(Plan changed) {
        return new RunHeader(format, started, command, commit, libraries, changed, profiles, flameGraphs, hosts, files);
    }

    public HostFacts host(String name) {
        return hosts.stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
