package rpcbench.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.Plan;

/**
 * What a run set out to do, and on what.
 *
 * @param command what repeats it
 * @param profiles the text of each JVM profile, so that a resumed run uses the same flags
 * @param flameGraphs whether each cell gets an extra, profiled trial
 * @param hosts empty if rpcbench measured nothing itself
 * @param files a digest of each file that its targets name
 * @param loadChoices how the cells that had {@code concurrency: auto} got their numbers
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
        Map<String, String> files,
        List<LoadChoice> loadChoices) {
    /** The version of the run folder. {@link Format1} reads the one before it. */
    public static final int FORMAT = 2;

    /** Runs of earlier releases chose no load. */
    public RunHeader {
        loadChoices = Objects.requireNonNullElse(loadChoices, List.of());
    }

    /** With the chosen number in the plan's cells. */
    public RunHeader with(LoadChoice choice) {
        List<Settings> cells = new ArrayList<>(plan.cells());
        choice.cells().forEach(cell -> cells.set(cell, cells.get(cell).with(Keys.CONCURRENCY, choice.concurrency())));
        List<LoadChoice> choices =
                Stream.concat(loadChoices.stream(), Stream.of(choice)).toList();
        return new RunHeader(
                format,
                started,
                command,
                commit,
                libraries,
                plan.withCells(cells),
                profiles,
                flameGraphs,
                hosts,
                files,
                choices);
    }

    public RunHeader with(Plan changed) {
        return new RunHeader(
                format, started, command, commit, libraries, changed, profiles, flameGraphs, hosts, files, loadChoices);
    }

    public HostFacts host(String name) {
        return hosts.stream()
                .filter(host -> host.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
