package rpcbench.load.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Settings;

/** One event loop's part of the load: it decides when each request is sent, and sees that each one ends. */
final class LoadWorker {
    /** How often deadlines are checked, and how long a closed loop waits after it could not connect. */
    private static final long SWEEP_NANOS = Duration.ofMillis(10).toNanos();

    /** Limits the work of one pass, so that a huge backlog cannot keep the event loop from reading replies. */
    private static final int MAX_EXPIRED_AT_ONCE = 100_000;

    private static final long ID_MASK = (1L << 48) - 1;
    private static final Set<FailureKind> NO_CONNECTION =
            EnumSet.of(FailureKind.REFUSED, FailureKind.PORTS, FailureKind.OPEN_FILES, FailureKind.TLS);

    private static final LoadCounters.Failure UNSENT =
            new LoadCounters.Failure(FailureKind.UNSENT, "no connection was free before the deadline", null);

    private static final LoadCounters.Failure NO_ROUTE = new LoadCounters.Failure(
            FailureKind.REJECTED, "the registry's routing rules and weights leave no provider for the method", null);

    static final String OUT_OF_MEMORY =
            "the generator ran out of memory; use fewer connections or smaller requests, or give it more memory, as with JAVA_OPTS=-Xmx4g";

    private final Clock clock;
    private final RequestSequence requests;
    private final @Nullable ArrivalSchedule schedule;
    private final RetryPolicy policy;
    private final long timeoutNanos;
    private final long requestNanos;
    private final LoadCounters counters;
    private final WorkerConnections connections;
    private final Queue<Call> free = new ArrayDeque<>();
    private final Queue<Call> backingOff = new ArrayDeque<>();
    private final Queue<Call> retrying = new ArrayDeque<>();
    private final Queue<ReconnectingConnection> unflushed = new ArrayDeque<>();
    private final InFlightCalls inFlight = new InFlightCalls();
    private final CompletableFuture<Long> finished = new CompletableFuture<>();
    private final CompletableFuture<String> cannotGoOn = new CompletableFuture<>();
    private final SingleTimer sweepTimer;
    private final SingleTimer sendTimer;
    private final SingleTimer deadlineTimer;
    private final ConnectionGrowth growth;
    private long nextId = ThreadLocalRandom.current().nextLong();
    private long requestsLeft;
    private long startNanos;
    private long endNanos;
    private long giveUpNanos;
    private long lateNanos;
    private boolean running;
    private boolean halted;
    private boolean sending;

    /** The short turn that it is taking, if the load is in short turns. */
    private @Nullable TurnWindow turn;

    /**
     * @param schedule null for a closed loop
     * @param requestsLeft how many requests it may make
     */
    LoadWorker(
            Clock clock,
            Function<LoadWorker, WorkerConnections> connections,
            Settings settings,
            @Nullable ArrivalSchedule schedule,
            RequestSequence requests,
            long requestsLeft) {
        this.requests = requests;
        this.clock = clock;
        this.schedule = schedule;
        this.requestsLeft = requestsLeft;
        policy = RetryPolicy.of(settings);
        timeoutNanos = policy.attemptNanos();
        requestNanos = policy.requestNanos();
        counters = new LoadCounters(settings, requests.methodCount());
        this.connections = connections.apply(this);
        free.addAll(this.connections.calls());
        sweepTimer = new SingleTimer(clock, this::sweep);
        sendTimer = new SingleTimer(clock, this::sendDue);
        deadlineTimer = new SingleTimer(clock, this::expire);
        growth = new ConnectionGrowth(clock, this.connections, this::sendDue);
    }

    List<ReconnectingConnection> connections() {
        return connections.all();
    }

    void followServers() {
        connections.followServers();
    }

    long nanoTime() {
        return clock.nanoTime();
    }

    LoadCounters counters() {
        return counters;
    }

    /** Completes with the time at which the last request ended. */
    CompletableFuture<Long> finished() {
        return finished;
    }

    /** Completes with the reason if this worker had to stop, which must end the whole load. */
    CompletableFuture<String> cannotGoOn() {
        return cannotGoOn;
    }

    long waitingLongerThan(long nanos) {
        return inFlight.countDueBefore(clock.nanoTime() - nanos);
    }

    long lateNanos() {
        return lateNanos;
    }

    /** No request is due before {@code start} or from {@code end} on. */
    void schedule(long start, long windowStart, long end) {
        startNanos = start;
        endNanos = end;
        giveUpNanos = end + requestNanos + SWEEP_NANOS;
        counters.window(windowStart, end);
        clock.runAt(start, this::begin);
    }

