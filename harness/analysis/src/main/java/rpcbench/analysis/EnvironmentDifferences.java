package rpcbench.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.HostFacts;
import rpcbench.model.Run;
import rpcbench.model.RunHeader;

/** How the conditions of two runs differ. */
final class EnvironmentDifferences {
    private EnvironmentDifferences() {}

    static List<String> differences(ComparableRun base, ComparableRun next) {
        Map<String, String> before = facts(base);
        Map<String, String> after = facts(next);
        List<String> differences = new ArrayList<>(before.keySet().stream()
                .filter(what -> after.containsKey(what) && !Objects.equals(before.get(what), after.get(what)))
                .map(what ->
                        "the environments differ in %s: %s, then %s".formatted(what, before.get(what), after.get(what)))
                .toList());
        if (Stream.of(base, next)
                .anyMatch(run -> run.analysis().run().header().hosts().isEmpty())) {
            differences.add("an imported run does not say where it was measured, and one result gives no interval");
        }
        return differences;
    }

    static Optional<String> settings(Settings base, Settings next) {
        return Optional.of(Keys.all().stream()
                        .filter(key -> base.has(key)
                                && next.has(key)
                                && !base.text(key).equals(next.text(key)))
                        .map(key -> "%s %s, then %s".formatted(key.name(), base.text(key), next.text(key)))
                        .collect(Collectors.joining("; ")))
                .filter(text -> !text.isEmpty())
                .map(text -> "the cells differ: " + text);
    }

    private static Map<String, String> facts(ComparableRun compared) {
        Run run = compared.analysis().run();
        RunHeader header = run.header();
        Map<String, String> facts = new TreeMap<>(header.libraries());
        if (!header.hosts().isEmpty()) {
            Map.<String, Function<HostFacts, Object>>of(
                            "CPU",
                            HostFacts::cpuModel,
                            "cores",
                            HostFacts::cores,
                            "memory",
                            host -> Math.round(host.memoryBytes() / (double) (1 << 30)) + " GB",
                            "system",
                            HostFacts::os,
                            "Java",
                            HostFacts::java)
                    .forEach((what, fact) -> facts.put(
                            what,
                            header.hosts().stream()
                                    .map(fact)
                                    .map(String::valueOf)
                                    .distinct()
                                    .collect(Collectors.joining(" and "))));
            facts.put(
                    "the CPU quota",
                    run.trials().stream()
                            .flatMap(trial -> trial.hosts().stream())
                            .map(host -> host.cpuQuota() == null
                                    ? "none recorded"
                                    : Units.percent(host.cpuQuota().cores()) + " of a core")
                            .distinct()
                            .sorted()
                            .collect(Collectors.joining(" and ")));
            facts.put("the number of hosts", String.valueOf(header.hosts().size()));
        }
        header.profiles()
                .forEach((name, text) -> facts.put(
                        "JVM profile " + name,
                        text.lines().filter(line -> !line.startsWith("#")).collect(Collectors.joining(" "))));
        header.files()
                .forEach((path, digest) ->
                        facts.put("the content of " + path.replaceFirst(".*/", ""), digest.substring(0, 8)));
        facts.putAll(compared.conditions());
        return facts;
    }
}
