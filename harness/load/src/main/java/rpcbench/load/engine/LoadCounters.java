package rpcbench.load.engine;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.RequestOrigins;
import rpcbench.model.DataPosition;
import rpcbench.model.Latencies;
import rpcbench.model.LoadResult;
import rpcbench.model.RequestCounts;

/** What one event loop has counted. Touched only on that loop until it has finished. */
final class LoadCounters {
    private static final int STATUSES = 1000;
    private static final int MAX_EXCEPTION_NAMES = 64;
    private static final int MAX_EXAMPLE_CHARS = 300;

    private final Histogram latency = Latencies.newHistogram();
    private final @Nullable Histogram sendLatency;
    private final Histogram recentLatency = Latencies.newHistogram();
    private final Map<FailureKind, Long> errors = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, Long> recentErrors = new EnumMap<>(FailureKind.class);
    private final Map<FailureKind, Failure> examples = new EnumMap<>(FailureKind.class);
    private final ReplyCounters replies = new ReplyCounters();
    private final Map<String, Long> exceptions = new TreeMap<>();
    private final Map<Integer, Long> failedByMillis = new TreeMap<>();
    private final boolean recordsFailureTimes;
    private final long[] statuses = new long[STATUSES];

    /** One for each method of a mix; none without a mix. */
    private final LoadCounters[] methods;

    private final @Nullable StageCounters stages;
    private final WindowEdges edges;

    private TimelineCounters timeline = TimelineCounters.OFF;
    private long windowStartNanos;
    private long attempts;
    private long windowEndNanos;
    private long ok;
    private long okInWindow;
    private long bytesInWindow;
    private long waitNanos;
    private long connectNanos;
    private long notKeptAlive;

    /**
     * How one request failed.
     *
     * @param exception its name, if the service answered with one
     * @param request its index among the target's requests
     * @param number its number in the run
     */
    record Failure(
            FailureKind kind, String message, @Nullable String exception, int request, long number) {
        Failure(FailureKind kind, String message, @Nullable String exception) {
            this(kind, message, exception, 0, 0);
        }

        Failure of(Call call) {
            return new Failure(kind, message, exception, call.request, call.number);
        }

        /** The message as it may be stored. A long one keeps its end, where servers put the cause. */
        String shown(PreparedTarget target) {
            RequestOrigins origins = target.origins();
            // The messages of these two kinds are rpcbench's own, and quote no value.
            boolean own = kind == FailureKind.STATUS || kind == FailureKind.BAD_REPLY;
            return StringUtils.abbreviateMiddle(
                    target.scrubber().apply(origins == null || own ? message : origins.hideValues(message, number)),
                    " ... ",
                    MAX_EXAMPLE_CHARS);
        }
    }

    /**
     * What the generator knows of the load as a whole.
     *
     * @param position null for one method or stage
     * @param edgeCorrection of the whole load, which its methods share
     */
    record RunFacts(
            long lateNanos,
            @Nullable Double cpuCores,
            Map<String, RequestCounts> addresses,
            @Nullable String diagnosis,
            @Nullable DataPosition position,
            @Nullable String stoppedBecause,
            @Nullable Double edgeCorrection) {
        static final RunFacts NONE = new RunFacts(0, null, Map.of(), null, null, null, null);

        RunFacts forMethod() {
            return new RunFacts(0, null, Map.of(), null, null, null, edgeCorrection);
        }
    }

    LoadCounters(Settings settings, int methodCount) {
        stages = settings.get(Keys.STAGES).map(StageCounters::new).orElse(null);
        edges = new WindowEdges(settings.get(Keys.CONCURRENCY) * settings.get(Keys.PIPELINE));
        sendLatency = settings.isOpenLoop() ? Latencies.newHistogram() : null;
        recordsFailureTimes = settings.get(Keys.OUTAGE) == Choices.Outage.RESTART;
        methods = Stream.generate(() -> new LoadCounters(Settings.DEFAULTS, 1))
                .limit(methodCount > 1 ? methodCount : 0)
                .toArray(LoadCounters[]::new);
    }

