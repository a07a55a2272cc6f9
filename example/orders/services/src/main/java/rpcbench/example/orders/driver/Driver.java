package rpcbench.example.orders.driver;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import rpcbench.example.orders.api.Item;
import rpcbench.example.orders.api.OrderService;
import rpcbench.example.orders.api.PlaceRequest;
import rpcbench.example.orders.api.Result;
import rpcbench.example.orders.dubbo.OrderConsumer;

/** Calls the order service with Poisson arrivals, and prints what it saw as a line of JSON. */
@EnableConfigurationProperties(Driver.Settings.class)
public final class Driver {
    enum Method {
        FIND,
        LIST,
        PLACE
    }

    /**
     * @param starts how many starts of the service to load. It reads the address of each from standard input, and loads it from the moment that its port opens until calls no longer fail
     * @param mix each call is drawn from this list, so a method that stands in it twice is twice as likely
     */
    @ConfigurationProperties(value = "driver", ignoreUnknownFields = false)
    record Settings(
            @DefaultValue("127.0.0.1:20881") String orders,
            @DefaultValue("100") double rate,
            @DefaultValue("10s") Duration duration,
            @DefaultValue("0s") Duration warmup,
            int starts,
            @DefaultValue("2") int retries,

            @DefaultValue({"find", "find", "find", "list", "place"})
            List<Method> mix) {}

    /** A start is over once no call has failed for this long. */
    private static final Duration RECOVERED = Duration.ofSeconds(3);

    private final Settings settings;
    private final Histogram latencyMicros = new ConcurrentHistogram(3);
    private final LongAdder failed = new LongAdder();
    private volatile long lastFailureNanos;

    Driver(Settings settings) {
        this.settings = settings;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        new SpringApplicationBuilder(Driver.class)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=off")
                .run(arguments)
                .getBean(Driver.class)
                .runAll();
        System.exit(0);
    }

    private void runAll() throws IOException, InterruptedException {
        if (settings.starts() == 0) {
            run(settings.orders());
        }
        BufferedReader addresses = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (int start = 0; start < settings.starts(); start++) {
            latencyMicros.reset();
            failed.reset();
            run(addresses.readLine());
        }
    }

    private static boolean isListening(String orders) {
        URI address = URI.create("dubbo://" + orders);
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            return socket.isConnected();
        } catch (IOException closed) {
            return false;
        }
    }

    private void run(String address) throws UnknownHostException, InterruptedException {
        // A lazy consumer connects at its first call, so it can be ready before the service is.
        boolean waits = settings.starts() > 0;
        try (OrderConsumer consumer = new OrderConsumer(
                address, Map.of("lazy", String.valueOf(waits), "retries", String.valueOf(settings.retries())))) {
            while (waits && !isListening(address)) {
                Thread.sleep(20);
            }
            // Independent callers never wait for each other. Dubbo's time-out bounds the number of threads.
            ExecutorService callers = Executors.newCachedThreadPool();
            long due = System.nanoTime();
            long counted = due + settings.warmup().toNanos();
            long end = counted + settings.duration().toNanos();
            lastFailureNanos = counted;
            while (due < end && !(waits && due - lastFailureNanos > RECOVERED.toNanos())) {
                while (System.nanoTime() < due) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                long dueNanos = due;
                callers.execute(() -> time(consumer.orders(), dueNanos, dueNanos >= counted));
                due += Math.round(ThreadLocalRandom.current().nextExponential() * 1e9 / settings.rate());
            }
            callers.shutdown();
            if (!callers.awaitTermination(30, TimeUnit.SECONDS)) {
                failed.add(callers.shutdownNow().size());
            }
        }
        System.out.printf(
                Locale.ROOT,
                "{\"ok\": %d, \"failed\": %d, \"p50_ms\": %.2f, \"p99_ms\": %.2f}%n",
                latencyMicros.getTotalCount(),
                failed.sum(),
                latencyMicros.getValueAtPercentile(50) / 1e3,
                latencyMicros.getValueAtPercentile(99) / 1e3);
    }

    /** Latency counts from when the call was due, so that a late start is part of it. */
    private void time(OrderService orders, long dueNanos, boolean counted) {
        boolean ok;
        try {
            ok = call(orders, ThreadLocalRandom.current()).success;
        } catch (RuntimeException e) {
            ok = false;
        }
        if (counted && ok) {
            latencyMicros.recordValue((System.nanoTime() - dueNanos) / 1000);
        } else if (counted) {
            failed.increment();
            lastFailureNanos = System.nanoTime();
        }
    }

    private Result<?> call(OrderService orders, RandomGenerator random) {
        return switch (settings.mix().get(random.nextInt(settings.mix().size()))) {
            case FIND -> orders.find(random.nextLong(1, 20_001));
            case LIST -> orders.list(random.nextLong(1, 2_001), 10);
            case PLACE -> {
                PlaceRequest request = new PlaceRequest();
                request.requestId = UUID.randomUUID().toString();
                request.customerId = random.nextLong(1, 2_001);
                request.orderedAt = Date.from(Instant.now());
                request.items.add(Item.of(random.nextLong(1, 1_001), random.nextInt(1, 4), new BigDecimal("19.90")));
                yield orders.place(request);
            }
        };
    }
}
