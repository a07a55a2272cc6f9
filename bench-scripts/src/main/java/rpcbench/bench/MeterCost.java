package rpcbench.bench;

import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.rank.Median;
import rpcbench.client.CallFailure;
import rpcbench.client.CallMeter;
import rpcbench.client.RpcClient;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.core.settings.Workload;
import rpcbench.process.control.JvmSampler;
import rpcbench.provider.EchoHandler;
import rpcbench.wire.Payload;

/**
 * What taking the time split costs. The cost is far below the difference between two JVMs, so it cannot be seen by
 * switching the meters off in a real run. Here each meter is timed with and without, around a call that does nothing.
 */
public final class MeterCost {
    private static final int CALLS = 2_000_000;
    private static final int ROUNDS = 11;
    private static final int SAMPLES = 200;
    private static final int IDLE_THREADS = 300;

    private MeterCost() {}

    /** Prints the nanoseconds for one call in a provider, for one in a consumer, and for one sample of a JVM. */
    public static void main(String[] arguments) {
        EchoHandler timed = new EchoHandler(Workload.parse("sum:1"), 0, 0);
        EchoHandler untimed = new EchoHandler(Workload.parse("none"), 0, 0);
        CallMeter meter = new CallMeter();
        RpcClient client = new Idle();
        Stream.generate(() -> Threads.start("idle", () -> Threads.sleep(Duration.ofMinutes(5))))
                .limit(IDLE_THREADS)
                .forEach(thread -> {});
        JvmSampler sampler = new JvmSampler(thread -> false);
        double[] provider = new double[ROUNDS];
        double[] consumer = new double[ROUNDS];
        double[] sample = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            provider[round] = nanos(CALLS, () -> timed.echo("")) - nanos(CALLS, () -> untimed.echo(""));
            consumer[round] = nanos(CALLS, () -> metered(meter, client));
            sample[round] = nanos(SAMPLES, () -> Json.MAPPER.writeValueAsString(sampler.sample(meter::read)));
        }
        System.out.printf(Locale.ROOT, "%.0f %.0f %.0f%n", median(provider), median(consumer), median(sample));
    }

    private static double median(double[] values) {
        return new Median().evaluate(values);
    }

    private static void metered(CallMeter meter, RpcClient client) {
        try {
            meter.waitedSince(System.nanoTime());
            meter.checkedEcho(client, "");
        } catch (CallFailure e) {
            throw new IllegalStateException(e);
        }
    }

    private static double nanos(int times, Runnable work) {
        long start = System.nanoTime();
        for (int i = 0; i < times; i++) {
            work.run();
        }
        return (double) (System.nanoTime() - start) / times;
    }

    private static final class Idle implements RpcClient {
        @Override
        public Object call(Payload payload) {
            return payload.value();
        }

        @Override
        public void close() {}
    }
}
