package rpcbench.report.rank;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ProvenLead;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.Text;

/** Says which of a question's settings matter, from the rivals that differ in only one. */
record SettingEffects(Analysis analysis, Recommendation recommendation) {
    /** The better cell of two, and how many times better its figure is. */
    private record Pair(CellResult ahead, CellResult behind, double ratio) {}

    List<String> sentences() {
        List<Key<?>> varying = new CellLabels(rivals().map(CellResult::settings).toList()).varying();
        if (varying.contains(Keys.SERVER)) {
            return List.of(onlySerialization());
        }
        // With one setting, the choice says it all.
        return varying.size() < 2 || recommendation.maxLoss() == null
                ? List.of()
                : varying.stream().map(this::effectOf).toList();
    }

    private String effectOf(Key<?> key) {
        List<Pair> pairs = rivals().flatMap(ahead -> rivals().filter(behind -> differOnlyIn(key, ahead, behind))
                        .map(behind -> new Pair(ahead, behind, ratio(ahead, behind))))
                .filter(pair -> pair.ratio() >= 1)
                .sorted(Comparator.comparingDouble(pair -> -pair.ratio()))
                .toList();
        Optional<Pair> proven = pairs.stream()
                .filter(pair -> ProvenLead.exists(analysis, pair.ahead(), pair.behind(), recommendation.byLatency()))
                .findFirst();
        if (proven.isPresent()) {
            return matters(key, proven.get());
        } else if (pairs.isEmpty()) {
            return "";
        }
        String values = Text.allOf(pairs.stream()
                .flatMap(pair -> Stream.of(pair.ahead(), pair.behind()))
                .map(cell -> cell.settings().text(key))
                .distinct()
                .toList());
        double spread = pairs.get(0).ratio() - 1;
        return (spread <= analysis.run().header().plan().decision().within()
                        ? "%s did not matter here: %s came within %s of each other."
                        : "%s may matter: %s differed by up to %s, which is not proven.")
                .formatted(key.name(), values, Text.atMost(spread));
    }

    private String matters(Key<?> key, Pair pair) {
        CellResult chosen = analysis.cells().get(recommendation.cell());
        String better = pair.ahead().settings().text(key);
        boolean untried = chosen.settings().has(key)
                && !chosen.settings().text(key).equals(better)
                && rivals().noneMatch(rival -> differOnlyIn(key, chosen, rival)
                        && rival.settings().text(key).equals(better));
        return "%s matters: with nothing else changed, %s is %s as fast as %s.%s"
                .formatted(
                        key.name(),
                        better,
                        Text.times(pair.ratio()),
                        pair.behind().settings().text(key),
                        untried
                                ? " The chosen setup was not tried with " + better + ", and may gain from it too."
                                : "");
    }

    /** A server that lost with its one serialisation may not be the cause of its loss. */
    private String onlySerialization() {
        List<CellResult> having =
                rivals().filter(cell -> cell.settings().has(Keys.SERIALIZATION)).toList();
        boolean lostWithDefault = !having.isEmpty()
                && having.stream()
                        .allMatch(cell -> recommendation.worse().contains(cell.index())
                                && cell.settings().get(Keys.SERIALIZATION) == Choices.Serialization.HESSIAN2);
        return lostWithDefault
                ? "Dubbo ran only with hessian2, so its gap may be that serialisation's cost and not Dubbo's own."
                        + " To tell them apart, add --set serialization=hessian2,fastjson2."
                : "";
    }

    private Stream<CellResult> rivals() {
        return recommendation.rivals().stream().map(analysis.cells()::get).filter(CellResult::isClean);
    }

    private double ratio(CellResult ahead, CellResult behind) {
        double ratio = Text.rankedValue(ahead, recommendation.byLatency())
                / Text.rankedValue(behind, recommendation.byLatency());
        return recommendation.byLatency() ? 1 / ratio : ratio;
    }

    /** Some of Dubbo's pools work only without a queue, so the queue is part of the pool. */
    private static boolean differOnlyIn(Key<?> key, CellResult one, CellResult other) {

        return CellLabels.differences(one.settings(), other.settings()).stream()
                .filter(each -> !(key.equals(Keys.DUBBO_POOL) && each.equals(Keys.QUEUE)))
                .toList()
                .equals(List.of(key));
    }
}
