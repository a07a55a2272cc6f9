package rpcbench.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.concurrency.ChosenLoad;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.LaunchRecord;
import rpcbench.model.Role;
import rpcbench.model.RunHeader;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Timing;
import rpcbench.model.service.Target;

/** What a run's figures depend on: where it ran, on what, and how it measured. */
final class Conditions {
    private final Analysis analysis;
    private final RunHeader header;
    private final Plan plan;

    Conditions(Analysis analysis) {
        this.analysis = analysis;
        header = analysis.run().header();
        plan = header.plan();
    }

    static String describe(HostFacts host) {
        Map<String, @Nullable Object> limits = new LinkedHashMap<>();
        limits.put("open files", host.maxOpenFiles());
        limits.put("local ports", host.localPorts());
        limits.put("tcp_tw_reuse", host.tcpTwReuse());
        limits.put("somaxconn", host.somaxconn());
        limits.put("node", host.node());
        limits.values().removeIf(Objects::isNull);
        return Stream.concat(
                        Stream.of(hardware(host), host.os(), host.java(), join(limits)), host.tools().values().stream())
                .collect(Collectors.joining("; "));
    }

    /** One line, to stand before the numbers. */
    String brief(String method) {
        if (header.hosts().isEmpty()) {
            return Units.plural(plan.cells().size(), "cell") + ", " + method;
        }
        HostFacts first = header.hosts().get(0);
        return "%s, %s on %s, Java %d%s%s"
                .formatted(
                        Units.plural(plan.cells().size(), "cell"),
                        method,
                        hardware(first),
                        first.javaFeature(),
                        otherJavaOfProviders(first.javaFeature()),
                        header.hosts().size() > 1
                                ? "; " + Units.plural(header.hosts().size(), "host")
                                        + (oneMachine() ? " on one machine" : "")
                                : "");
    }

    /** Empty unless a provider ran on another version than this. */
    private String otherJavaOfProviders(int usual) {
        List<String> versions = analysis.run().launches().stream()
                .flatMap(launch -> launch.processes().stream())
                .filter(jvm -> jvm.role() == Role.PROVIDER)
                .flatMap(jvm -> Stream.ofNullable(jvm.facts().inForce().get("java")))
                .map(version -> version.replaceFirst("\\D.*", ""))
                .distinct()
                .sorted()
                .toList();
        return versions.stream().allMatch(String.valueOf(usual)::equals)
                ? ""
                : ", with providers on Java " + Text.allOf(versions);
    }

