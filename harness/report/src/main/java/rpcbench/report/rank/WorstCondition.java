package rpcbench.report.rank;

import java.util.Comparator;
import java.util.Optional;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.ProvenLead;
import rpcbench.analysis.Question;
import rpcbench.analysis.decide.Rivals;
import rpcbench.core.settings.Keys;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.Text;

/** Another question of the run in which a recommended setup is far behind the best. */
record WorstCondition(Question question, CellResult cell) {
    private static final double FAR_BEHIND = 2;

    static Optional<WorstCondition> of(Analysis analysis, CellResult chosen) {
        return analysis.questions().stream()
                .flatMap(question -> question.ranked().stream().map(cell -> new WorstCondition(question, cell)))
                .filter(other -> other.cell.index() != chosen.index()
                        && CellLabels.differences(chosen.settings(), other.cell.settings()).stream()
                                .allMatch(Rivals::isLoad))
                .filter(other -> other.timesSlower() >= FAR_BEHIND
                        && ProvenLead.exists(analysis, other.best(), other.cell, other.question.byLatency()))
                .max(Comparator.comparingDouble(WorstCondition::timesSlower));
    }

    /** To follow the name of the chosen setup. */
    String clause(CellResult chosen) {
        boolean blocks = cell.settings().get(Keys.WORKLOAD).mayBlock()
                && !chosen.settings().get(Keys.WORKLOAD).mayBlock();
        return ", but never %s, where it is %s slower than the best"
                .formatted(
                        blocks
                                ? "for work that blocks (" + cell.settings().text(Keys.WORKLOAD) + ")"
                                : "at " + question.label(),
                        Text.times(timesSlower()));
    }

    private CellResult best() {
        return question.ranked().get(0);
    }

    private double timesSlower() {
        double ratio = Text.rankedValue(best(), question.byLatency()) / Text.rankedValue(cell, question.byLatency());
        return question.byLatency() ? 1 / ratio : ratio;
    }
}
