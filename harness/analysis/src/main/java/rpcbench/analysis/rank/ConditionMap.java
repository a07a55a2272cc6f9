package rpcbench.analysis.rank;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Interval;
import rpcbench.analysis.Percentiles;
import rpcbench.analysis.Question;
import rpcbench.analysis.Simplicity;
import rpcbench.analysis.decide.Recommendation;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/**
 * The setups that met in several conditions, each with its figures against the best of every condition.
 *
 * @param setups those that ran in all the conditions. Those that failed in none come first, and among them the least worst loss
 * @param keys those in which the setups differ
 */
public record ConditionMap(Analysis analysis, List<Question> conditions, List<Setup> setups, List<Key<?>> keys) {
    /** Worst losses that are this close count as equal, so that noise does not choose. */
    private static final double EQUAL = 0.01;

    /**
     * One setup in one condition.
     *
     * @param best the cell with that condition's best figure, among those that had no failure
     * @param share its figure against that one's: 1 for the best, and 0 if it failed requests or was not measured
     */
    public record Entry(Question condition, CellResult cell, CellResult best, double share) {}

    /** One setup, with an entry for each condition. */
    public record Setup(List<Entry> entries) {
        public Entry worst() {
            return entries.stream()
                    .min(Comparator.comparingDouble(Entry::share))
                    .orElseThrow();
        }

        /** One of its cells, for what they all have in common. */
        public CellResult example() {
            return entries.get(entries.size() - 1).cell();
        }

        public double worstLoss() {
            return 1 - worst().share();
        }

        public boolean failedInNone() {
            return worst().share() > 0;
        }

        /** The settings that it has in every condition. */
        public Settings settings() {
            Settings first = entries.get(0).cell().settings();
            return first.only(key -> !Rivals.isLoad(key)
                    && entries.stream()
                            .map(entry -> entry.cell().settings())
                            .allMatch(cell -> cell.has(key) && cell.text(key).equals(first.text(key))));
        }
    }

    /** One map for the questions about providers, and one for the others, where each has at least this many conditions. */
    public static List<ConditionMap> of(Analysis analysis, int fewestConditions) {
        return analysis.questions().stream()
                .filter(question -> question.recommendation() != null)
                .collect(Collectors.groupingBy(
                        question -> differences(question).noneMatch(key -> key.scope() == Key.Scope.PROVIDER),
                        TreeMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .filter(questions -> questions.size() >= fewestConditions)
                .map(questions -> of(analysis, questions))
                .filter(map -> map.setups.size() > 1)
                .toList();
    }

    private static ConditionMap of(Analysis analysis, List<Question> conditions) {
        List<Key<?>> keys = conditions.stream()
                .flatMap(ConditionMap::differences)
                .distinct()
                .toList();
        Map<Settings, List<Entry>> bySetup = new LinkedHashMap<>();
        for (Question condition : conditions) {
            CellResult best = condition.ranked().stream()
                    .max(Comparator.comparingDouble(cell -> score(condition, cell)))
                    .orElseThrow();
            for (CellResult cell : condition.ranked()) {
                double score = score(condition, cell);
                bySetup.computeIfAbsent(cell.settings().only(keys::contains), first -> new ArrayList<>())
                        .add(new Entry(condition, cell, best, score == 0 ? 0 : score / score(condition, best)));
            }
        }
        List<Setup> setups = bySetup.values().stream()
                .filter(entries -> entries.size() == conditions.size())
                .map(Setup::new)
                .sorted(Comparator.comparingDouble(Setup::worstLoss))
                .toList();
        return new ConditionMap(analysis, conditions, setups, keys);
    }

    /** Whether the setups differ in their providers, and not only in how those are called. */
    public boolean isOfProviders() {
        return keys.stream().anyMatch(key -> key.scope() == Key.Scope.PROVIDER);
    }

    /** The setup whose worst loss is least, among those that failed in no condition. Of equals, the simplest. */
    public Optional<Setup> choice() {
        return choiceAmong(setup -> true);
    }

    public Optional<Setup> choiceAmong(Predicate<Setup> allowed) {
        List<Setup> sound =
                setups.stream().filter(allowed).filter(Setup::failedInNone).toList();
        List<Setup> equals = sound.stream()
                .filter(setup -> setup.worstLoss() <= sound.get(0).worstLoss() + EQUAL)
                .toList();
        List<CellResult> examples = equals.stream().map(Setup::example).toList();
        return equals.stream()
                .filter(setup -> setup.example().index()
                        == Simplicity.among(examples).cell().index())
                .findFirst();
    }

    /** The 95% bound on the setup's worst loss. It is absent where some condition has too few rounds for one. */
    public Optional<Double> mostLoss(Setup setup) {
        double most = setup.worstLoss();
        for (Entry entry : setup.entries()) {
            Recommendation answer = requireNonNull(entry.condition().recommendation());
            Double bound = answer.cell() == entry.cell().index() ? answer.maxLoss() : boundAgainstBest(entry);
            if (bound == null) {
                return Optional.empty();
            }
            most = Math.max(most, bound);
        }
        return Optional.of(most);
    }

    /** The other setups whose worst loss cannot be told from this one's, or is larger by no more than the plan's {@code within}. */
    public List<Setup> tiedWith(Setup chosen) {
        double within = analysis.run().header().plan().decision().within();
        double limit = Math.max(chosen.worstLoss() + within, mostLoss(chosen).orElse(0.0));
        return setups.stream()
                .filter(setup -> setup.example().index() != chosen.example().index()
                        && setup.failedInNone()
                        && setup.worstLoss() <= limit)
                .toList();
    }

    private @Nullable Double boundAgainstBest(Entry entry) {
        if (entry.cell().index() == entry.best().index()) {
            return requireNonNull(entry.condition().recommendation()).maxLoss();
        }
        Interval ratio = entry.condition()
                .rankingRatio(analysis.between(entry.cell(), entry.best()))
                .interval();
        return ratio == null ? null : 1 - (entry.condition().byLatency() ? 1 / ratio.high() : ratio.low());
    }

    /** Higher is better. */
    private static double score(Question condition, CellResult cell) {
        Percentiles latency = cell.total().latencyMs();
        if (!cell.isClean()) {
            return 0;
        }
        return !condition.byLatency() ? cell.total().throughput() : latency == null ? 0 : 1 / latency.p99();
    }

    /** The keys that some of the question's cells lack, or in which they differ. */
    private static Stream<Key<?>> differences(Question question) {
        return Keys.all().stream()
                .filter(key -> question.ranked().stream()
                                .map(cell -> cell.settings().has(key)
                                        ? cell.settings().text(key)
                                        : "")
                                .distinct()
                                .count()
                        > 1);
    }
}