    void keep(TimelineCounters shared) {
        timeline = shared;
    }

    TimelineCounters timeline() {
        return timeline;
    }

    void window(long startNanos, long endNanos) {
        timeline.windowOpensAt(startNanos);
        windowStartNanos = startNanos;
        windowEndNanos = endNanos;
        Arrays.stream(methods).forEach(method -> method.window(startNanos, endNanos));
        if (stages != null) {
            stages.window(startNanos, endNanos);
        }
    }

    void attempted() {
        attempts++;
    }

    void succeeded(Call call, long nowNanos, long bytes) {
        timeline.succeeded(call.dueNanos, nowNanos);
        countArrival(nowNanos, bytes);
        countOutcome(call, nowNanos);
        if (inWindow(nowNanos)) {
            recentLatency.recordValue(nowNanos - call.dueNanos);
        }
        if (methods.length > 0) {
            methods[call.method].succeeded(call, nowNanos, bytes);
        }
        if (stages != null) {
            stages.at(nowNanos).countArrival(nowNanos, bytes);
            stages.at(call.dueNanos).countOutcome(call, nowNanos);
        }
    }

    /** Also counts a closed loop's successful call by the part of it that lies in the window. */
    void countPartInWindow(Call call, long nowNanos) {
        edges.succeeded(
                call.dueNanos - windowStartNanos,
                nowNanos - windowStartNanos,
                windowEndNanos - windowStartNanos,
                call.uses == 1);
    }

    private void countArrival(long nowNanos, long bytes) {
        if (inWindow(nowNanos)) {
            okInWindow++;
            bytesInWindow += bytes;
        }
    }

    private void countOutcome(Call call, long nowNanos) {
        ok++;
        if (inWindow(call.dueNanos)) {
            latency.recordValue(nowNanos - call.dueNanos);
            waitNanos += call.takenNanos - call.dueNanos;
            connectNanos += call.sentNanos - call.attemptNanos;
            if (sendLatency != null) {
                // It includes the earlier attempts, so that it differs from the latency only by the generator's own
                // waits.
                sendLatency.recordValue(nowNanos - call.sentNanos + (call.attemptNanos - call.takenNanos));
            }
        }
    }

    void failed(Failure failure, int method, long dueNanos, long nowNanos) {
        errors.merge(failure.kind(), 1L, Long::sum);
        examples.putIfAbsent(failure.kind(), failure);
        if (nowNanos - windowStartNanos >= 0) {
            recentErrors.merge(failure.kind(), 1L, Long::sum);
        }
        String name = failure.exception();
        if (name != null && (exceptions.size() < MAX_EXCEPTION_NAMES || exceptions.containsKey(name))) {
            exceptions.merge(name, 1L, Long::sum);
        }
        if (recordsFailureTimes) {
            failedByMillis.merge((int) Math.floorDiv(dueNanos - windowStartNanos, 1_000_000), 1L, Long::sum);
        }
        if (methods.length > 0) {
            methods[method].failed(failure, method, dueNanos, nowNanos);
        }
        if (stages != null) {
            stages.at(dueNanos).failed(failure, method, dueNanos, nowNanos);
        }
    }

    /** Counts a request that has ended under its reply's outcome, if it has one, and keeps it if it is a new kind of failure. */
    void countReply(Call call, @Nullable Failure failure, long nowNanos) {
        // A reply that came too late is a time-out like any other.
        String outcome = failure != null && failure.kind().isTimeout() ? null : call.outcome;
        call.outcome = null;
        replies.addReported(failure == null ? call.reported : null);
        call.reported = null;
        if (outcome != null) {
            replies.count(outcome, failure == null, inWindow(call.dueNanos) ? nowNanos - call.dueNanos : -1);
        }
        if (failure != null) {
            replies.sample(failure, outcome);
        }
    }

    long ok() {
        return ok;
    }

