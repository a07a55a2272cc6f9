package rpcbench.agent.watch;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;

/** Watches the service that a load calls and the tiers behind it, all in the same windows. */
public final class ChainWatcher implements AutoCloseable {
    private final WatchSpec spec;
    private final List<ServiceWatcher> tiers;

    /** Refuses a pid that no process has. */
    public ChainWatcher(WatchSpec spec) {
        this.spec = spec;
        tiers = TierLocation.of(spec).stream().map(ServiceWatcher::new).toList();
    }

    public WatchSpec spec() {
        return spec;
    }

    /** The counters of the called service now. */
    public ServiceReading read(double second) {
        return called().read(second);
    }

    /** Whether an inspection would see more than an ordinary window does. */
    public boolean needsInspection() {
        return tiers.stream().anyMatch(ServiceWatcher::needsInspection);
    }

    /** Makes the next window an inspection, which disturbs the services. Call it while they have no load. */
    public void prepareInspection() {
        tiers.forEach(ServiceWatcher::prepareInspection);
    }

    /** Starts sampling at {@code fromNanos}. Without a length, it goes on until {@link #end}. */
    public void begin(long fromNanos, @Nullable Duration length) {
        tiers.forEach(tier -> tier.begin(fromNanos, length));
    }

    /** Ends the window, if it has not ended by itself. An inspection first goes on until it has seen enough of every tier. */
    public ServiceWatch end() {
        tiers.forEach(ServiceWatcher::awaitEnoughSamples);
        tiers.forEach(ServiceWatcher::stopSampling);
        List<ServiceWatch> seen = tiers.stream().map(ServiceWatcher::end).toList();
        return seen.get(0).withOtherTiers(seen.subList(1, seen.size()));
    }

    /** Reads back whether the called service has these system properties. */
    public JvmSettings readJvmSettings(Map<String, String> properties) {
        return called().readJvmSettings(properties);
    }

    /** Profiles the called service. */
    public JvmProfiler profiler() {
        return called().profiler();
    }

    @Override
    public void close() {
        tiers.forEach(ServiceWatcher::close);
    }

    private ServiceWatcher called() {
        return tiers.get(0);
    }
}
