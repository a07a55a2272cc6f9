package rpcbench.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Jvms;
import rpcbench.analysis.decide.QuestionData;
import rpcbench.analysis.decide.Ranking;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.decide.Series;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.CheckLoad;
import rpcbench.model.Run;
import rpcbench.model.plan.CellLabels;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;

/**
 * The sustained load of one question whose rivals are services that the plan starts. A rival that is shown to leak, or to lose
 * under that load to one that it seemed to match, cannot be chosen.
 */
public final class SustainedRace {
    private final Run run;
    private final boolean applies;
    private final CellLabels labels;
    private final Map<List<Integer>, SustainedLoad> pairs = new HashMap<>();
    private final Map<Integer, String> losers = new HashMap<>();
    private final QuestionData question;

    /** A miscounted cell cannot be chosen either. */
    public SustainedRace(Run run, Rivals rivals, Jvms jvms, Set<Integer> miscounted) {
        this.run = run;
        applies = appliesTo(run.header().plan(), rivals.cells());
        labels = new CellLabels(run.header().plan().cells());
        QuestionData all = QuestionData.of(run, rivals, jvms, miscounted);
        if (applies) {
            findLosers(all.ranking());
        }
        question = losers.isEmpty()
                ? all
                : QuestionData.of(
                        run,
                        rivals,
                        jvms,
                        Stream.concat(miscounted.stream(), losers.keySet().stream())
                                .collect(Collectors.toSet()));
    }

    /** Whether the cells race, and each has a started service of its own, which the built-in generator calls for a time. */
    public static boolean appliesTo(Plan plan, List<Integer> rivals) {
        List<Settings> cells = rivals.stream().map(plan.cells()::get).toList();
        return plan.decision().race()
                && plan.requests() == null
                && cells.size() > 1
                && cells.stream()
                        .allMatch(
                                cell -> ServiceCommand.of(plan.targets(), cell).isPresent()
                                        && cell.get(Keys.DRIVER) == Choices.DriverKind.BUILTIN
                                        && cell.get(Keys.STAGES).isEmpty())
                && cells.stream().map(cell -> cell.text(Keys.TARGET)).distinct().count() == cells.size();
    }

    /** Without the rivals that lost. */
    public QuestionData question() {
        return question;
    }

    /** The rivals against which the leader's claim is not settled, by the load that would settle it. */
    public Map<CheckLoad, List<Integer>> unsettled() {
        List<Integer> ranked =
                question.ranking().ranked().stream().map(Series::cell).toList();
        Map<CheckLoad, List<Integer>> needs = new EnumMap<>(CheckLoad.class);
        ranked.stream()
                .skip(1)
                .filter(rival -> applies)
                .forEach(rival -> Optional.ofNullable(
                                between(ranked.get(0), rival).next())
                        .ifPresent(load -> needs.computeIfAbsent(load, first -> new ArrayList<>(List.of(ranked.get(0))))
                                .add(rival)));
        return needs;
    }

    /** Why the cell cannot be chosen, as a clause. */
    Optional<String> lossOf(int cell) {
        return Optional.ofNullable(losers.get(cell));
    }

    List<Doubt> doubts(int candidate, int reference) {
        return lossOf(candidate)
                .map(loss -> List.of(new Doubt(Doubt.Kind.SUSTAINED_LOAD, Doubt.Bias.FOR_CANDIDATE, loss)))
                .orElseGet(() ->
                        applies ? between(candidate, reference).doubts(name(candidate), name(reference)) : List.of());
    }

    /** A rival that is behind anyway stays in, so that the lead over it is still reported. */
    private void findLosers(Ranking ranking) {
        for (Series own : ranking.ranked()) {
            ranking.ranked().stream()
                    .filter(other -> other.cell() != own.cell()
                            && between(own.cell(), other.cell()).leaks())
                    .findFirst()
                    .ifPresent(other -> losers.put(
                            own.cell(),
                            requireNonNull(between(own.cell(), other.cell()).memory())
                                    .describe(name(own.cell()), name(other.cell()))));
        }
        for (Series own : ranking.ranked()) {
            ranking.ranked().stream()
                    .filter(other -> other.cell() != own.cell()
                            && !losers.containsKey(other.cell())
                            && ranking.gap(other, own) <= ranking.tolerance())
                    .flatMap(other -> between(own.cell(), other.cell()).checks().stream()
                            .filter(MetricChange::isRegression)
                            .map(check -> SustainedLoad.describe(check, name(own.cell()), name(other.cell()))))
                    .findFirst()
                    .ifPresent(loss -> losers.putIfAbsent(own.cell(), loss));
        }
    }

    private SustainedLoad between(int candidate, int reference) {
        return pairs.computeIfAbsent(
                List.of(reference, candidate),
                cells -> SustainedLoad.of(
                        run, cells, run.header().plan().decision().within(), false));
    }

    private String name(int cell) {
        return labels.of(run.header().plan().cells().get(cell));
    }
}
