package rpcbench.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Everything that a run folder holds for analysis.
 *
 * @param flameGraphs for each cell that has any, their paths within the folder
 * @param turns the rounds of short turns, in any order
 * @param checkTrials those that only test a verdict, in any order; see {@link CheckLoad}
 */
public record Run(
        RunHeader header,
        List<LaunchRecord> launches,
        List<TrialRecord> trials,
        Map<Integer, List<String>> flameGraphs,
        List<TurnRound> turns,
        List<TrialRecord> checkTrials) {
    /** A run without short turns. */
    public Run(
            RunHeader header,
            List<LaunchRecord> launches,
            List<TrialRecord> trials,
            Map<Integer, List<String>> flameGraphs) {
        this(header, launches, trials, flameGraphs, List.of(), List.of());
    }

    public Run withTrials(List<TrialRecord> others) {
        return new Run(header, launches, others, flameGraphs, turns, checkTrials);
    }

    /** The cell's part in each round of short turns; empty if it took none. */
    public List<TurnRound.Part> turnsOf(int cell) {
        return turns.stream()
                .flatMap(round -> round.cells().stream())
                .filter(part -> part.cell() == cell)
                .toList();
    }

    /** The check trials of one kind, in the rounds that all these cells took part in, in order. */
    public List<TrialRecord> checkTrials(CheckLoad load, List<Integer> cells) {
        return checkTrials.stream()
                .filter(trial -> cells.contains(trial.cell())
                        && trial.extras().get(CheckLoad.FIELD).equals(Optional.of(load)))
                .collect(Collectors.groupingBy(TrialRecord::round, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(round -> round.size() == cells.size())
                .flatMap(List::stream)
                .toList();
    }
}
