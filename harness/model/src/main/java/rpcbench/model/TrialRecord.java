package rpcbench.model;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.model.plan.Plan;

/**
 * One turn of one cell. A trial with a failure has no figures at all, so that part of a total never looks like one.
 *
 * @param launch the set of JVMs that it ran on; only trials of the same launch and round are paired
 * @param startMillis when its window began, on the harness's clock
 * @param drivers one for each consumer
 * @param ticks for each driver, its seconds; ab and wrk have none
 */
public record TrialRecord(
        int cell,
        int fork,
        int round,
        int launch,
        long startMillis,
        @Nullable Failure failure,
        List<LoadResult> drivers,
        List<List<Tick>> ticks,
        List<ProcessRecord> processes,
        List<HostRecord> hosts,
        Extras extras) {
    /** A record stored without extras has none. */
    public TrialRecord {
        extras = Objects.requireNonNullElse(extras, Extras.NONE);
    }

    public TrialRecord(
            int cell,
            int fork,
            int round,
            int launch,
            long startMillis,
            @Nullable Failure failure,
            List<LoadResult> drivers,
            List<List<Tick>> ticks,
            List<ProcessRecord> processes,
            List<HostRecord> hosts) {
        this(cell, fork, round, launch, startMillis, failure, drivers, ticks, processes, hosts, Extras.NONE);
    }
    /**
     * Why a trial did not end.
     *
     * @param role of the process that failed, if it was one
     */
    public record Failure(String message, @Nullable Role role, boolean oom) {
        /** The first line of such a message, without the words that lead to the log lines below it. */
        public static String headline(String message) {
            return message.lines().findFirst().orElse("").replace(" Its last log lines:", "");
        }
    }

    public TrialRecord withExtras(Extras changed) {
        return new TrialRecord(
                cell, fork, round, launch, startMillis, failure, drivers, ticks, processes, hosts, changed);
    }

    public long okInWindow() {
        return drivers.stream().mapToLong(LoadResult::okInWindow).sum();
    }

    /**
     * The length of the window that its drivers share. Drivers that run to a count end at different moments, and adding
     * their rates would overstate the total, so there it is the longest.
     */
    public double seconds(Plan plan) {
        double rate = drivers.stream().mapToDouble(LoadResult::throughput).sum();
        double longest = drivers.stream().mapToDouble(LoadResult::seconds).max().orElse(0);
        return plan.requests() != null || rate == 0 || drivers.size() == 1 ? longest : correctedOk() / rate;
    }

    public double throughput(Plan plan) {
        return okInWindow() == 0 ? 0 : correctedOk() / seconds(plan);
    }

    private double correctedOk() {
        return drivers.stream()
                .mapToDouble(driver -> driver.corrected(driver.okInWindow()))
                .sum();
    }

    public List<ProcessRecord> processes(Role role) {
        return processes.stream().filter(process -> process.role() == role).toList();
    }

    /** The stem of its files' names. */
    public String id() {
        return id(cell, fork, round);
    }

    public static String id(int cell, int fork, int round) {
        return String.format(Locale.ROOT, "cell-%03d-fork-%d-round-%d", cell, fork, round);
    }
}
