package rpcbench.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.decide.Noise;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Ranking;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.decide.Round;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.analysis.verdict.Verdict;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RequestCounts;
import rpcbench.model.Run;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;

/** Turns the ranking of one question into its {@link Recommendation}. */
final class Recommender {
    /** A setting is named as the cause of a gap when it explains this much of it, and is worth this factor. */
    private static final double MOST_OF_A_GAP = 0.6;

    private static final double LARGE_GAP = 1.25;

    /** An estimate from the noise so far is right only about half the time, so the suggested budget has a reserve. */
    private static final double RESERVE = 1.5;

    private static final int MOST_TIMES_LONGER = 1000;

    private final Run run;
    private final QuestionData data;
    private final Ranking ranking;
    private final List<CellResult> cells;
    private final RunDoubts doubts;

    private Recommender(Run run, QuestionData data, List<CellResult> cells, RunDoubts doubts) {
        this.run = run;
        this.data = data;
        this.cells = cells;
        this.doubts = doubts;
        ranking = data.ranking();
    }

    /**
     * Absent for a cell without rivals, and where no cell can be chosen.
     *
     * @param ranked the question's cells, best first
     */
    static Optional<Recommendation> of(
            Run run, QuestionData data, List<CellResult> cells, RunDoubts doubts, List<Integer> ranked) {
        return ranked.size() < 2 || data.ranking().ranked().isEmpty()
                ? Optional.empty()
                : Optional.of(new Recommender(run, data, cells, doubts).recommend(ranked));
    }

    private Recommendation recommend(List<Integer> ranked) {
        Series leader = ranking.ranked().get(0);
        List<Integer> good = ranking.ranked().stream()
                .filter(cell -> data.allTookPart()
                        && ranking.isGoodEnough(cell)
                        && doubtsAbout(cell).isEmpty())
                .map(Series::cell)
                .toList();
        Simplicity.Choice choice = choose(good.isEmpty() ? List.of(leader.cell()) : good);
        Series chosen = data.figure(choice.cell().index());
        boolean decided = good.contains(chosen.cell());
        List<Doubt> binding = doubtsAbout(chosen);
        double maxLoss = binding.isEmpty() ? ranking.maxLoss(chosen) : Double.POSITIVE_INFINITY;
        boolean race = run.header().plan().decision().race();
        return new Recommendation(
                data.rivals().question(),
                chosen.cell(),
                good.stream().filter(cell -> cell != chosen.cell()).toList(),
                data.allTookPart() && Double.isFinite(maxLoss)
                        ? Double.valueOf(
                                decided ? Math.min(maxLoss, ranking.rule().within()) : maxLoss)
                        : null,
                decided,
                binding,
                data.rivals().metric().toString(),
                ranked,
                ranked.stream()
                        .filter(cell -> data.isEligible(cell)
                                ? ranking.beats(leader, data.figure(cell))
                                        && Verdict.of(Verdict.Outcome.BETTER, doubts.between(leader.cell(), cell))
                                                .outcome()
                                                .passes()
                                : data.throughput(cell).size() > 0
                                        || cells.get(cell).status() == CellResult.Status.FAILED)
                        .toList(),
                choice.reason(),
                ranking.ranked().stream()
                        .filter(cell -> !good.contains(cell.cell()) && ranking.gap(chosen, cell) > 0)
                        .findFirst()
                        .map(next -> new Recommendation.Lead(next.cell(), Math.exp(ranking.gap(chosen, next))))
                        .orElse(null),
                good.isEmpty() && binding.isEmpty() && race ? budgetToSettle(leader) : null,
                good.isEmpty() && binding.isEmpty() && !race ? roundsToSettle(leader) : null,
                caveat(chosen, ranked),
                ranking.ranked().stream()
                        .flatMap(slow -> gap(slow, chosen).stream())
                        .toList());
    }

    /** Those that forbid calling the cell good enough, whatever its figures are. */
    private List<Doubt> doubtsAbout(Series cell) {
        List<Doubt> all = new ArrayList<>();
        doubts.cells().get(cell.cell()).aboutItself().ifPresent(all::add);
        if (ranking.ranked().size() == 1 && cell.size() < Noise.MIN_ROUNDS) {
            all.add(new Doubt(
                    Doubt.Kind.FEW_SAMPLES,
                    Doubt.Bias.EITHER_WAY,
                    "it was measured in only " + Units.plural(cell.size(), "round")));
        }
        ranking.ranked().stream()
                .filter(other -> other.cell() != cell.cell())
                .forEach(other -> all.addAll(doubts.between(cell.cell(), other.cell())));
        return Verdict.of(Verdict.Outcome.GOOD_ENOUGH, all.stream().distinct().toList())
                .doubts();
    }

