package rpcbench.analysis.imported;

import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResults;
import rpcbench.analysis.Question;
import rpcbench.analysis.Sampling;
import rpcbench.model.Run;

/** Analyses saved output. One result has no error estimate, so no cell is ranked or recommended. */
public final class ImportAnalysis {
    private ImportAnalysis() {}

    public static Analysis of(Run run) {
        Sampling sampling = new Sampling(run.header().plan());
        CellResults results = CellResults.of(run, run.header().plan().cells());
        return new Analysis(
                run,
                sampling,
                results.cells(),
                results.comparisons(sampling),
                results.questions().stream()
                        .map(data -> Question.unranked(data.rivals(), results.cells()))
                        .toList());
    }
}
