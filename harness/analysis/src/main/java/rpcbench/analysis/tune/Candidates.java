package rpcbench.analysis.tune;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.model.tune.TuneGoal;

/**
 * The settings that are still worth a try, the most promising first. Each is the best so far with one change, or with two where
 * neither gains alone.
 *
 * @param best the stage that measured the best settings so far
 * @param callers present if the user has set their number
 */
record Candidates(TuneGoal goal, List<StageResult> results, StageResult best, Optional<Integer> callers) {
    private static final Set<Outcome> WITHOUT_GAIN = EnumSet.of(Outcome.NO_GAIN, Outcome.UNDECIDED);
    private static final Set<Outcome> HARMFUL = EnumSet.of(Outcome.WORSE, Outcome.FAILED);
    private static final int MOST_PAIRS = 3;

    /** @param room how many more tries the budget allows. If that is too few, each setting's last value goes first */
    List<Map<String, String>> all(long room) {
        List<Map<String, String>> untried = untried();
        List<Map<String, String>> diagnosed =
                Stream.concat(cures(best), curesBehindAnotherLimit()).toList();
        Stream<Map<String, String>> lastValues = goal.choices().stream()
                .map(choice -> Map.of(choice.name(), last(choice)))
                .filter(untried::contains)
                .filter(change -> room < diagnosed.size() + untried.size());
        return Stream.of(diagnosed.stream(), lastValues, untried.stream(), retries(), pairs())
                .flatMap(changes -> changes)
                .map(this::onBest)
                .filter(settings -> !goal.variants().contains(settings))
                .distinct()
                .toList();
    }

    /** The changes that the diagnosis of a stage's candidate calls for. */
    private Stream<Map<String, String>> cures(StageResult limited) {
        return limited.limit().stream()
                .flatMap(limit -> limit.cures(limited.settings(), limited.jvm(), callers).stream())
                .filter(cure -> !goal.service().isChosenByUser(cure.name()))
                .filter(cure -> !hasEnded(cure.name(), Outcome.NOT_APPLIED) && !hasEnded(cure.name(), Outcome.NOT_READ))
                .flatMap(cure -> cure.values().stream()
                        .map(value -> Map.of(cure.name(), value))
                        .filter(change -> tries(change).noneMatch(this::rulesOutItsValue))
                        .limit(1));
    }

    private boolean rulesOutItsValue(StageResult result) {
        return HARMFUL.contains(result.outcome()) || result.outcome() == Outcome.DIFFERENT_ANSWERS;
    }

    /** Two pools of one size hide each other: a larger first one gains nothing, and then the second is found full. */
    private Stream<Map<String, String>> curesBehindAnotherLimit() {
        Set<String> known = cures(best).flatMap(cure -> cure.keySet().stream()).collect(Collectors.toSet());
        return withoutGainOnBest()
                .flatMap(result -> cures(result)
                        .filter(cure -> Collections.disjoint(cure.keySet(), known)
                                && Collections.disjoint(
                                        cure.keySet(), result.change().keySet()))
                        .map(cure -> merged(result.change(), cure)));
    }

    /** A property that nothing seems to read gets one more try, since a file of settings may name it. */
    private List<Map<String, String>> untried() {
        Map<String, String> today = goal.service().today();
        return goal.choices().stream()
                .filter(choice -> !hasEnded(choice.name(), Outcome.NOT_APPLIED))
                .flatMap(choice -> choice.values().stream()
                        .filter(value -> !value.equals(today.get(choice.name())))
                        .filter(value -> !hasEnded(choice.name(), Outcome.NOT_READ) || value.equals(last(choice)))
                        .map(value -> Map.of(choice.name(), value)))
                .filter(change -> tries(change).findAny().isEmpty())
                .toList();
    }

    /** What gained nothing may gain now that another limit is lifted. Each setting gets that chance with one value. */
    private Stream<Map<String, String>> retries() {
        return goal.choices().stream().flatMap(choice -> lastWithoutGain(choice).stream());
    }

    /** The same as {@link #curesBehindAnotherLimit}, for limits that the diagnosis cannot name. */
    private Stream<Map<String, String>> pairs() {
        List<Map<String, String>> sizes = goal.choices().stream()
                .filter(choice -> choice.values().stream().allMatch(value -> value.matches("\\d+")))
                .flatMap(choice -> lastWithoutGain(choice).stream())
                .filter(change -> best.limit().filter(Limit::isCpu).isEmpty())
                .toList();
        return IntStream.range(0, sizes.size())
                .boxed()
                .flatMap(second -> sizes.stream().limit(second).map(first -> merged(first, sizes.get(second))))
                .limit(MOST_PAIRS);
    }

    /** Of the values that come after the best one in the user's list. */
    private Optional<Map<String, String>> lastWithoutGain(TuneGoal.Choice choice) {
        return choice.values().stream()
                .skip(1L + choice.values().indexOf(best.settings().getOrDefault(choice.name(), "\0")))
                .map(value -> Map.of(choice.name(), value))
                .filter(change -> tries(change).anyMatch(result -> WITHOUT_GAIN.contains(result.outcome()))
                        && tries(change).noneMatch(this::rulesOutItsValue))
                .reduce((earlier, later) -> later);
    }

    private Stream<StageResult> withoutGainOnBest() {
        return results.stream()
                .filter(result ->
                        result.stage().reference().cell() == best.candidate().cell()
                                && result.change().size() == 1
                                && WITHOUT_GAIN.contains(result.outcome()));
    }

    private Stream<StageResult> tries(Map<String, String> change) {
        return results.stream().filter(result -> result.change().equals(change));
    }

    private boolean hasEnded(String name, Outcome outcome) {
        return results.stream()
                .anyMatch(result ->
                        result.outcome() == outcome && result.change().keySet().equals(Set.of(name)));
    }

    private Map<String, String> onBest(Map<String, String> change) {
        return merged(best.settings(), change);
    }

    private static String last(TuneGoal.Choice choice) {
        return choice.values().get(choice.values().size() - 1);
    }

    private static Map<String, String> merged(Map<String, String> settings, Map<String, String> change) {
        Map<String, String> both = new TreeMap<>(settings);
        both.putAll(change);
        return both;
    }
}
