package rpcbench.report.rank;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.number;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.OverallEffect;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.core.Units;
import rpcbench.report.Headline;
import rpcbench.report.Table;
import rpcbench.report.Text;

/**
 * The overall effect of the setting that a plan compares, in words, with a table of its values against the conditions.
 *
 * @param effects the best value against each other value
 */
record EffectHeadline(Analysis analysis, List<OverallEffect> effects) {
    /** None if there is only one condition, since its recommendation says it all. */
    static List<EffectHeadline> of(Analysis analysis) {
        return analysis.effects().stream()
                .filter(effect -> analysis.recommendations().size() > 1)
                .sorted(Comparator.comparingDouble(OverallEffect::ratio))
                .collect(Collectors.groupingBy(
                        effect -> List.of(effect.setting(), effect.better(), effect.metric()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(effects -> new EffectHeadline(analysis, effects))
                .toList();
    }

    /** It states the lead over the closest rival. Where that is a tie, it says so, and states the largest gain. */
    Headline headline() {
        OverallEffect closest = effects.get(0);
        CellResult example = analysis.cells()
                .get(leads(closest).stream()
                        .filter(row -> leadsOnlyInSome(closest))
                        .max(Comparator.comparingDouble(OverallEffect.Row::ratio))
                        .orElse(closest.conditions().get(0))
                        .better());
        Map<String, String> snippets = analysis.recommendations().stream()
                .filter(each -> each.rivals().contains(example.index()))
                .findFirst()
                .map(each -> new Choice(analysis, each).snippetsAmongRivals(example))
                .orElse(Map.of());
        List<OverallEffect> others =
                effects.stream().filter(effect -> !effect.isTie(analysis)).toList();
        List<String> tied = effects.stream()
                .filter(effect -> effect.isTie(analysis))
                .map(OverallEffect::worse)
                .toList();
        Optional<OverallEffect> stated =
                others.isEmpty() ? Optional.empty() : Optional.of(others.get(tied.isEmpty() ? 0 : others.size() - 1));
        String tie = tied.isEmpty() ? "" : " It ties with " + Text.allOf(tied) + ".";
        List<String> details = new ArrayList<>();
        stated.filter(effect -> !leadsOnlyInSome(effect)).ifPresent(effect -> details.add(precision(effect)));
        others.stream()
                .filter(effect -> !stated.equals(Optional.of(effect)))
                .forEach(effect -> details.add(statement(effect)));
        details.add(tied.isEmpty() ? runnerUp(closest) : "");
        details.add(unsettled());
        details.add(snippets.isEmpty() ? "" : "The settings to paste are those of " + example.label() + ".");
        return new Headline(
                "Which " + closest.setting() + "?",
                stated.map(effect -> choice(closest) + statement(effect) + tie)
                        .orElse(closest.better() + " ties with " + Text.allOf(tied) + "."),
                details,
                List.of(table()),
                snippets);
    }

    /** Empty unless every condition is settled in favour of the same value. */
    private String choice(OverallEffect closest) {
        List<Integer> best =
                closest.conditions().stream().map(OverallEffect.Row::better).toList();
        return analysis.recommendations().stream().allMatch(each -> each.decided() && best.contains(each.cell()))
                ? "Use " + closest.better() + ". "
                : "";
    }

    /** A value that cannot be told from the best may be the one that the reader runs, so it gets its own leads. */
    private String runnerUp(OverallEffect closest) {
        List<String> leads = effects.stream()
                .filter(effect -> closest.ahead() == 0 && effect.ahead() > 0 && !byLatency())
                .filter(effect -> conditions(effect).equals(conditions(closest)))
                .map(effect -> Text.times(effect.ratio() / closest.ratio()) + " over " + effect.worse())
                .toList();
        return leads.isEmpty() ? "" : closest.worse() + " comes second, with a lead of " + Text.allOf(leads) + ".";
    }

    private static List<String> conditions(OverallEffect effect) {
        return effect.conditions().stream().map(OverallEffect.Row::condition).toList();
    }

    private String statement(OverallEffect effect) {
        String share = Text.share(effect.ahead(), effect.conditions().size(), "condition");
        if (leadsOnlyInSome(effect)) {
            List<String> sizes = leads(effect).stream()
                    .map(OverallEffect.Row::ratio)
                    .sorted()
                    .map(Text::times)
                    .distinct()
                    .toList();
            String range = sizes.get(0) + (sizes.size() == 1 ? "" : " to " + sizes.get(sizes.size() - 1));
            return "%s in %s: %s. %s"
                    .formatted(
                            size(effect, range),
                            share,
                            whereItLeads(effect),
                            effect.behind() == 0
                                    ? "Elsewhere no lead is proven."
                                    : "It is behind in " + effect.behind() + ".");
        }
        String size = size(effect, Text.times(effect.ratio()));
        if (effect.ahead() == 0 && effect.behind() == 0) {
            return size + " on average, but no single condition proves a difference.";
        }
        return size + " on average. " + effect.better() + " is ahead in " + share
                + (effect.behind() == 0 ? "" : ", and behind in " + effect.behind()) + ".";
    }

    private String size(OverallEffect effect, String times) {
        return (byLatency() ? "%2$s has %3$s the p99 of %1$s" : "%s carries %3$s as many calls as %2$s")
                .formatted(effect.better(), effect.worse(), times);
    }

    /** An average over such conditions would be true of none of them. */
    private static boolean leadsOnlyInSome(OverallEffect effect) {
        return effect.ahead() > 0 && effect.ahead() < effect.conditions().size();
    }

    private static List<OverallEffect.Row> leads(OverallEffect effect) {
        return effect.conditions().stream()
                .filter(row -> row.verdict().equals("a"))
                .toList();
    }

    /** What those conditions have in common, if no other has it too. Otherwise each of them. */
    private static String whereItLeads(OverallEffect effect) {
        List<String> leading =
                leads(effect).stream().map(OverallEffect.Row::condition).toList();
        List<String> common = words(leading.get(0)).stream()
                .filter(word -> leading.stream().allMatch(each -> words(each).contains(word)))
                .toList();
        boolean isTheirsAlone = conditions(effect).stream()
                .allMatch(each -> leading.contains(each) || !words(each).containsAll(common));
        return isTheirsAlone && leading.size() > 1 ? "those with " + String.join(" ", common) : Text.allOf(leading);
    }

    private static List<String> words(String condition) {
        return List.of(condition.split(" "));
    }

    private static String precision(OverallEffect effect) {
        Interval interval = effect.interval();
        return interval == null || !Text.isInformative(interval)
                ? "The rounds are too few or too noisy to give that average an interval."
                : "The 95% interval of that average is " + Text.times(interval.low()) + " to "
                        + Text.times(interval.high()) + ".";
    }

    private String unsettled() {
        List<Recommendation> open = analysis.recommendations().stream()
                .filter(each -> !each.decided())
                .toList();
        return open.stream()
                .max(Comparator.comparingLong(
                                (Recommendation each) -> Objects.requireNonNullElse(each.budgetToSettleSeconds(), 0L))
                        .thenComparingInt(each -> Objects.requireNonNullElse(each.roundsToSettle(), 0)))
                .map(slowest -> ("The choice is still open in "
                                + Text.share(
                                        open.size(), analysis.recommendations().size(), "condition") + ". "
                                + Choice.howToSettle(slowest))
                        .strip())
                .orElse("");
    }

    private Table table() {
        Map<String, Integer> best = new LinkedHashMap<>();
        effects.forEach(effect -> effect.conditions().forEach(row -> best.putIfAbsent(row.condition(), row.better())));
        List<Table.Column<String>> columns = new ArrayList<>(List.of(
                text("condition", condition -> condition),
                number(effects.get(0).better(), condition -> figure(requireNonNull(best.get(condition))))));
        for (OverallEffect effect : effects) {
            Function<String, Optional<OverallEffect.Row>> row = condition -> effect.conditions().stream()
                    .filter(each -> each.condition().equals(condition))
                    .findFirst();
            columns.add(number(
                    effect.worse(),
                    condition -> row.apply(condition)
                            .map(each -> figure(each.worse()))
                            .orElse("")));
            columns.add(number(
                    "lead",
                    condition -> row.apply(condition)
                            .map(each ->
                                    Text.times(each.ratio()) + (each.verdict().equals("undecided") ? " ?" : ""))
                            .orElse("")));
        }
        return Table.of(
                "Each condition",
                (byLatency() ? "The figures are p99 in milliseconds." : "The figures are calls a second.")
                        + " A lead is that of " + effects.get(0).better()
                        + " over the column to its left. With a question mark, it is not proven.",
                List.copyOf(best.keySet()),
                columns);
    }

    private String figure(int cell) {
        return Units.figure(Text.rankedValue(analysis.cells().get(cell), byLatency()));
    }

    private boolean byLatency() {
        return effects.get(0).metric().equals("p99");
    }
}
