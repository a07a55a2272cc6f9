package rpcbench.analysis.studies;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.core.Units;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Workload;
import rpcbench.model.Role;

/**
 * What a closed loop of callers should do to a provider whose calls take a fixed time, beside what it did.
 *
 * @param saturated whether the callers should keep every worker busy
 */
public record TimeoutPrediction(boolean saturated, Rates predicted, Rates measured) {
    /**
     * Calls a second.
     *
     * @param provider those that the handler finished
     * @param wasted the share of them whose caller had given up
     */
    public record Rates(double provider, double ok, double failed, double wasted) {
        static Rates of(double provider, double ok, double failed) {
            return new Rates(
                    provider,
                    ok,
                    failed,
                    failed == 0 || provider == 0
                            ? 0
                            : Math.max(0, Math.min(1, Math.min(failed / provider, 1 - ok / provider))));
        }
    }

    /** How far the measured provider throughput is from the predicted, as a share of that. */
    public double error() {
        return measured.provider() / predicted.provider() - 1;
    }

    /**
     * With N callers, W workers and a service time S, a call takes S * max(1, N / W). If that is past the time-out T, each
     * caller leaves its call in the queue and sends another, N / T a second in all, and no reply is ever in time again.
     */
    static @Nullable TimeoutPrediction of(Evidence cell) {
        Settings settings = cell.settings();
        if (!fits(settings)
                || cell.jvms(Role.PROVIDER).size() != 1
                || cell.trials().get(0).ticks().get(0).isEmpty()) {
            return null;
        }
        double service = Units.seconds(settings.get(Keys.WORKLOAD).sleep());
        double timeout = Units.seconds(settings.viaConsumer() ? settings.get(Keys.TIMEOUT) : settings.driverTimeout());
        double callers = (double) settings.get(Keys.CONCURRENCY) * settings.get(Keys.CONSUMERS);
        double most = settings.get(Keys.WORKERS) / service;
        double latency = Math.max(service, callers / most);
        double offered = callers / Math.min(latency, timeout);
        boolean inTime = latency < timeout;
        ProcessUsage provider = cell.jvms(Role.PROVIDER).get(0);
        long failed = cell.trials().stream()
                .flatMap(trial -> trial.ticks().stream())
                .flatMap(List::stream)
                .flatMap(tick -> tick.errors().values().stream())
                .mapToLong(Long::longValue)
                .sum();
        return new TimeoutPrediction(
                offered >= 0.999 * most,
                Rates.of(Math.min(most, offered), inTime ? offered : 0, inTime ? 0 : offered),
                Rates.of(
                        provider.grew(sample -> sample.calls().count()) / provider.seconds(),
                        cell.traffic().throughput(),
                        failed / cell.traffic().seconds()));
    }

    /** The model knows only one queue, which has no end, and in which nothing but workers is short. */
    private static boolean fits(Settings cell) {
        Workload workload = cell.get(Keys.WORKLOAD);
        boolean unhindered = !cell.viaConsumer()
                || (cell.get(Keys.CONCURRENCY) <= cell.get(Keys.CONSUMER_THREADS)
                        && !cell.hasClient(ClientTrait.ONE_CONNECTION)
                        && !cell.hasClient(ClientTrait.CONCURRENT_CALLS)
                        && cell.get(Keys.CONCURRENCY)
                                <= cell.clientConnections().orElse(Integer.MAX_VALUE));
        return workload.mayBlock()
                && !workload.computes()
                && cell.get(Keys.RTT).isZero()
                && !workload.hasTail()
                && !cell.isOpenLoop()
                && cell.get(Keys.PIPELINE) == 1
                && unhindered
                && cell.hasWorkers()
                && cell.get(Keys.WORKERS) != Keys.UNBOUNDED
                && cell.get(Keys.SERVER).isThrift()
                && !cell.get(Keys.SERVER).spendsWorkerPerConnection()
                && cell.get(Keys.QUEUE).isEmpty()
                && cell.get(Keys.MAX_QUEUE_WAIT).isEmpty();
    }
}
