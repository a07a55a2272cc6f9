package rpcbench.load.engine;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.FailureKind;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** One event loop's part of the load: it decides when each request is sent, and sees that each one ends. */
final class LoadWorker {
    /** How often it looks for a deadline that is near, and how long a closed loop rests after it could not connect. */
    private static final long SWEEP_NANOS = Duration.ofMillis(10).toNanos();

    /** Bounds one turn, so that a hopeless backlog cannot keep the loop from reading. */
    private static final int MAX_EXPIRED_AT_ONCE = 100_000;

    private static final long ID_MASK = (1L << 48) - 1;
    private static final Set<FailureKind> NO_CONNECTION =
            EnumSet.of(FailureKind.REFUSED, FailureKind.PORTS, FailureKind.OPEN_FILES, FailureKind.TLS);

    private static final LoadCounters.Failure UNSENT =
            new LoadCounters.Failure(FailureKind.UNSENT, "no connection was free before the deadline", null);

    private final EventLoop loop;
    private final RequestSequence turns;
    private final @Nullable ArrivalSchedule schedule;
    private final long timeoutNanos;
    private final LoadCounters tally;
    private final List<ReconnectingConnection> lines;
    private final Queue<Call> free = new ArrayDeque<>();
    private final Queue<Call> resting = new ArrayDeque<>();
    private final Queue<ReconnectingConnection> unflushed = new ArrayDeque<>();
    private final InFlightCalls flight = new InFlightCalls();
    private final CompletableFuture<Long> finished = new CompletableFuture<>();
    private final Runnable wake = this::wake;
    private final Runnable onDeadline = this::onDeadline;
    private long nextId = ThreadLocalRandom.current().nextLong();
    private long quota;
    private long startNanos;
    private long endNanos;
    private long giveUpNanos;
    private long lateNanos;
    private boolean running;
    private boolean pumping;
    private boolean timerSet;
    private boolean deadlineSet;

    /**
     * @param schedule null for a closed loop
     * @param quota how many requests it may make
     */
    LoadWorker(
            EventLoop loop,
            List<Connector> routes,
            Settings settings,
            @Nullable ArrivalSchedule schedule,
            RequestSequence turns,
            long quota) {
        this.turns = turns;
        this.loop = loop;
        this.schedule = schedule;
        this.quota = quota;
        timeoutNanos = settings.driverTimeout().toNanos();
        tally = new LoadCounters(settings, turns.methodCount());
        int pipeline = settings.get(Keys.PIPELINE);
        lines = routes.stream()
                .map(route -> new ReconnectingConnection(this, route, pipeline))
                .toList();
        IntStream.range(0, pipeline).forEach(slot -> lines.forEach(line -> free.add(line.call(slot))));
    }

    EventLoop loop() {
        return loop;
    }

    List<ReconnectingConnection> lines() {
        return lines;
    }

    LoadCounters tally() {
        return tally;
    }

    /** Completes with the time at which the last request ended. */
    CompletableFuture<Long> finished() {
        return finished;
    }

    long lateNanos() {
        return lateNanos;
    }