    /** The library's default is among the equals if it measured the same, though its bound may be up to twice as wide. */
    private Simplicity.Choice choose(List<Integer> equals) {
        Settings simplest = Simplicity.among(equals.stream().map(cells::get).toList())
                .cell()
                .settings();
        Series leader = ranking.ranked().get(0);
        Predicate<Series> isTiedDefault =
                cell -> Simplicity.isCloserToDefaults(cells.get(cell.cell()).settings(), simplest)
                        && ranking.gap(leader, cell) <= ranking.tolerance() / 2
                        && ranking.maxLoss(cell) <= 2 * ranking.rule().within()
                        && doubtsAbout(cell).isEmpty();
        return Simplicity.among(ranking.ranked().stream()
                .filter(cell -> equals.contains(cell.cell()) || isTiedDefault.test(cell))
                .map(cell -> cells.get(cell.cell()))
                .toList());
    }

    private @Nullable Long budgetToSettle(Series leader) {
        double budget = Units.seconds(run.header().plan().budget());
        return timesLonger(leader, true)
                .map(times ->
                        Math.max(RESERVE * budget, Round.secondsSpent(run) + RESERVE * (times - 1) * data.seconds()))
                .map(seconds -> (long) Math.ceil(seconds / 10) * 10)
                .orElse(null);
    }

    private @Nullable Integer roundsToSettle(Series leader) {
        Plan plan = run.header().plan();
        return timesLonger(leader, false)
                .map(times -> (int) Math.ceil(times * plan.rounds()))
                .filter(rounds -> rounds <= MOST_TIMES_LONGER)
                .orElse(plan.trialsPerCell() < Noise.MIN_ROUNDS ? Integer.valueOf(Noise.MIN_ROUNDS) : null);
    }

    /** How many times as many rounds would bring the leader's bound within the plan's, if the gaps stay as measured. */
    private Optional<Double> timesLonger(Series leader, boolean freshJvms) {
        return Stream.iterate(1.25, times -> times < MOST_TIMES_LONGER, times -> times * 1.25)
                .filter(times -> data.allTookPart()
                        && ranking.ranked().stream().skip(1).allMatch(other -> {
                            Noise noise = ranking.noise(leader, other);
                            Noise later = noise.after(
                                    (int) Math.ceil((times - 1) * noise.rounds()),
                                    freshJvms ? Math.floor((times - 1) * noise.launches()) : 0);
                            return noise.isKnown() && ranking.mostBehind(leader, other, later) <= ranking.tolerance();
                        }))
                .findFirst();
    }

    private @Nullable String caveat(Series chosen, List<Integer> ranked) {
        RequestCounts own = cells.get(chosen.cell()).allRequests();
        if (!data.allTookPart()) {
            return "Some cells have not been measured yet.";
        } else if (own.failed() > 0) {
            return "Every setup had failures; this one failed %s of its %s requests."
                    .formatted(Units.count(own.failed()), Units.count(own.total()));
        }
        Predicate<Integer> isAhead =
                cell -> data.figure(cell).figure() > 0 && ranking.gap(data.figure(cell), chosen) > 0;
        return ranked.stream()
                .filter(cell -> !data.isEligible(cell))
                .filter(cell -> isAhead.test(cell) || doubts.sustainedLoss(cell).isPresent())
                .findFirst()
                .map(cell -> doubts.sustainedLoss(cell)
                                .map(loss -> cells.get(cell).label() + " cannot be chosen, because " + loss)
                                .orElseGet(() -> Comparisons.whyNotAWinner(cells.get(cell)))
                        + ".")
                .orElse(null);
    }

    /** The best cell that differs from the slow one only in how its server is set up, if that explains its gap. */
    private Optional<Recommendation.SettingGap> gap(Series slow, Series chosen) {
        CellResult own = cells.get(slow.cell());
        String server = own.settings().text(Keys.SERVER);
        if (ranking.ranked().stream()
                .allMatch(
                        cell -> server.equals(cells.get(cell.cell()).settings().text(Keys.SERVER)))) {
            return Optional.empty();
        }
        return ranking.ranked().stream()
                .filter(fast -> ranking.gap(fast, slow)
                        >= Math.max(Math.log(LARGE_GAP), MOST_OF_A_GAP * ranking.gap(chosen, slow)))
                .flatMap(fast -> {
                    List<Key<?>> keys = CellLabels.differences(
                            own.settings(), cells.get(fast.cell()).settings());
                    return keys.size() == 1 && !keys.contains(Keys.SERVER) && ranking.beats(fast, slow)
                            ? Stream.of(new Recommendation.SettingGap(
                                    keys.get(0).name(),
                                    server,
                                    slow.cell(),
                                    fast.cell(),
                                    Math.exp(ranking.gap(fast, slow)),
                                    Math.exp(ranking.gap(fast, chosen))))
                            : Stream.empty();
                })
                .findFirst();
    }
}
