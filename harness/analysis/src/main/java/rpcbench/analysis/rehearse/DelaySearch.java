package rpcbench.analysis.rehearse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rpcbench.model.rehearse.DelayEvent;

/**
 * Finds the most delay that one dependency may add. It doubles a small delay until the objective breaks, bisects, holds the
 * result for longer, and then goes well past it once.
 *
 * @param boundMillis the latency that no call should pass
 * @param tries in order
 */
public record DelaySearch(String dependency, double boundMillis, List<Delay> tries) {
    private static final double SHORTEST_MILLIS = 1;
    private static final double LONGEST_MILLIS = 10_000;

    /** The search ends when the delay that broke the objective is within this factor of one that held. */
    private static final double CLOSE = 1.1;

    private static final double OVERLOAD = 1.5;
    private static final int MOST_TRIES = 24;

    /** Each costs a long wait and a new instance. */
    private static final int MOST_WITHOUT_RECOVERY = 4;

    Optional<DelayEvent.Setup> next() {
        if (isUnused() || tries.stream().anyMatch(delay -> delay.isFor(DelayEvent.Purpose.OVERLOAD))) {
            return Optional.empty();
        }
        long stuck = tries.stream().filter(delay -> !delay.recovered()).count();
        return Optional.of(this)
                .filter(search -> tries.size() < MOST_TRIES)
                .flatMap(search -> repeat().or(() -> stuck < MOST_WITHOUT_RECOVERY ? narrow() : Optional.empty())
                        .or(() -> stuck <= MOST_WITHOUT_RECOVERY ? confirm() : Optional.empty()))
                .or(() -> lowestBroken()
                        .filter(broken -> stuck == 0)
                        .map(broken -> setup(DelayEvent.Purpose.OVERLOAD, OVERLOAD * broken)));
    }

    /** Whether nothing went through the relay, so that the delays say nothing. */
    public boolean isUnused() {
        return !tries.isEmpty()
                && tries.stream()
                        .allMatch(
                                delay -> delay.held() && delay.event().traffic().replies() == 0);
    }

    /** Empty unless the search has ended with an answer. */
    public Optional<Double> toleratedMillis() {
        if (tries.isEmpty() || isUnused() || next().isPresent()) {
            return Optional.empty();
        }
        return highestHeld()
                .or(() -> lowestBroken()
                        .filter(broken -> broken <= SHORTEST_MILLIS)
                        .map(broken -> 0.0));
    }

    /** A near miss counts only when it has happened twice. */
    public Optional<Double> lowestBroken() {
        return tries.stream()
                .filter(delay -> delay.event().outcome() == DelayEvent.Outcome.BROKE
                        || (!delay.held() && (misses(delay.millis()) > 1 || !delay.recovered())))
                .map(Delay::millis)
                .min(Double::compare);
    }

    /** The try that shows best what happens past the tolerated delay: the first without recovery, or else the longest delay. */
    public Optional<Delay> worst() {
        return tries.stream()
                .filter(delay -> !delay.recovered())
                .findFirst()
                .or(() -> tries.stream()
                        .filter(delay -> delay.isFor(DelayEvent.Purpose.OVERLOAD) && !delay.held())
                        .findFirst())
                .or(() -> tries.stream().filter(delay -> !delay.held()).max(Comparator.comparingDouble(Delay::millis)))
                .filter(delay -> lowestBroken().isPresent());
    }

    private Optional<Double> highestHeld() {
        double broken = lowestBroken().orElse(Double.POSITIVE_INFINITY);
        return tries.stream()
                .filter(delay -> delay.held() && delay.millis() < broken)
                .map(Delay::millis)
                .max(Double::compare);
    }

    private Optional<DelayEvent.Setup> repeat() {
        return tries.stream()
                .skip(Math.max(0, tries.size() - 1))
                .filter(last -> !last.held() && last.millis() < lowestBroken().orElse(Double.POSITIVE_INFINITY))
                .map(last -> last.event().setup())
                .findFirst();
    }

    private Optional<DelayEvent.Setup> narrow() {
        Optional<Double> held = highestHeld();
        Optional<Double> broken = lowestBroken();
        Optional<Double> millis;
        if (held.isPresent() && broken.isPresent()) {
            millis = Optional.of(Math.sqrt(held.get() * broken.get()))
                    .filter(middle -> broken.get() > Math.max(CLOSE * held.get(), held.get() + SHORTEST_MILLIS));
        } else if (held.isPresent()) {
            millis = held.map(highest -> 2 * highest)
                    .filter(next -> next <= Math.min(LONGEST_MILLIS, 4.5 * boundMillis));
        } else if (broken.isPresent()) {
            millis = broken.filter(lowest -> lowest > SHORTEST_MILLIS).map(lowest -> lowest / 3);
        } else {
            millis = Optional.of(Math.min(boundMillis, LONGEST_MILLIS) / 16);
        }
        return millis.map(next -> setup(DelayEvent.Purpose.SEARCH, next));
    }

    private Optional<DelayEvent.Setup> confirm() {
        return highestHeld()
                .filter(best -> tries.stream()
                        .noneMatch(delay ->
                                delay.isFor(DelayEvent.Purpose.CONFIRM) && delay.held() && delay.millis() >= best))
                .map(best -> setup(DelayEvent.Purpose.CONFIRM, best));
    }

    private long misses(double millis) {
        return tries.stream()
                .filter(delay -> !delay.held() && delay.millis() == millis)
                .count();
    }

    private DelayEvent.Setup setup(DelayEvent.Purpose purpose, double millis) {
        double rounded = millis < 20 ? Math.rint(10 * millis) / 10 : Math.rint(millis);
        return new DelayEvent.Setup(dependency, purpose, Math.max(SHORTEST_MILLIS, rounded));
    }
}
