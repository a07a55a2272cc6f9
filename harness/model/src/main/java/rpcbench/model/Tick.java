package rpcbench.model;

import java.util.Map;
import rpcbench.core.FailureKind;

/**
 * About one second of load. Latencies are of the replies that arrived in it, and are 0 if none did.
 *
 * @param elapsedSeconds at its end, from the start of the window
 */
public record Tick(
        double elapsedSeconds,
        double seconds,
        int connections,
        long ok,
        Map<FailureKind, Long> errors,
        double p50Millis,
        double p99Millis,
        double maxMillis) {}
