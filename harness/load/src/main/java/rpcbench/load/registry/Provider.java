package rpcbench.load.registry;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.dubbo.common.URL;
import org.jspecify.annotations.Nullable;

/**
 * One provider, as a registry lists it. A part that it does not have is empty.
 *
 * @param path the interface's name, after the context path if there is one
 * @param token what it asks of each call, to prove that the caller came through the registry
 * @param serializations those that it takes, with the one that it prefers first
 */
public record Provider(
        String protocol,
        String address,
        String path,
        String group,
        String version,
        String token,
        List<String> serializations) {

    /** A provider that may take the calls of one method, with what it says of that method. */
    record Offer(Provider provider, int weight, @Nullable Duration timeout, Duration warmup) {
        private static final int DEFAULT_WEIGHT = 100;
        private static final int DEFAULT_WARMUP_MILLIS = 600_000;

        static Offer of(Provider provider, URL url, String method) {
            long millis = NumberUtils.toLong(url.getMethodParameter(method, "timeout"));
            return new Offer(
                    provider,
                    Math.max(0, NumberUtils.toInt(url.getMethodParameter(method, "weight"), DEFAULT_WEIGHT)),
                    millis > 0
                            ? Duration.ofMillis(
                                    Math.min(millis, Duration.ofMinutes(30).toMillis()))
                            : null,
                    Duration.ofMillis(NumberUtils.toInt(url.getParameter("warmup"), DEFAULT_WARMUP_MILLIS)));
        }
    }

    static Provider of(URL url) {
        return new Provider(
                url.getProtocol(),
                url.getAddress(),
                url.getPath(),
                url.getGroup(""),
                url.getVersion(""),
                url.getParameter("token", ""),
                Stream.of("prefer.serialization", "serialization")
                        .flatMap(key -> Arrays.stream(url.getParameter(key, "").split(",")))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList());
    }

    /** Whether the generator speaks its protocol. */
    boolean isCallable() {
        return protocol.equals("dubbo") || protocol.equals("tri");
    }

    @Override
    public String toString() {
        return protocol + "://" + address;
    }
}
