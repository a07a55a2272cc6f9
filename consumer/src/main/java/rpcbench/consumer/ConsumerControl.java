package rpcbench.consumer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import rpcbench.client.CallMeter;
import rpcbench.core.FailureKind;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.process.control.JvmSampler;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceControl;
import rpcbench.process.control.ServiceFacts;

/** A running consumer, with the counters that its agent and its metrics read. */
final class ConsumerControl implements ServiceControl {
    private final WebServer web;
    private final Upstream upstream;
    private final JvmSampler sampler = new JvmSampler(thread -> thread.getName().endsWith("-Poller"));

    ConsumerControl(WebServer web, Upstream upstream) {
        this.web = web;
        this.upstream = upstream;
    }

    @Override
    public ServiceFacts describe() {
        return new ServiceFacts(
                web.port(),
                ManagementFactory.getRuntimeMXBean().getInputArguments(),
                Map.of(Keys.CONSUMER_THREADS.name(), String.valueOf(web.maxThreads())));
    }

    @Override
    public Sample sample() {
        return sampler.sample(upstream.meter()::read);
    }

    @Override
    public void prepare(Preparation preparation) {
        upstream.connect(preparation, true);
    }

    @Override
    public void prepareRivals(Map<Integer, Preparation> byRival) {
        upstream.connectRivals(byRival);
    }

    @Override
    public Sample settle(Duration limit) {
        Threads.waitFor(() -> web.threads().getSubmittedCount() == 0, limit);
        upstream.disconnect();
        return sample();
    }

    void publishTo(MeterRegistry registry) {
        CallMeter meter = upstream.meter();
        FunctionTimer.builder(
                        "rpcbench.consumer.calls",
                        meter,
                        m -> m.read().count(),
                        m -> m.read().nanos(),
                        TimeUnit.NANOSECONDS)
                .description("Calls to the provider that have ended, failed ones included")
                .register(registry);
        FunctionCounter.builder(
                        "rpcbench.consumer.pool.wait", meter, m -> m.read().poolWaitNanos() / 1e9)
                .baseUnit("seconds")
                .register(registry);
        FunctionCounter.builder(
                        "rpcbench.consumer.connect", meter, m -> m.read().connectNanos() / 1e9)
                .baseUnit("seconds")
                .register(registry);
        Gauge.builder("rpcbench.consumer.in.flight", meter, m -> m.read().busy())
                .register(registry);
        for (FailureKind kind : FailureKind.values()) {
            FunctionCounter.builder(
                            "rpcbench.consumer.failures",
                            meter,
                            m -> m.read().failures().getOrDefault(kind, 0L))
                    .tag("kind", kind.toString())
                    .register(registry);
        }
    }
}