    /** In place of {@link #schedule}: runs a closed loop until the turn closes, and keeps its connections. Thread-safe. */
    void runTurn(TurnWindow next) {
        clock.runAt(clock.nanoTime(), () -> {
            turn = next;
            startNanos = clock.nanoTime();
            endNanos = startNanos + Long.MAX_VALUE / 2;
            giveUpNanos = endNanos;
            counters.window(startNanos, endNanos);
            next.workerStarted(startNanos);
            begin();
        });
    }

    /** Ends the window early. Whatever has not ended when the grace is over fails. */
    void endEarly(long windowStart, long end, Duration grace) {
        endNanos = end - endNanos < 0 ? end : endNanos;
        giveUpNanos = end + grace.toNanos();
        counters.window(windowStart, end);
    }

    /** Sends nothing more: neither a retry, nor a request that is due and waits for a connection. */
    void halt() {
        sendDue();
        halted = true;
        endNanos = clock.nanoTime() - endNanos < 0 ? clock.nanoTime() : endNanos;
        sendDue();
    }

    /** The failure is the generator's own, so the calls in flight are not counted against the server. */
    void ranOutOfMemory() {
        stop(OUT_OF_MEMORY);
        connections().forEach(connection -> connection.abort(FailureKind.UNSENT, "the generator ran out of memory"));
    }

    /** Sends whatever is due and has a free slot. A failed write can call this again, which the flag prevents. */
    void sendDue() {
        if (!running || sending) {
            return;
        }
        sending = true;
        long now = clock.nanoTime();
        boolean more = false;
        try {
            sendRetries(now);
            more = schedule == null ? fillFreeSlots(now) : sendScheduled(schedule, now);
            for (ReconnectingConnection connection = unflushed.poll();
                    connection != null;
                    connection = unflushed.poll()) {
                connection.flush();
            }
        } catch (OutOfMemoryError e) {
            ranOutOfMemory();
        } catch (RuntimeException | LinkageError bug) {
            // The event loop would only log it, and the load would never end.
            stop("the generator failed: " + bug);
            finished.completeExceptionally(bug);
        }
        sending = false;
        if (!more && inFlight.oldest() == null && retrying.isEmpty()) {
            running = false;
            if (turn != null) {
                turn.workerDrained(now);
                return;
            }
            connections().forEach(ReconnectingConnection::disconnect);
            finished.complete(now);
        }
    }

    /** Whether a whole time-out has passed since the call's attempt began. */
    boolean hasTimedOut(Call call) {
        return nanoTime() - call.attemptNanos >= Math.min(timeoutNanos, call.routeTimeoutNanos);
    }

    boolean isOverdue(Call call, long nowNanos) {
        return nowNanos - call.dueNanos >= requestNanos
                || nowNanos - call.attemptNanos >= call.routeTimeoutNanos
                || isOverdue(call.attemptNanos, nowNanos);
    }

    void succeeded(Call call, long nowNanos, long bytes) {
        counters.succeeded(call, nowNanos, bytes);
        counters.countReply(call, null, nowNanos);
        if (turn != null) {
            turn.succeeded(nowNanos, bytes);
        } else if (schedule == null) {
            counters.countPartInWindow(call, nowNanos);
        }
        release(call, free);
    }

    /** An attempt has failed. Returns whether the request has too, or false if it will be tried again. */
    boolean failed(Call call, LoadCounters.Failure failure) {
        if (call.retriesLeft > 0 && RetryPolicy.allowsRetryAfter(failure.kind())) {
            // Not sent from here, since the socket that failed may be about to close.
            call.lastFailure = failure;
            call.outcome = null;
            release(call, retrying);
            return false;
        }
        LoadCounters.Failure own = failure.of(call);
        counters.failed(own, call.method, call.dueNanos, clock.nanoTime());
        counters.countReply(call, own, clock.nanoTime());
        boolean neverSent = failure.kind() == FailureKind.REFUSED || failure.equals(NO_ROUTE);
        counters.timeline().failed(call.dueNanos, clock.nanoTime(), neverSent);
        if (turn != null) {
            turn.failed(clock.nanoTime(), failure.kind());
        }
        release(call, schedule == null && NO_CONNECTION.contains(failure.kind()) ? backingOff : free);
        return true;
    }

