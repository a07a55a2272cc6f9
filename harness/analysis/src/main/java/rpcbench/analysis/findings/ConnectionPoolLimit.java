package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.core.Units.figure;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Chain;
import rpcbench.analysis.evidence.PoolUsage.Place;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.Tier;

/**
 * A pool of connections that callers queue for.
 *
 * @param size absent if it could not be seen
 * @param waiting how many callers wait for it, on average
 * @param holders where the threads that have its connections are; empty if that is not known
 */
record ConnectionPoolLimit(
        Chain chain,
        ServiceUsage tier,
        KnownPool kind,
        @Nullable Long size,
        double waiting,
        List<Place> holders) {
    /** A dump misses a connection that is between two uses, so this share of the size is enough to account for all. */
    private static final double MOST = 0.6;

    /** A pool is no limit if a smaller share of the busy threads waits for it. */
    private static final double MIN_WAITING_SHARE = 0.1;

    static Optional<ConnectionPoolLimit> find(Chain chain, ServiceUsage tier) {
        return tier.places().stream()
                .map(Place::pool)
                .filter(Objects::nonNull)
                .filter(kind -> median(tier.threadsInEachDump(group -> group.pool() == kind)) >= 1)
                .findFirst()
                .map(kind -> fromDumps(chain, tier, kind))
                .filter(limit -> limit.waiting >= MIN_WAITING_SHARE * threads(tier.places()))
                .or(() -> tier.meteredPools().stream()
                        .filter(pool ->
                                pool.connections() && pool.busy() >= SATURATED * pool.max() && pool.queue() >= 1)
                        .findFirst()
                        // Stored runs do not say the kind, and HikariCP's were the only metrics that they had.
                        .map(pool -> new ConnectionPoolLimit(
                                chain,
                                tier,
                                Objects.requireNonNullElse(pool.kind(), KnownPool.HIKARI),
                                Math.round(pool.max()),
                                pool.queue(),
                                List.of())));
    }

    Finding finding() {
        boolean database = isDatabase(kind);
        Optional<Place> main = holders.stream()
                .max(Comparator.comparingDouble(this::shareOfHolding))
                .filter(place -> shareOfHolding(place) >= 0.5);
        String held = Optional.ofNullable(size)
                .flatMap(connections -> chain.perCall(1e3 * connections))
                .map(millis -> ", and each call holds one for " + figure(millis) + " ms"
                        + main.map(place -> ", of which " + figure(millis * shareOfHolding(place)) + " ms are "
                                        + describe(place))
                                .orElse(""))
                .orElse("");
        String where = tier.places().stream()
                .filter(place -> place.pool() == kind)
                .findFirst()
                .map(place -> " in `" + place.ownMethod() + "`")
                .orElse("");
        boolean spring = tier.runsOnSpring();
        return FindingId.PROVIDER_WAITS
                .found(
                        "%s waits for a %sconnection: all %sof %s's are in use%s; %s callers wait%s on average"
                                .formatted(
                                        tier.name(),
                                        database ? "database " : "",
                                        size == null ? "" : size + " ",
                                        kind.library(),
                                        held,
                                        figure(waiting),
                                        where),
                        advice("`" + kind.setting(spring) + "`", main))
                .with(new Finding.Setting(kind.setting(spring), size, kind.isSetByProperty(spring)));
    }

    private String advice(String setting, Optional<Place> main) {
        if (!isDatabase(kind)) {
            return "raise " + setting + ", if the server can take more";
        }
        Optional<Tier.Peer> server = main.flatMap(place -> Chain.peer(tier, place));
        if (server.filter(Tier.Peer::database).isPresent()) {
            return server.get().local() && tier.mean(Figure.HOST_CPU_SHARE).orElse(0.0) >= SATURATED
                    ? "make that query cheaper, as with an index; the database's host has no CPU to spare for a larger "
                            + setting
                    : "make that query faster, as with an index, or raise " + setting
                            + " if the database can take more";
        }
        if (server.isPresent()) {
            return "raise " + setting + ", or move that call out of the transaction";
        }
        return "raise " + setting + " if the database can take more, or hold each connection for less time";
    }

    private String describe(Place place) {
        String doing = switch (place.activity()) {
            case NETWORK -> "a call to " + chain.serverOf(tier, place).orElse("another server");
            case LOCK -> "a wait for a lock";
            case WAITING -> "a wait";
            case RUNNING -> "work";
        };
        return doing + " in `" + place.ownMethod() + "`";
    }

    /** Calls to one server count together, wherever they are made. */
    private double shareOfHolding(Place place) {
        return threads(holders.stream()
                        .filter(other -> place.port() == null
                                ? other.equals(place)
                                : place.port().equals(other.port()))
                        .toList())
                / threads(holders);
    }

    /** A full pool has all its connections open, so its size is the number of sockets to its server. */
    private static ConnectionPoolLimit fromDumps(Chain chain, ServiceUsage tier, KnownPool kind) {
        List<Place> others = only(tier.places(), place -> place.pool() == null);
        Optional<Tier.Peer> server = isDatabase(kind)
                ? Optional.of(tier.tier().peers().stream()
                                .filter(Tier.Peer::database)
                                .toList())
                        .filter(databases -> databases.size() == 1)
                        .map(databases -> databases.get(0))
                : others.stream()
                        .flatMap(place -> Chain.peer(tier, place).stream())
                        .findFirst();
        List<Place> certain = only(
                others,
                place -> isDatabase(kind)
                        ? place.holdsConnection()
                        : server.isPresent() && server.equals(Chain.peer(tier, place)));
        Optional<Long> size = tier.meteredPools().stream()
                .filter(pool -> pool.kind() == kind)
                .map(pool -> Math.round(pool.max()))
                .findFirst()
                .or(() -> server.map(peer -> (long) peer.connections())
                        .filter(sockets -> threads(others) >= MOST * sockets))
                .or(() -> isDatabase(kind) ? steadyHolders(tier) : Optional.empty());
        // Code that takes a connection by itself leaves no mark on the stack, but there may be no other threads to
        // choose from.
        List<Place> holders = size.map(connections -> threads(certain) >= MOST * connections
                        ? certain
                        : threads(others) * MOST <= connections ? others : List.<Place>of())
                .orElse(List.of());
        return new ConnectionPoolLimit(
                chain,
                tier,
                kind,
                size.orElse(null),
                threads(only(tier.places(), place -> place.pool() == kind)),
                holders);
    }

    /** An embedded database has no sockets, but most dumps find the same number of threads with a connection. */
    private static Optional<Long> steadyHolders(ServiceUsage tier) {
        List<Integer> counts = tier.threadsInEachDump((PoolState.Group group) -> group.holdsConnection() != null);
        int usual = median(counts);
        return Optional.of((long) usual)
                .filter(count -> count > 0 && Collections.frequency(counts, usual) >= MOST * counts.size());
    }

    private static boolean isDatabase(KnownPool kind) {
        return kind.holds() == KnownPool.Holds.DATABASE_CONNECTIONS;
    }

    private static List<Place> only(List<Place> places, Predicate<Place> wanted) {
        return places.stream().filter(wanted).toList();
    }

    private static double threads(List<Place> places) {
        return places.stream().mapToDouble(Place::threads).sum();
    }

    private static int median(List<Integer> counts) {
        return counts.stream().sorted().skip(counts.size() / 2).findFirst().orElse(0);
    }
}
