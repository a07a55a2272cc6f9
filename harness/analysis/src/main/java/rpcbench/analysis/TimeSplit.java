package rpcbench.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.analysis.evidence.Traffic;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.Role;

/**
 * Where the mean request's milliseconds went. The handler, the pool wait and the connect are timed where they happen;
 * the other two are what is left of the consumer's time and of the driver's.
 *
 * @param poolWait includes an open loop's wait for one of the generator's connections
 * @param wireAndQueue includes encoding and decoding
 */
public record TimeSplit(double httpHop, double poolWait, double connect, double wireAndQueue, double handler) {
    /** Servers time failed calls too and drivers do not, so with more failures than this the parts do not fit. */
    private static final double MAX_FAILED = 0.01;

    static @Nullable TimeSplit of(Evidence cell) {
        Settings settings = cell.settings();
        Traffic traffic = cell.traffic();
        if (traffic.throughput() == 0
                || cell.jvms(Role.PROVIDER).isEmpty()
                || traffic.requests().failedShare() > MAX_FAILED) {
            return null;
        }
        // wrk's mean includes samples that it invents, but in a closed loop the true one follows from the rate.
        double total = settings.get(Keys.DRIVER) == Choices.DriverKind.WRK
                ? 1e9 * settings.get(Keys.CONCURRENCY) * settings.get(Keys.CONSUMERS) / traffic.throughput()
                : cell.meanLatencyNanos();
        double handler = ProcessUsage.perCall(
                cell.jvms(Role.PROVIDER), sample -> sample.calls().nanos());
        double driverWait = cell.meanNanos(LoadResult.Detail::waitNanos);
        if (!settings.viaConsumer()) {
            double connect = cell.meanNanos(LoadResult.Detail::connectNanos);
            return new TimeSplit(
                    0,
                    millis(driverWait),
                    millis(connect),
                    millis(total - driverWait - connect - handler),
                    millis(handler));
        }
        List<ProcessUsage> consumers = cell.jvms(Role.CONSUMER);
        double call = ProcessUsage.perCall(consumers, sample -> sample.calls().nanos());
        double wait = ProcessUsage.perCall(consumers, sample -> sample.calls().poolWaitNanos());
        double connect =
                ProcessUsage.perCall(consumers, sample -> sample.calls().connectNanos());
        return new TimeSplit(
                millis(total - driverWait - call),
                millis(driverWait + wait),
                millis(connect),
                millis(call - wait - connect - handler),
                millis(handler));
    }

    public List<Double> parts() {
        return List.of(httpHop, poolWait, connect, wireAndQueue, handler);
    }

    private static double millis(double nanos) {
        return Math.max(0, nanos) / 1e6;
    }
}
