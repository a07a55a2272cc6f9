package rpcbench.model.plan;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.Words;

/** Reads {@code hosts:}. */
final class HostsReader {
    private static final List<String> HOST_KEYS =
            List.of("ssh", "kubernetes", "address", "bind", "jvm", "cpus", "java");
    private static final List<String> POD_KEYS = List.of("namespace", "context", "image", "cpu", "memory", "wait");
    private static final String ANY = "[^\\p{Cntrl}]+";

    private static final String ADDRESS = "[\\w.:][\\w.:-]*";

    private final Map<String, Yaml> roles;

    /** A file of its own may hold the two roles, or a {@code hosts:} key above them. */
    HostsReader(Yaml yaml) {
        Map<String, Yaml> entries = yaml.entries(List.of("providers", "consumers", "hosts"));
        Yaml nested = entries.get("hosts");
        roles = nested == null ? entries : nested.entries(List.of("providers", "consumers"));
        if (nested != null && entries.size() > 1) {
            yaml.problem("providers and consumers belong under \"hosts:\"");
        }
    }

    /** How many hosts the role lists; one if it lists none. */
    int listed(String role) {
        Yaml hosts = roles.get(role);
        return hosts == null ? 1 : Math.max(1, hosts.items().size());
    }

    /** A lone {@code kubernetes:} entry, not in a list, stands for as many pods as are wanted. */
    List<HostSpec> read(String role, int wanted) {
        Yaml hosts = roles.get(role);
        if (hosts == null) {
            return List.of();
        }
        boolean pods = hosts.isMap() && hosts.entries(HOST_KEYS).containsKey("kubernetes");
        List<Yaml> items = pods ? Collections.nCopies(wanted, hosts) : hosts.items();
        String prefix = role.substring(0, role.length() - 1) + "-host-";
        return IntStream.range(0, items.size())
                .mapToObj(i -> host(prefix + (i + 1), items.get(i)))
                .toList();
    }

    private static HostSpec host(String name, Yaml yaml) {
        Map<String, Yaml> keys = yaml.entries(HOST_KEYS);
        Yaml pod = keys.get("kubernetes");
        if (pod != null && keys.containsKey("ssh")) {
            yaml.problem("a host takes ssh or kubernetes, not both");
        }
        String cpus = text(
                keys, "cpus", "\\d{1,4}(-\\d{1,4})?( *, *\\d{1,4}(-\\d{1,4})?)*", "a CPU list such as 0-1 or \"0,2\"");
        return new HostSpec(
                name,
                text(keys, "ssh", "[^-\\p{Cntrl}][^\\p{Cntrl}]*", "a destination such as user@host"),
                pod == null ? null : pod(pod.entries(POD_KEYS)),
                text(keys, "address", ADDRESS, "a host name or an IP address"),
                text(keys, "bind", ADDRESS, "a host name or an IP address"),
                text(keys, "jvm", ANY, "a profile's name or file"),
                cpus == null ? null : cpus.replace(" ", ""),
                text(keys, "java", ANY, "the path of a java program"));
    }

    private static PodSpec pod(Map<String, Yaml> keys) {
        return new PodSpec(
                text(keys, "context", ANY, "a kubectl context"),
                text(keys, "namespace", "[a-z0-9][a-z0-9-]*", "a namespace"),
                Objects.requireNonNullElse(text(keys, "image", "\\S+", "an image"), "eclipse-temurin:21"),
                Objects.requireNonNullElse(
                        text(keys, "cpu", "\\d+(\\.\\d+)?|\\d+m", "a quantity such as 2 or 1500m"), "2"),
                Objects.requireNonNullElse(
                        text(keys, "memory", "\\d+(\\.\\d+)?[MGT]i?", "a quantity such as 6Gi or 512Mi"), "6Gi"),
                Optional.ofNullable(keys.get("wait"))
                        .flatMap(wait -> wait.value(Units::parseTime))
                        .map(Units::formatTime)
                        .orElse("120s"));
    }

    private static @Nullable String text(Map<String, Yaml> keys, String name, String pattern, String expected) {
        Yaml yaml = keys.get(name);
        if (yaml == null) {
            return null;
        }
        return yaml.value(typed -> {
                    if (!typed.strip().matches(pattern)) {
                        throw new BadInputException(name + " " + Words.quote(typed) + " is not " + expected);
                    }
                    return typed.strip();
                })
                .orElse(null);
    }
}
