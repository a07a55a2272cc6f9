package rpcbench.load.record;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBufUtil;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.calls.CallNames;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** What a recording holds. Thread-safe. */
public final class CallStatistics {
    private final Map<String, Method> byOutline = new HashMap<>();
    private final UniqueFields uniqueFields = new UniqueFields();
    private long calls;
    private long timedCalls;
    private Instant first = Instant.MAX;
    private Instant last = Instant.MIN;

    /** The sizes are those of a call's path and data. */
    public record Method(String name, long calls, long bytes, long largestBytes) {
        Method plus(Method other) {
            return new Method(
                    name, calls + other.calls, bytes + other.bytes, Math.max(largestBytes, other.largestBytes));
        }

        Method named(String other) {
            return new Method(other, calls, bytes, largestBytes);
        }
    }

    synchronized void add(Target call, @Nullable Instant time) {
        String outline = CallNames.outline(call);
        long bytes = Stream.of(TargetKey.PATH, TargetKey.DATA)
                        .flatMap(key -> call.all(key).stream())
                        .mapToLong(ByteBufUtil::utf8Bytes)
                        .sum()
                + call.find(TargetKey.DATA_BASE64).map(String::length).orElse(0) / 4 * 3L;
        byOutline.merge(outline, new Method(outline, 1, bytes, bytes), Method::plus);
        uniqueFields.add(outline, call);
        calls++;
        if (time != null) {
            timedCalls++;
            first = time.isBefore(first) ? time : first;
            last = time.isAfter(last) ? time : last;
        }
    }

    public synchronized long calls() {
        return calls;
    }

    /** From the first call to the last. Empty if their times are not known, or are all the same. */
    public synchronized Optional<Duration> length() {
        return timedCalls == calls && first.isBefore(last)
                ? Optional.of(Duration.between(first, last))
                : Optional.empty();
    }

    /** Under the names that a replay reports, the most frequent first. */
    public synchronized List<Method> methods() {
        Map<String, String> names = names();
        Map<String, Long> counts = new HashMap<>();
        byOutline.forEach((outline, method) -> counts.merge(names.get(outline), method.calls(), Long::sum));
        Map<String, Method> listed = new LinkedHashMap<>();
        CallNames.listed(counts).forEach(name -> listed.put(name, new Method(name, 0, 0, 0)));
        byOutline.forEach((outline, method) -> {
            String name = listed.containsKey(names.get(outline)) ? requireNonNull(names.get(outline)) : CallNames.OTHER;
            listed.merge(name, method.named(name), Method::plus);
        });
        return List.copyOf(listed.values());
    }

    public synchronized List<UniqueFields.Field> uniqueFields() {
        return uniqueFields.found(names());
    }

    private Map<String, String> names() {
        return CallNames.of(byOutline.values().stream().collect(Collectors.toMap(Method::name, Method::calls)));
    }
}
