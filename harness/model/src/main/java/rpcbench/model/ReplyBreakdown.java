package rpcbench.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one driver saw of a service's own answers.
 *
 * @param outcomes by the value of the {@code count-by} field or of the result code, or by the name of an exception
 * @param failureSamples the first message of each kind of failure, with the data that its request was made from
 * @param reported absent if no reply had a result code or a success flag, or if {@code expect} judged them
 */
public record ReplyBreakdown(
        Map<String, Outcome> outcomes,
        Map<String, String> failureSamples,
        @Nullable ReportedFailures reported) {
    /**
     * The replies that had one value.
     *
     * @param latency of those that were due in the window, whether or not they were ok
     */
    public record Outcome(RequestCounts requests, Latencies latency) {}
}
