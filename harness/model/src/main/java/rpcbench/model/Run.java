package rpcbench.model;

import java.util.List;
import java.util.Map;

/**
 * Everything that a run folder holds for analysis.
 *
 * @param flameGraphs for each cell that has any, their paths within the folder
 * @param turns the rounds of short turns, in any order
 */
public record Run(
        RunHeader header,
        List<LaunchRecord> launches,
        List<TrialRecord> trials,
        Map<Integer, List<String>> flameGraphs,
        List<TurnRound> turns) {
    /** A run without short turns. */
    public Run(
            RunHeader header,
            List<LaunchRecord> launches,
            List<TrialRecord> trials,
            Map<Integer, List<String>> flameGraphs) {
        this(header, launches, trials, flameGraphs, List.of());
    }

    /** The cell's part in each round of short turns; empty if it took none. */
    public List<TurnRound.Part> turnsOf(int cell) {
        return turns.stream()
                .flatMap(round -> round.cells().stream())
                .filter(part -> part.cell() == cell)
                .toList();
    }
}