    long failed() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The requests that had no reply by their deadline, whether or not they were sent. */
    long timedOut() {
        return errors.entrySet().stream()
                .filter(error -> error.getKey().isTimeout() || error.getKey() == FailureKind.UNSENT)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** Of the requests that were due in the window. */
    long okSlowerThan(long nanos) {
        return latency.getTotalCount() - (nanos < 0 ? 0 : latency.getCountBetweenValues(0, nanos));
    }

    void sawStatus(int status) {
        statuses[status]++;
    }

    void lostKeepAlive() {
        notKeptAlive++;
    }

    /** Moves what has happened since the last time into the arguments. */
    void drainRecent(Histogram latencies, Map<FailureKind, Long> failures) {
        latencies.add(recentLatency);
        recentLatency.reset();
        addAll(failures, recentErrors);
        recentErrors.clear();
    }

    void add(LoadCounters other) {
        latency.add(other.latency);
        if (sendLatency != null) {
            sendLatency.add(other.sendLatency);
        }
        addAll(errors, other.errors);
        addAll(exceptions, other.exceptions);
        addAll(failedByMillis, other.failedByMillis);
        other.examples.forEach(examples::putIfAbsent);
        replies.add(other.replies);
        edges.add(other.edges);
        Arrays.setAll(statuses, status -> statuses[status] + other.statuses[status]);
        IntStream.range(0, methods.length).forEach(method -> methods[method].add(other.methods[method]));
        if (stages != null && other.stages != null) {
            stages.add(other.stages);
        }
        attempts += other.attempts;
        ok += other.ok;
        okInWindow += other.okInWindow;
        bytesInWindow += other.bytesInWindow;
        waitNanos += other.waitNanos;
        connectNanos += other.connectNanos;
        notKeptAlive += other.notKeptAlive;
    }

    /** For a closed loop whose window ran to its planned end; see {@link WindowEdges}. */
    @Nullable
    Double edgeCorrection(double seconds) {
        return edges.correction(okInWindow, seconds);
    }

    Set<FailureKind> failureKinds() {
        return errors.keySet();
    }

    /** Whether requests were made and the server was reached, but nothing sensible came back. */
    boolean gotNoValidReply() {
        return ok == 0
                && !errors.containsKey(FailureKind.EXCEPTION)
                && Stream.of(
                                FailureKind.TIMEOUT,
                                FailureKind.CONNECT_TIMEOUT,
                                FailureKind.RESET,
                                FailureKind.BAD_REPLY,
                                FailureKind.TLS)
                        .anyMatch(errors::containsKey);
    }

    LoadResult result(PreparedTarget target, double seconds, RunFacts facts) {
        Map<Integer, Long> seen = new TreeMap<>();
        IntStream.range(0, STATUSES)
                .filter(status -> statuses[status] > 0)
                .forEach(status -> seen.put(status, statuses[status]));
        Map<String, LoadResult> parts = new LinkedHashMap<>();
        IntStream.range(0, methods.length)
                .forEach(method -> parts.put(
                        target.deck().names().get(method), methods[method].result(target, seconds, facts.forMethod())));
        Map<FailureKind, String> messages = new EnumMap<>(FailureKind.class);
        examples.forEach((kind, failure) -> messages.put(kind, failure.shown(target)));
        LoadResult.Detail detail = new LoadResult.Detail(
                sendLatency == null ? null : Latencies.of(sendLatency),
                waitNanos,
                connectNanos,
                facts.addresses(),
                seen,
                messages,
                exceptions,
                parts,
                failedByMillis,
                facts.diagnosis(),
                facts.position() == null ? null : attempts,
                facts.position(),
                stages == null ? null : stages.results(target, seconds),
                facts.stoppedBecause(),
                replies.result(target),
                facts.edgeCorrection());
        return new LoadResult(
                seconds,
                okInWindow,
                bytesInWindow,
                ok,
                errors,
                Latencies.of(latency),
                facts.lateNanos(),
                facts.cpuCores(),
                notKeptAlive,
                detail);
    }

    private boolean inWindow(long nanos) {
        return nanos - windowStartNanos >= 0 && nanos - windowEndNanos < 0;
    }

    private static <K> void addAll(Map<K, Long> counts, Map<K, Long> more) {
        more.forEach((key, count) -> counts.merge(key, count, Long::sum));
    }
}