    /** No request is due before {@code start} or from {@code end} on. */
    void schedule(long start, long windowStart, long end) {
        startNanos = start;
        endNanos = end;
        giveUpNanos = end + timeoutNanos + SWEEP_NANOS;
        tally.window(windowStart, end);
        var unused = loop.schedule(this::begin, start - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    /** Ends the window early. Whatever has not ended when the grace is over fails. */
    void cut(long windowStart, long end, Duration grace) {
        endNanos = end;
        giveUpNanos = end + grace.toNanos();
        tally.window(windowStart, end);
    }

    /** Sends whatever is due and has a free slot. A failure while it does so comes back here, hence the flag. */
    void pump() {
        if (!running || pumping) {
            return;
        }
        pumping = true;
        long now = System.nanoTime();
        boolean more = schedule == null ? refill(now) : catchUp(schedule, now);
        for (ReconnectingConnection line = unflushed.poll(); line != null; line = unflushed.poll()) {
            line.flush();
        }
        pumping = false;
        if (!more && flight.oldest() == null) {
            running = false;
            lines.forEach(ReconnectingConnection::disconnect);
            finished.complete(now);
        }
    }

    boolean isOverdue(Call call, long nowNanos) {
        return isOverdue(call.dueNanos, nowNanos);
    }

    void succeeded(Call call, long nowNanos, long bytes) {
        tally.succeeded(call, nowNanos, bytes);
        release(call, free);
    }

    void failed(Call call, LoadCounters.Failure failure) {
        tally.failed(failure, call.method, call.dueNanos, System.nanoTime());
        release(call, schedule == null && NO_CONNECTION.contains(failure.kind()) ? resting : free);
    }

    private void begin() {
        running = true;
        lateNanos = Math.max(0, System.nanoTime() - startNanos);
        Future<?> sweeps = loop.scheduleAtFixedRate(this::sweep, SWEEP_NANOS, SWEEP_NANOS, TimeUnit.NANOSECONDS);
        var unused = finished.thenRun(() -> sweeps.cancel(false));
        pump();
    }

    /** Returns whether more requests are to come. */
    private boolean refill(long now) {
        if (now - endNanos >= 0) {
            return false;
        }
        for (int slots = free.size(); slots > 0 && quota > 0; slots--) {
            dispatch(free.remove(), now, now);
        }
        return quota > 0;
    }

    private boolean catchUp(ArrivalSchedule due, long now) {
        for (int expired = 0; quota > 0; due.advance()) {
            long dueNanos = startNanos + due.dueNanos();
            if (dueNanos - endNanos >= 0) {
                return false;
            } else if (dueNanos - now > 0 || expired == MAX_EXPIRED_AT_ONCE) {
                wakeAt(dueNanos);
                return true;
            } else if (isOverdue(dueNanos, now)) {
                quota--;
                expired++;
                tally.failed(UNSENT, turns.skip(), dueNanos, now);
            } else if (free.isEmpty()) {
                return true;
            } else {
                dispatch(free.remove(), dueNanos, now);
            }
        }
        return false;
    }

    private void dispatch(Call call, long dueNanos, long now) {
        quota--;
        call.id = ((nextId++ << ReconnectingConnection.SLOT_BITS) | call.slot) & ID_MASK;
        turns.deal(call);
        call.dueNanos = dueNanos;
        call.takenNanos = now;
        call.turnedAway = false;
        flight.add(call);
        unflushed.add(call.line);
        call.line.send(call);
    }

    private void release(Call call, Queue<Call> into) {
        flight.remove(call);
        call.id = -1;
        into.add(call);
    }

    private void sweep() {
        for (Call call = resting.poll(); call != null; call = resting.poll()) {
            free.add(call);
        }
        expire();
    }

    private void onDeadline() {
        deadlineSet = false;
        expire();
    }

    /**
     * A call keeps its connection for a whole time-out from when it got it, even once it is too late to succeed. An
     * overloaded open loop would otherwise drop and reopen connections, and put more calls on the server than it has.
     */
    private void expire() {
        long now = System.nanoTime();
        for (Call call = flight.oldest(); call != null && isOverdue(call.takenNanos, now); call = flight.oldest()) {
            call.line.expire(call);
        }
        pump();
        // Only a deadline that falls before the next sweep gets a timer, so calls that are answered in time need none.
        Call oldest = flight.oldest();
        long leftNanos = oldest == null ? SWEEP_NANOS : oldest.takenNanos + timeoutNanos - System.nanoTime();
        if (leftNanos < SWEEP_NANOS && !deadlineSet) {
            deadlineSet = true;
            var unused = loop.schedule(onDeadline, leftNanos, TimeUnit.NANOSECONDS);
        }
    }

    private boolean isOverdue(long sinceNanos, long now) {
        return now - sinceNanos >= timeoutNanos || now - giveUpNanos >= 0;
    }

    private void wakeAt(long nanos) {
        if (!timerSet) {
            timerSet = true;
            var unused = loop.schedule(wake, nanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private void wake() {
        timerSet = false;
        pump();
    }
}