    /** What a reader must know to read the figures correctly. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(plan.dropped());
        notes.addAll(new ChosenLoad(header).notes());
        analysis.cells().stream()
                .flatMap(cell -> cell.evidence().traffic().stated().stream())
                .forEach(saved -> saved.notes().forEach(note -> notes.add(saved.source() + ": " + note + ".")));
        analysis.cells()
                .forEach(cell -> cell.evidence().trials().stream()
                        .filter(trial -> trial.extras().cutShort())
                        .forEach(trial -> notes.add(
                                "A trial of %s was cut short, and its figures cover the %s s that its journal holds."
                                        .formatted(
                                                cell.label(),
                                                Text.whole(
                                                        trial.drivers().get(0).seconds())))));
        if (analysis.cells().stream()
                .map(cell -> cell.evidence().traffic().stated())
                .anyMatch(together ->
                        together.size() > 1 && together.stream().anyMatch(saved -> saved.seconds() == null))) {
            notes.add("Some results do not say how long they ran, so their total may never have held at once.");
        }
        if (plan.targets().values().stream().anyMatch(Target::isGeneric)) {
            notes.add(CallNotes.GENERIC);
        }
        if (analysis.cells().stream()
                .anyMatch(cell -> cell.settings().hasTarget()
                        && cell.evidence().traffic().stated().isEmpty()
                        && cell.evidence().service().isEmpty())) {
            notes.add(
                    "A target's CPU, queues and compiler cannot be seen without its pid or its metrics. It counts as warm once its throughput is level.");
        }
        analysis.cells().stream()
                .map(cell -> CallNotes.oneway(cell.total()))
                .flatMap(Optional::stream)
                .findAny()
                .ifPresent(notes::add);
        int batches = analysis.run().launches().stream()
                .mapToInt(LaunchRecord::batches)
                .max()
                .orElse(1);
        if (batches > 1) {
            notes.add("Memory could not hold all the JVMs at once, so the cells ran in " + batches
                    + " batches, and only cells of one batch were interleaved.");
        }
        if (header.hosts().size() > 1 && oneMachine()) {
            notes.add(
                    "These hosts are namespaces, containers or CPU sets on one machine, and no real network lies between them.");
        }
        if (uses(Choices.DriverKind.WRK)) {
            notes.add(
                    "wrk adds made-up samples after a stall, and times failed replies too. Its tails cannot be compared with another driver's.");
        }
        if (uses(Choices.DriverKind.AB) && header.hosts().isEmpty()) {
            notes.add("ab times failed replies too, and prints whole milliseconds, so 0 means under half of one.");
        } else if (uses(Choices.DriverKind.AB)) {
            notes.add(
                    "ab times failed replies too, and gives each latency only to the nearest percentile and millisecond. Its tails cannot be compared with another driver's.");
        }
        return notes;
    }

    List<Table> tables(Supplier<String> trials) {
        Map<String, String> run = new LinkedHashMap<>();
        run.put("repeat with", header.command());
        if (header.hosts().isEmpty()) {
            run.putAll(sharedSettings());
            return List.of(Table.pairs("Run", "what", "value", run));
        }
        run.put("started", header.started().toString());
        run.put("commit", header.commit());
        run.put("libraries", join(header.libraries()));
        run.put("trials", trials.get());
        run.putAll(sharedSettings());
        header.hosts().forEach(host -> run.put("host " + host.name(), describe(host) + throttling(host)));
        plan.targets()
                .forEach((name, target) ->
                        run.put(name, StringUtils.abbreviate(Json.MAPPER.writeValueAsString(target.asPlan()), 2000)));
        return Stream.of(Table.pairs("Run", "what", "value", run), jvms())
                .filter(table -> !table.rows().isEmpty())
                .toList();
    }

    private Table jvms() {
        List<List<String>> rows = analysis.run().launches().stream()
                .flatMap(launch -> launch.processes().stream())
                .map(jvm -> List.of(
                        jvm.role() + " on " + jvm.host(),
                        join(new TreeMap<>(jvm.facts().inForce())),
                        jvm.facts().jvmFlags().stream()
                                .filter(flag -> !flag.startsWith("-Xlog:gc:file="))
                                .collect(Collectors.joining(" "))))
                .distinct()
                .toList();
        return new Table(
                "JVMs",
                "As read back from each running process.",
                List.of("process", "in force", "flags"),
                Set.of(),
                rows,
                Map.of());
    }

    String plannedTrials() {
        String lengths = plan.requests() != null
                ? Units.plural(plan.requests(), "request") + " for each consumer"
                : plan.cells().stream()
                        .map(cell -> Units.formatTime(
                                requireNonNull(Timing.of(plan, cell).window())))
                        .distinct()
                        .collect(Collectors.joining(" or ", "a window of ", ""));
        String turns = analysis.run().turns().isEmpty()
                ? ""
                : "; and " + Units.plural(analysis.run().turns().size(), "round") + " of short turns";
        return "%s in all, each %s, shuffled with seed %d%s"
                .formatted(Units.count(analysis.run().trials().size()), lengths, plan.seed(), turns);
    }

    /** The settings that have one value in the run. Some are settings of only one kind of server or client. */
    private Map<String, String> sharedSettings() {
        List<Key<?>> varying = new CellLabels(plan.cells()).varying();
        Map<String, String> shared = new LinkedHashMap<>();
        for (Key<?> key : Keys.all()) {
            List<Settings> having =
                    plan.cells().stream().filter(cell -> cell.has(key)).toList();
            if (!varying.contains(key) && !having.isEmpty()) {
                shared.merge(
                        having.size() == plan.cells().size() ? "same in all cells" : "same in the cells that have it",
                        key.name() + " " + having.get(0).text(key),
                        (some, more) -> some + ", " + more);
            }
        }
        return shared;
    }

    private String throttling(HostFacts host) {
        double seconds = analysis.run().trials().stream()
                .flatMap(trial -> trial.hosts().stream())
                .filter(record -> record.host().equals(host.name()))
                .mapToDouble(record -> Objects.requireNonNullElse(record.throttledSeconds(), 0.0))
                .sum();
        return seconds > 0 ? "; its cgroup throttled it for " + Units.figure(seconds) + " s of the windows" : "";
    }

    private boolean uses(Choices.DriverKind driver) {
        return plan.cells().stream().anyMatch(cell -> cell.get(Keys.DRIVER) == driver);
    }

    private boolean oneMachine() {
        return header.hosts().stream().map(HostFacts::machine).distinct().count() == 1;
    }

    private static String hardware(HostFacts host) {
        return "%s of %s, %s GB"
                .formatted(
                        Units.plural(host.cores(), "core"),
                        host.cpuModel(),
                        Units.figure(host.memoryBytes() / (double) (1L << 30)));
    }

    private static String join(Map<String, ?> values) {
        return values.entrySet().stream()
                .map(value -> value.getKey() + " " + value.getValue())
                .collect(Collectors.joining(", "));
    }
}
