package rpcbench.core.settings;

import static rpcbench.core.settings.Key.Scope.LOAD;
import static rpcbench.core.settings.Syntax.bool;
import static rpcbench.core.settings.Syntax.choice;
import static rpcbench.core.settings.Syntax.count;

import java.time.Duration;
import java.util.Optional;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Choices.Arrival;
import rpcbench.core.settings.Choices.CallPath;
import rpcbench.core.settings.Choices.DriverKind;

/** The keys that describe the load. */
abstract class LoadKeys extends SetupKeys {
    public static final Key<Integer> PAYLOAD = key(
            "payload",
            LOAD,
            Syntax.size(Payloads.MIN_BYTES, Payloads.MAX_BYTES),
            "1k",
            SetupKeys::echoes,
            "the size of each echo");
    public static final Key<Choices.Shape> SHAPE =
            key("shape", LOAD, choice(Choices.Shape.class), "string", SetupKeys::echoes, "what each echo carries");
    public static final Key<DriverKind> DRIVER =
            key("driver", LOAD, choice(DriverKind.class), "builtin", SetupKeys::always, "what makes the load");
    public static final Key<CallPath> PATH =
            key("path", LOAD, choice(CallPath.class), "consumer", SetupKeys::always, "what the driver calls");
    public static final Key<Integer> CONCURRENCY = key(
            "concurrency",
            LOAD,
            count(1, 20_000).orChosenLater(Concurrency.AUTO, 10),
            "10",
            SetupKeys::always,
            "the driver's connections");
    public static final Key<Integer> PIPELINE =
            key("pipeline", LOAD, count(1, 1024), "1", SetupKeys::always, "requests in flight on each connection");
    public static final Key<Optional<Double>> RATE = key(
            "rate",
            LOAD,
            Syntax.rate(10_000_000).or("none"),
            "none",
            SetupKeys::always,
            "requests a second, in an open loop");
    public static final Key<Optional<Stages>> STAGES = key(
            "stages",
            LOAD,
            Stages.SYNTAX.or("none"),
            "none",
            SetupKeys::always,
            "an open loop whose rate changes, such as '100:10s,100..500:30s'");
    public static final Key<Optional<AbortRule>> ABORT_ON = key(
            "abort-on",
            LOAD,
            AbortRule.SYNTAX.or("none"),
            "none",
            SetupKeys::always,
            "stops the load when its last 3 seconds meet any term, such as 'p99>2s'");
    public static final Key<Arrival> ARRIVAL = key(
            "arrival",
            LOAD,
            choice(Arrival.class),
            "even",
            Settings::isOpenLoop,
            "how an open loop spaces its requests");
    public static final Key<Boolean> KEEP_ALIVE =
            key("keep-alive", LOAD, bool(), "true", SetupKeys::always, "whether the driver reuses its connections");
    public static final Key<Duration> RTT = key(
            "rtt",
            LOAD,
            Syntax.time(Duration.ZERO, Duration.ofSeconds(10)),
            "0s",
            SetupKeys::always,
            "a round trip that is added between the callers and the providers");
    public static final Key<Integer> DRIVER_THREADS = key(
            "driver-threads", LOAD, count(1, 256), "1", s -> s.get(DRIVER) != DriverKind.AB, "the driver's threads");
    public static final Key<Optional<Duration>> DRIVER_TIMEOUT = key(
            "driver-timeout", LOAD, WAIT.or("auto"), "auto", SetupKeys::always, "the driver's deadline for a request");
}
