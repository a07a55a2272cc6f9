package rpcbench.analysis.rehearse;

import java.util.List;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;

/**
 * How the first calls to an instance went.
 *
 * @param holdsFrom the slice from which the objective holds
 * @param stays whether it has held for long enough to say that it stays
 * @param failed without those that the service would also fail when warm
 */
public record StartHealth(int holdsFrom, boolean stays, long failed) {
    /** The objective must hold for this long, and after a long bad spell for up to twice as long. */
    private static final double STAY_SECONDS = 8;

    /** Takes the slices whose calls have all ended. */
    public static StartHealth of(ObjectiveCheck check, List<CallTally> slices, double rate, double rampSeconds) {
        int window = windowSlices(rate);
        int holdsFrom = check.holdsFrom(slices, window);
        int least = Math.max(window, CallTimeline.slicesIn(STAY_SECONDS));
        int stay = Math.max(least, Math.min(holdsFrom, CallTimeline.slicesIn(2 * STAY_SECONDS)));
        CallTally all = CallTally.sum(slices);
        boolean stays = all.ok() > 0
                && slices.size() - holdsFrom >= stay
                && slices.size() - CallTimeline.slicesIn(rampSeconds) >= window;
        CallTally last = CallTally.sum(slices.subList(Math.max(0, slices.size() - window), slices.size()));
        return new StartHealth(holdsFrom, stays, stays ? ObjectiveCheck.excessFailures(all, last) : all.failed());
    }

    /** The length of the windows in which the objective must hold. */
    static int windowSlices(double rate) {
        return CallTimeline.slicesIn(ObjectiveCheck.secondsFor(100, rate, 5, 15));
    }

    public boolean passes() {
        return stays && holdsFrom == 0 && failed == 0;
    }
}
