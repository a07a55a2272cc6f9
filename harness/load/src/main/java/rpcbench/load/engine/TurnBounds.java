package rpcbench.load.engine;

/** Decides at which call's end the counting of a turn starts, and at which it stops. For one turn only. */
sealed interface TurnBounds {
    enum Phase {
        LEAD_IN,
        COUNTING,
        OVER
    }

    /** Whether a worker that begins the turn now would have too little lead-in. */
    boolean isTooLate(long nowNanos);

    /** Told of every call that ends, in order. Returns the phase that the turn is in from then on. */
    Phase callEnded(long nowNanos);

    /** At fixed times, so that several drivers agree. */
    record Fixed(long startBy, long countFrom, long countUntil) implements TurnBounds {
        @Override
        public boolean isTooLate(long nowNanos) {
            return nowNanos - startBy > 0;
        }

        @Override
        public Phase callEnded(long nowNanos) {
            if (nowNanos - countUntil >= 0) {
                return Phase.OVER;
            }
            return nowNanos - countFrom >= 0 ? Phase.COUNTING : Phase.LEAD_IN;
        }
    }

    /**
     * After whole rounds, where a round is as many calls as are in flight. Replies that come in bursts are then counted in
     * whole bursts, and a turn is never shorter than a call.
     *
     * <p>A pause of the server makes the turn longer instead of using it up. If a pause ended the turn, the next regular
     * pause, such as a garbage collection, would always fall in the same part of a turn: always counted, or never.
     */
    final class WholeRounds implements TurnBounds {
        private final int callsInFlight;
        private final long countNanos;
        private long nanosLeft;
        private long roundStart;
        private long fastestRound = Long.MAX_VALUE;
        private int callsInRound;
        private Phase phase = Phase.LEAD_IN;

        WholeRounds(long startNanos, long leadInNanos, long countNanos, int callsInFlight) {
            this.callsInFlight = callsInFlight;
            this.countNanos = countNanos;
            nanosLeft = leadInNanos;
            roundStart = startNanos;
        }

        @Override
        public boolean isTooLate(long nowNanos) {
            return false;
        }

        @Override
        public Phase callEnded(long nowNanos) {
            if (++callsInRound < callsInFlight) {
                return phase;
            }
            long round = nowNanos - roundStart;
            callsInRound = 0;
            roundStart = nowNanos;
            fastestRound = Math.min(fastestRound, round);
            nanosLeft -= Math.min(round, Math.max(2 * fastestRound, countNanos / 8));
            if (nanosLeft <= 0) {
                phase = phase == Phase.LEAD_IN ? Phase.COUNTING : Phase.OVER;
                nanosLeft = countNanos;
            }
            return phase;
        }
    }
}
