package rpcbench.model.plan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Units;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.core.settings.Workload;

/**
 * The lengths of one cell's trials.
 *
 * @param leadIn load before the window, to fill the queues
 * @param window absent when a trial is a number of requests
 * @param expected a guess at the whole trial, for planning only
 */
public record Timing(Duration leadIn, @Nullable Duration window, Duration expected) {
    private static final double MIN_LEAD_IN_SECONDS = 0.25;
    private static final double OVERHEAD_SECONDS = 0.2;

    /** Replies to sleeping calls arrive in bursts, so a window spans enough of them that one more matters little. */
    private static final int BURSTS = 25;

    private static final int SLOW_CALLS = 4;

    /** Enough time for a JVM to start, and for its clients to find it again. */
    private static final int RESTART_SECONDS = 18;

    /** From this length on a trial is a soak: it keeps a journal, and its trends are reported. */
    public static final Duration SOAK = Duration.ofSeconds(30);

    public static Timing of(Plan plan, Settings cell) {
        Workload workload = cell.get(Keys.WORKLOAD);
        double sleep = workload.meanSleepSeconds();
        double cpu = workload.draws() * 5e-9 + Units.seconds(workload.cpu()) + cell.get(Keys.PAYLOAD) * 5e-9 + 1e-4;
        int inFlight = cell.get(Keys.CONCURRENCY) * cell.get(Keys.PIPELINE) * cell.get(Keys.CONSUMERS);
        double withQueueing = sleep * Math.ceil((double) inFlight / concurrentCalls(cell))
                + cpu * inFlight
                + Units.seconds(cell.get(Keys.RTT));
        double latency = Math.min(withQueueing, Units.seconds(cell.driverTimeout()));
        Optional<Duration> staged = cell.get(Keys.STAGES).map(Stages::length);
        if (staged.isPresent()) {
            return new Timing(Duration.ZERO, staged.get(), staged.get().plus(millis(latency + OVERHEAD_SECONDS)));
        } else if (plan.requests() != null) {
            double seconds = cell.get(Keys.RATE)
                    .map(rate -> requireNonNull(plan.requests()) * cell.get(Keys.CONSUMERS) / rate)
                    .orElse((double) plan.requests() * cell.get(Keys.CONSUMERS) * latency / inFlight);
            return new Timing(Duration.ZERO, null, millis(seconds + OVERHEAD_SECONDS));
        }
        double calls = workload.hasTail() ? Math.max(BURSTS, SLOW_CALLS / workload.slowShare()) : BURSTS;
        double timeForCalls =
                calls / cell.get(Keys.RATE).orElse(workload.hasTail() ? inFlight / withQueueing : Double.MAX_VALUE);
        boolean ownService = cell.ownService().isPresent();
        double shortest = cell.get(Keys.OUTAGE) == Choices.Outage.RESTART ? RESTART_SECONDS : ownService ? 2 : 1;
        boolean builtin = cell.get(Keys.DRIVER) == Choices.DriverKind.BUILTIN;
        // ab and wrk have no lead-in of their own, so their window must be much longer than the queues take to fill.
        double fitted = Math.max(Math.max(BURSTS * (sleep + cpu), timeForCalls), (builtin ? 3 : BURSTS) * latency);
        Duration window =
                plan.duration() == null ? Duration.ofSeconds(Math.round(Math.max(shortest, fitted))) : plan.duration();
        if (!builtin) {
            window = Duration.ofSeconds((long) Math.ceil(Units.seconds(window)));
        }
        Duration leadIn = builtin
                ? millis(Math.max(
                        MIN_LEAD_IN_SECONDS, ownService ? Math.min(5, Units.seconds(window) / 4) : 1.2 * latency))
                : Duration.ZERO;
        return new Timing(leadIn, window, leadIn.plus(window).plus(millis(latency + OVERHEAD_SECONDS)));
    }

    /** How many calls can be in a handler at once. */
    public static int concurrentCalls(Settings cell) {
        int served = cell.handlerThreads();
        boolean serverOverlaps = cell.get(Keys.SERVER).has(ServerTrait.CONCURRENT_CALLS);
        if (!cell.viaConsumer()) {
            return Math.min(
                    served * cell.get(Keys.PROVIDERS),
                    serverOverlaps ? Integer.MAX_VALUE : cell.get(Keys.CONCURRENCY) * cell.get(Keys.CONSUMERS));
        }
        int offered = serverOverlaps && cell.hasClient(ClientTrait.CONCURRENT_CALLS)
                ? served
                : cell.clientConnections().orElse(served);
        int consumers = cell.get(Keys.CONSUMERS);
        return Math.min(
                Math.min(served, offered * consumers) * cell.get(Keys.PROVIDERS),
                cell.get(Keys.CONSUMER_THREADS) * consumers);
    }

    private static Duration millis(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