    private void begin() {
        running = true;
        lateNanos = Math.max(0, clock.nanoTime() - startNanos);
        sweepLater();
        sendDue();
    }

    void stop(String reason) {
        halted = true;
        requestsLeft = 0;
        cannotGoOn.complete(reason);
    }

    private void sendRetries(long now) {
        for (Call call = retrying.poll(); call != null; call = retrying.poll()) {
            if (halted || now - call.dueNanos >= requestNanos || now - giveUpNanos >= 0) {
                call.retriesLeft = 0;
                inFlight.add(call);
                call.connection().fail(call, requireNonNull(call.lastFailure));
            } else {
                call.retriesLeft--;
                attempt(call, now);
            }
        }
    }

    /** Returns whether more requests are to come. */
    private boolean fillFreeSlots(long now) {
        if (now - endNanos >= 0 || (turn != null && turn.isClosed())) {
            return false;
        }
        for (int slots = free.size(); slots > 0 && requestsLeft > 0; slots--) {
            dispatch(now, now);
        }
        return requestsLeft > 0;
    }

    private boolean sendScheduled(ArrivalSchedule due, long now) {
        for (int expired = 0; requestsLeft > 0; due.advance()) {
            long dueNanos = startNanos + due.dueNanos();
            if (dueNanos - endNanos >= 0 || counters.timeline().serverHasLeft()) {
                return false;
            } else if (dueNanos - now > 0 || expired == MAX_EXPIRED_AT_ONCE) {
                sendTimer.runAt(dueNanos);
                return true;
            } else if (halted || isOverdue(dueNanos, now)) {
                requestsLeft--;
                expired++;
                counters.failed(UNSENT, requests.skip(), dueNanos, now);
                counters.timeline().due(dueNanos);
                counters.timeline().failed(dueNanos, now, false);
            } else if (free.isEmpty() && !free.addAll(growth.callsFor(dueNanos, inFlight.oldest(), now))) {
                return true;
            } else {
                dispatch(dueNanos, now);
            }
        }
        return false;
    }

    private void dispatch(long dueNanos, long now) {
        if (!requests.assignNext(free.element())) {
            stop(requests.whyEnded());
            return;
        }
        Call call = free.remove();
        requestsLeft--;
        counters.timeline().due(dueNanos);
        call.uses++;
        call.dueNanos = dueNanos;
        call.takenNanos = now;
        call.retriesLeft = policy.retries();
        attempt(call, now);
    }

    /** Each attempt has an id of its own, so that a late reply to an earlier one is not taken for its reply. */
    private void attempt(Call call, long now) {
        counters.attempted();
        call.id = ((nextId++ << ReconnectingConnection.SLOT_BITS) | call.slot) & ID_MASK;
        call.attemptNanos = now;
        call.declinedOnce = false;
        inFlight.add(call);
        ReconnectingConnection connection = connections.choose(call);
        if (connection == null) {
            failed(call, NO_ROUTE);
            return;
        }
        call.connection = connection;
        unflushed.add(connection);
        connection.send(call);
    }

    private void release(Call call, Queue<Call> into) {
        inFlight.remove(call);
        call.id = -1;
        into.add(call);
    }

    private void sweep() {
        for (Call call = backingOff.poll(); call != null; call = backingOff.poll()) {
            free.add(call);
        }
        expire();
        sweepLater();
    }

    private void sweepLater() {
        if (running) {
            sweepTimer.runAt(clock.nanoTime() + SWEEP_NANOS);
        }
    }

    /**
     * A call keeps its connection for a whole time-out from when it got it, even once it is too late to succeed. An
     * overloaded open loop would otherwise drop and reopen connections, and put more calls on the server than it has.
     */
    private void expire() {
        long now = clock.nanoTime();
        for (Call call = inFlight.oldest();
                call != null && isOverdue(call.attemptNanos, now);
                call = inFlight.oldest()) {
            call.connection().expire(call);
        }
        sendDue();
        // Only a deadline that falls before the next sweep gets a timer, so calls that are answered in time need none.
        Call oldest = inFlight.oldest();
        if (oldest != null && oldest.attemptNanos + timeoutNanos - clock.nanoTime() < SWEEP_NANOS) {
            deadlineTimer.runAt(oldest.attemptNanos + timeoutNanos);
        }
    }

    private boolean isOverdue(long sinceNanos, long now) {
        return now - sinceNanos >= timeoutNanos || now - giveUpNanos >= 0;
    }
}
