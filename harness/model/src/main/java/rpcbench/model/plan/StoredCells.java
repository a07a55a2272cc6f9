package rpcbench.model.plan;

import java.util.List;
import rpcbench.core.settings.Settings;

/** Migrates the cells of a stored plan to the keys of this release. */
public final class StoredCells {
    private StoredCells() {}

    /** Each cell keeps its stored values, and gets the default of every key that has been added since. */
    public static Plan migrate(Plan stored) {
        List<Settings> cells = stored.cells().stream()
                .map(cell -> cell.orElse(Matrix.resolve(cell, stored.targets())))
                .toList();
        return stored.withCells(cells);
    }
}
