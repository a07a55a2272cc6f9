package rpcbench.report;

import java.util.List;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.studies.Study;

/** A cell, with what one study found in it. */
record CellStudy<T>(CellResult cell, T study) {
    /** For each cell that the study fits. */
    static <T> List<CellStudy<T>> of(Analysis analysis, Study<T> which) {
        return analysis.cells().stream()
                .flatMap(cell -> cell.studies().get(which).stream().map(study -> new CellStudy<>(cell, study)))
                .toList();
    }

    String label() {
        return cell.label();
    }
}
