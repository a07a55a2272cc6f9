package rpcbench.analysis;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.Ranking;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.analysis.verdict.Verdict.Outcome;
import rpcbench.core.Units;

/**
 * One figure of cell a over the same figure of cell b.
 *
 * @param ratio the quotient of the two figures that reports print
 * @param interval absent where there are too few rounds, or where it is too wide to say anything
 * @param moreRounds about how many more rounds would decide it; absent once they are known to be alike
 * @param moreForks the same, where that takes fresh JVMs
 * @param note why it is undecided, or what else a reader must know of it
 */
public record Ratio(
        @Nullable Double ratio,
        @Nullable Interval interval,
        @JsonIgnore Verdict verdictOnA,
        @Nullable Integer moreRounds,
        @Nullable Integer moreForks,
        @Nullable String note) {
    private static final int MOST_ROUNDS = 1000;
    private static final int MOST_FORKS = 100;
    private static final Verdict UNDECIDED = Verdict.of(Outcome.UNDECIDED);

    /** With {@code byFork}, more samples are always asked for as forks. */
    static Ratio of(Ranking ranking, Series a, Series b, boolean byFork) {
        double ratio = a.figure() / b.figure();
        Noise noise = ranking.noise(a, b);
        if (!noise.isKnown()) {
            return new Ratio(ratio, null, UNDECIDED, Noise.MIN_ROUNDS - noise.rounds(), null, "fewer than 3 rounds");
        }
        Interval interval = Interval.ifInformative(ratio, ranking.halfInterval(a, b, noise));
        boolean aLeads = ranking.gap(a, b) >= 0;
        Series ahead = aLeads ? a : b;
        Series behind = aLeads ? b : a;
        if (ranking.beats(ahead, behind)) {
            return new Ratio(ratio, interval, Verdict.of(aLeads ? Outcome.BETTER : Outcome.WORSE), null, null, null);
        }
        if (ranking.needsMoreLaunches(a, b)
                && ranking.gap(ahead, behind) > Math.max(ranking.tolerance(), ranking.halfInterval(a, b, noise))) {
            int more = Noise.MIN_ROUNDS - Math.min(a.launches().length, b.launches().length);
            return new Ratio(
                    ratio,
                    interval,
                    UNDECIDED,
                    null,
                    more,
                    "two JVMs can differ by this much; " + wouldTell(more, "fork"));
        }
        double most = ranking.mostBehind(behind, ahead, noise);
        if (most <= ranking.tolerance()) {
            String loss = Units.percent(Math.ceil(100 * ranking.rule().metric().loss(most)) / 100);
            return new Ratio(ratio, interval, UNDECIDED, null, null, "they differ by at most " + loss);
        }
        // A gap just under the tolerance would take endless rounds, so there the count is for half of it.
        double gap = ranking.gap(ahead, behind);
        Predicate<Noise> tells = later -> gap > ranking.tolerance()
                ? ranking.halfInterval(a, b, later) < gap
                : ranking.mostBehind(behind, ahead, later) - gap
                        <= Math.max(ranking.tolerance() - gap, ranking.tolerance() / 2);
        int roundsAFork = (int) Math.ceil(noise.rounds() / noise.launches());
        Optional<Integer> rounds = byFork ? Optional.empty() : fewest(MOST_ROUNDS, more -> noise.after(more, 0), tells);
        Optional<Integer> forks = rounds.isPresent()
                ? Optional.empty()
                : fewest(MOST_FORKS, more -> noise.after(more * roundsAFork, more), tells);
        String advice = rounds.map(more -> wouldTell(more, "round"))
                .or(() -> forks.map(more -> wouldTell(more, "fork")))
                .orElse("the noise is too large to tell");
        return new Ratio(
                ratio,
                interval,
                UNDECIDED,
                rounds.orElse(null),
                forks.orElse(null),
                (noise.paired() ? "" : "they did not run in the same rounds; ") + advice);
    }

    static Ratio withoutInterval(@Nullable Double ratio, String why) {
        return new Ratio(ratio, null, UNDECIDED, null, null, why);
    }

    public Outcome outcome() {
        return verdictOnA.outcome();
    }

    /** {@code a}, {@code b} or {@code undecided}. */
    @JsonProperty("verdict")
    public String winner() {
        return outcome() == Outcome.BETTER ? "a" : outcome() == Outcome.WORSE ? "b" : "undecided";
    }

    Ratio withheld(List<Doubt> binding) {
        return new Ratio(
                ratio,
                interval,
                new Verdict(Outcome.UNDECIDED, binding),
                null,
                null,
                binding.get(0).evidence());
    }

    /** With a note, and without its winner if one of the doubts binds. */
    Ratio with(List<Doubt> doubts, String why) {
        return new Ratio(ratio, interval, Verdict.of(outcome(), doubts), moreRounds, moreForks, why);
    }

    /** The same comparison, with a and b exchanged. */
    Ratio inverse() {
        return new Ratio(
                ratio == null ? null : 1 / ratio,
                interval == null ? null : new Interval(1 / interval.high(), 1 / interval.low()),
                verdictOnA.inverse(),
                moreRounds,
                moreForks,
                note);
    }

    private static Optional<Integer> fewest(int most, IntFunction<Noise> after, Predicate<Noise> tells) {
        return Stream.iterate(1, more -> more <= most, more -> more + 1 + more / 8)
                .filter(more -> tells.test(after.apply(more)))
                .findFirst();
    }

    private static String wouldTell(int more, String unit) {
        return "about " + more + " more " + unit + (more == 1 ? "" : "s") + " would tell";
    }
}
