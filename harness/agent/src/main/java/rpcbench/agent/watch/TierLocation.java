package rpcbench.agent.watch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.linux.TcpSocket;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.model.watch.WatchSpec;

/**
 * Where one tier really is.
 *
 * @param name absent only if it is the only tier, and the user gave it none
 * @param servers those of its processes that serve the load's port
 * @param notes where that differs from what the user said
 */
record TierLocation(
        @Nullable String name,
        @Nullable ProcessHandle process,
        List<ProcessHandle> servers,
        @Nullable String metrics,
        List<String> notes) {
    /** Programs that run a service somewhere that is not below them. */
    private static final String REMOTE_LAUNCHERS = "docker|docker-compose|podman|nerdctl|kubectl|ssh";

    /** The tier that the load calls comes first. Refuses a pid that no process has. */
    static List<TierLocation> of(WatchSpec spec) {
        PortServers called = PortServers.at(spec.pids().isEmpty() ? null : spec.called());
        List<TierLocation> tiers = new ArrayList<>();
        spec.pids().forEach(pid -> tiers.add(locate(pid, called, spec.pids().size() == 1)));
        tiers.sort(Comparator.comparing(tier -> tier.servers.isEmpty()));
        for (WatchSpec.Metrics page : spec.metrics()) {
            int owner = ownerOf(page, tiers, spec);
            if (owner < 0) {
                tiers.add(new TierLocation(page.name(), null, List.of(), page.url(), List.of()));
            } else {
                TierLocation tier = tiers.get(owner);
                tiers.set(
                        owner,
                        new TierLocation(
                                tier.name == null ? page.name() : tier.name,
                                tier.process,
                                tier.servers,
                                page.url(),
                                tier.notes));
            }
        }
        if (tiers.size() == 1) {
            return tiers;
        }
        List<String> names = tiers.stream().map(TierLocation::nameOrDefault).toList();
        return IntStream.range(0, tiers.size())
                .mapToObj(i -> {
                    TierLocation tier = tiers.get(i);
                    boolean shared =
                            tier.name == null && names.indexOf(names.get(i)) != names.lastIndexOf(names.get(i));
                    String name = shared
                            ? names.get(i) + "-" + (tier.process == null ? i + 1 : tier.process.pid())
                            : names.get(i);
                    return new TierLocation(name, tier.process, tier.servers, tier.metrics, tier.notes);
                })
                .toList();
    }

    private static TierLocation locate(WatchSpec.Pid pid, PortServers called, boolean alone) {
        Long id = pid.id();
        ProcessHandle given = id == null
                ? called.service()
                        .orElseThrow(
                                () -> new BadInputException(
                                        "pid: auto found no one process of this user that serves the URL's port on this host; give the service's pid"))
                : ProcessHandle.of(id)
                        .orElseThrow(
                                () -> new BadInputException("there is no process with pid " + id + " on this host"));
        List<ProcessHandle> members = ServiceMembers.of(given);
        List<ProcessHandle> servers =
                members.stream().filter(called.processes()::contains).toList();
        boolean listens = members.stream()
                .anyMatch(member -> !isRemoteLauncher(member) && !ports(member).isEmpty());
        if (!listens
                && members.stream().anyMatch(TierLocation::isRemoteLauncher)
                && called.service().isEmpty()) {
            return new TierLocation(
                    pid.name(),
                    null,
                    List.of(),
                    null,
                    List.of(
                            "Process %d only starts or reaches a service that runs elsewhere, so the service is not seen. Give its own pid, which docker inspect shows as State.Pid, or its metrics."
                                    .formatted(given.pid())));
        }
        if (!servers.isEmpty()) {
            return new TierLocation(
                    pid.name(), withoutLaunchers(given, members, servers.get(0)), servers, null, List.of());
        }
        ProcessHandle server =
                called.service().filter(any -> alone && pid.name() == null).orElse(null);
        if (server == null) {
            return new TierLocation(pid.name(), given, List.of(), null, List.of());
        }
        // One that listens on another port may be a tier behind the server. One that listens on none only had it
        // started.
        String mismatch = "Process %s does not serve port %d. Process %s does, "
                .formatted(PortServers.describe(given), called.port(), PortServers.describe(server));
        return listens
                ? new TierLocation(
                        null,
                        given,
                        List.of(),
                        null,
                        List.of(mismatch + "and is not watched; add --pid " + server.pid() + "."))
                : new TierLocation(
                        null,
                        server,
                        List.of(server),
                        null,
                        List.of(mismatch + "so that one is watched in its place."));
    }

    /** A build tool that only waits for the server is left out. A shell costs nothing, and may start the server again. */
    private static ProcessHandle withoutLaunchers(
            ProcessHandle root, List<ProcessHandle> members, ProcessHandle server) {
        List<ProcessHandle> above = Stream.iterate(
                        server.parent(), Optional::isPresent, parent -> parent.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(members::contains)
                .toList();
        return above.stream().anyMatch(parent -> TcpSocket.program(parent).equals("java")) ? server : root;
    }

    /** The index of the tier with that name, or with that port, or the only one; -1 if the page is a tier of its own. */
    private static int ownerOf(WatchSpec.Metrics page, List<TierLocation> tiers, WatchSpec spec) {
        Endpoint url = Endpoint.parse(page.url());
        List<ProcessHandle> servers = tiers.isEmpty()
                ? List.of()
                : PortServers.at(new WatchSpec.Address(url.host(), url.port())).processes();
        boolean onePair = spec.pids().size() == 1 && spec.metrics().size() == 1;
        return IntStream.range(0, tiers.size())
                .filter(i -> {
                    TierLocation tier = tiers.get(i);
                    if (tier.metrics != null || (page.name() != null && tier.name != null)) {
                        return tier.metrics == null && Objects.equals(page.name(), tier.name);
                    }
                    return (onePair && page.name() == null)
                            || (tier.process != null
                                    && ServiceMembers.of(tier.process).stream().anyMatch(servers::contains));
                })
                .findFirst()
                .orElse(-1);
    }

    private String nameOrDefault() {
        if (name != null) {
            return name;
        } else if (process != null) {
            return TcpSocket.program(servers.isEmpty() ? process : servers.get(0));
        }
        return metrics == null ? "service" : Endpoint.parse(metrics).authority();
    }

    private static boolean isRemoteLauncher(ProcessHandle process) {
        return TcpSocket.program(process).matches(REMOTE_LAUNCHERS);
    }

    private static List<Integer> ports(ProcessHandle process) {
        return Connections.listening(TcpSocket.of(process.pid()).values());
    }
}
