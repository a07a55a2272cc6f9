package rpcbench.analysis.findings;

import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.LibraryLine;
import rpcbench.core.settings.Settings;

/** Where a limit is a library's default, adds the line that changes it to the advice. */
final class LibraryAdvice {
    private static final int MOST = 20_000;

    private LibraryAdvice() {}

    /** A pool with no queue rejects a call that arrives just before a worker is free again, so it gets room to spare. */
    static Finding forWorkers(Finding finding, Settings cell) {
        long calls = (long) cell.get(Keys.CONCURRENCY)
                * cell.get(Keys.PIPELINE)
                * cell.get(Keys.CONSUMERS)
                / cell.get(Keys.PROVIDERS);
        boolean noQueue = cell.get(Keys.QUEUE).filter(length -> length == 0).isPresent();
        long enough = Math.max(noQueue ? 2 * calls : calls, 2L * cell.handlerThreads());
        return withLine(finding, cell, Keys.WORKERS, (int) Math.min(MOST, enough));
    }

    static Finding forPool(Finding finding, Settings cell) {
        return withLine(finding, cell, Keys.POOL_SIZE, cell.get(Keys.CONCURRENCY));
    }

    private static Finding withLine(Finding finding, Settings cell, Key<Integer> key, int value) {
        if (!cell.isLeftToLibrary(key)) {
            return finding;
        }
        return LibraryLine.of(key, cell.with(key, value))
                .map(line -> finding.id()
                        .found(
                                finding.evidence(),
                                "%s; %s is the library's default, which this line changes: %s"
                                        .formatted(finding.advice(), cell.text(key), line)))
                .orElse(finding);
    }
}
