package rpcbench.analysis.evidence;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.PoolUsage.Place;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.model.watch.Tier;

/** The watched tiers of one cell, and which of them waits for which. The first is the one that the load calls. */
public record Chain(Evidence cell, List<ServiceUsage> tiers) {
    /** Empty unless the cell's service was watched. */
    public static Optional<Chain> of(Evidence cell) {
        return cell.service().map(service -> new Chain(cell, service.tiers()));
    }

    public ServiceUsage entry() {
        return tiers.get(0);
    }

    public boolean hasSeveralTiers() {
        return tiers.size() > 1;
    }

    /** The other watched tier whose reply these threads wait for. */
    public Optional<ServiceUsage> calledFrom(ServiceUsage tier, Place place) {
        return peer(tier, place)
                .filter(Tier.Peer::local)
                .flatMap(peer -> tiers.stream()
                        .filter(other ->
                                !other.equals(tier) && other.tier().ports().contains(peer.port()))
                        .findFirst());
    }

    public static Optional<Tier.Peer> peer(ServiceUsage tier, Place place) {
        return tier.tier().peers().stream()
                .filter(peer -> Objects.equals(peer.port(), place.port()))
                .findFirst();
    }

    /** Such as "stock (port 9090)", or "port 9090" if its program has no telling name. Empty if the port is not known. */
    public Optional<String> serverOf(ServiceUsage tier, Place place) {
        Optional<String> name = calledFrom(tier, place)
                .map(ServiceUsage::name)
                .or(() -> peer(tier, place)
                        .map(Tier.Peer::program)
                        .filter(program -> !program.matches("java|python.*|node")));
        return Optional.ofNullable(place.port())
                .map(port -> name.map(known -> known + " (port " + port + ")").orElse("port " + port));
    }

    /** Where the other tiers wait for this one. */
    public List<Place> callersOf(ServiceUsage called) {
        return tiers.stream()
                .flatMap(tier -> tier.places().stream()
                        .filter(place -> calledFrom(tier, place).equals(Optional.of(called))))
                .toList();
    }

    public boolean isDatabase(ServiceUsage called) {
        return tiers.stream()
                .flatMap(tier -> tier.tier().peers().stream())
                .anyMatch(peer ->
                        peer.database() && peer.local() && called.tier().ports().contains(peer.port()));
    }

    /** The calls that are in a tier or queue for it. Where no thread was seen to wait for it, it may have all of the load's. */
    public double callsIn(ServiceUsage tier) {
        double waiting = callersOf(tier).stream().mapToDouble(Place::threads).sum();
        return tier.equals(entry()) || waiting == 0 ? callsInFlight() : waiting;
    }

    /** By Little's law. In a closed loop, and in overload, it is all that the generator can have in flight. */
    public double callsInFlight() {
        double most = mostInFlight();
        long shed = Stream.of(FailureKind.TIMEOUT, FailureKind.UNSENT, FailureKind.REJECTED)
                .mapToLong(cell::failed)
                .sum();
        return !cell.settings().isOpenLoop() || shed > cell.traffic().requests().ok() / 100
                ? most
                : Math.min(most, cell.traffic().throughput() * cell.meanLatencyNanos() / 1e9);
    }

    /** Whether the load gets only as many calls through as the service lets it, and not a rate of its own. */
    public boolean holdsLoadBack() {
        return callsInFlight() >= 0.85 * mostInFlight();
    }

    /** A figure for each second as one for each of the load's calls. Empty if none succeeded. */
    public Optional<Double> perCall(double aSecond) {
        return Optional.of(cell.traffic().throughput())
                .filter(calls -> calls > 0)
                .map(calls -> aSecond / calls);
    }

    private double mostInFlight() {
        return (double) cell.settings().get(Keys.CONCURRENCY)
                * cell.settings().get(Keys.PIPELINE)
                * cell.drivers().size();
    }
}
