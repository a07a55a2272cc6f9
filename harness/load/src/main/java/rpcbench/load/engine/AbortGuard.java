package rpcbench.load.engine;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rpcbench.core.Units;
import rpcbench.core.settings.AbortRule;

/** Holds the last few seconds of a load against an {@link AbortRule}. It reads the workers' totals, so a request costs no more. */
final class AbortGuard {
    /** It is asked once a second, so this is the number of seconds that it looks back. */
    private static final int CHECKS_KEPT = 3;

    private final List<AbortRule.Term> terms;

    /** The totals at the earlier checks, oldest first. */
    private final Deque<Totals> history = new ArrayDeque<>();

    /** For each term: how many requests have ended and how many of those were bad, and how many still wait past its limit. */
    private static final class Totals {
        final long[] ended;
        final long[] bad;
        final long[] overdue;

        Totals(int terms) {
            ended = new long[terms];
            bad = new long[terms];
            overdue = new long[terms];
        }
    }

    AbortGuard(AbortRule rule) {
        terms = rule.terms();
        history.add(new Totals(terms.size()));
    }

    /**
     * Returns the reason to stop, if there is one.
     *
     * @param onEachWorker runs an action for each worker, on that worker's event loop
     */
    Optional<String> check(Consumer<Consumer<LoadWorker>> onEachWorker) {
        Totals now = new Totals(terms.size());
        onEachWorker.accept(worker -> add(worker, now));
        Totals before = history.size() < CHECKS_KEPT ? history.getFirst() : history.removeFirst();
        history.add(now);
        for (int index = 0; index < terms.size(); index++) {
            AbortRule.Term term = terms.get(index);
            long bad = now.bad[index] - before.bad[index] + now.overdue[index];
            long all = now.ended[index] - before.ended[index] + now.overdue[index];
            if (term.isMet(bad, all)) {
                Duration limit = term.slowerThan();
                return Optional.of("abort-on %s was met: %s of the last %s requests %s"
                        .formatted(
                                term.text(),
                                Units.count(bad),
                                Units.count(all),
                                limit == null ? "failed" : "had no reply within " + Units.formatTime(limit)));
            }
        }
        return Optional.empty();
    }

    /** A request that timed out is slower than any limit. One that failed in another way has no latency. */
    private void add(LoadWorker worker, Totals totals) {
        LoadCounters counters = worker.counters();
        for (int index = 0; index < terms.size(); index++) {
            Duration limit = terms.get(index).slowerThan();
            if (limit == null) {
                totals.ended[index] += counters.ok() + counters.failed();
                totals.bad[index] += counters.failed();
            } else {
                totals.ended[index] += counters.okSlowerThan(-1) + counters.timedOut();
                totals.bad[index] += counters.okSlowerThan(limit.toNanos()) + counters.timedOut();
                totals.overdue[index] += worker.waitingLongerThan(limit.toNanos());
            }
        }
    }
}
