package rpcbench.analysis.concurrency;

import java.util.List;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.model.LoadChoice;
import rpcbench.model.RunHeader;

/** What follows for a run's results from the numbers of callers that it chose. */
public record ChosenLoad(RunHeader header) {
    /** Whether the cell's number of callers came from a ramp. */
    public boolean includes(int cell) {
        return of(cell).isPresent();
    }

    /** If the cell was still gaining when the callers could be raised no further, a clause that says so. */
    public Optional<String> tooLightFor(int cell) {
        return of(cell).filter(choice ->
                        new LoadLevels(choice.tried()).gained(cell) && choice.concurrency() == heaviest(choice))
                .map(choice ->
                        "the load was too light to tell rivals apart: they were still gaining at %s, the most that could be tried"
                                .formatted(Units.plural(choice.concurrency(), "caller")));
    }

    /** One sentence for each ramp. */
    public List<String> notes() {
        return ramps().stream()
                .map(choice -> "Rivals were compared at %s, chosen from loads of %s to %s."
                        .formatted(
                                Units.plural(choice.concurrency(), "caller"),
                                Units.count(choice.tried().get(0).concurrency()),
                                Units.count(heaviest(choice))))
                .distinct()
                .toList();
    }

    private Optional<LoadChoice> of(int cell) {
        return ramps().stream().filter(choice -> choice.cells().contains(cell)).findFirst();
    }

    private List<LoadChoice> ramps() {
        return header.loadChoices().stream()
                .filter(choice -> !choice.tried().isEmpty())
                .toList();
    }

    private static int heaviest(LoadChoice choice) {
        return choice.tried().get(choice.tried().size() - 1).concurrency();
    }
}
