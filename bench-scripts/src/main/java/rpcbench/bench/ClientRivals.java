package rpcbench.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import rpcbench.core.Threads;
import rpcbench.process.control.PeerException;

/**
 * Programs that call one server. All keep running with their connections open, and signals let one of them run at a
 * time, so that tools such as wrk can take short turns too. The server counts the calls. The CPU time is the clients'.
 */
final class ClientRivals implements Rivals, AutoCloseable {
    private static final Duration SHORTEST_TURN = Duration.ofMillis(40);
    private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

    /** In a turn of only a few calls, the cost of starting again after the pause would be most of what is measured. */
    private static final int MIN_CALLS_IN_TURN = 200;

    private static final int PASSES_IN_BLOCK = 8;
    private static final Duration WARM_UP_TURN = Duration.ofMillis(250);
    private static final int MAX_WARM_UP_TURNS = 12;

    /** A JVM optimises a method only after thousands of calls. Until then, quiet compilers do not mean that it is warm. */
    private static final int WARM_UP_CALLS = 20_000;

    private final Map<String, PinnedProcess> clients = new LinkedHashMap<>();
    private final LongSupplier servedCalls;
    private final LongSupplier serverCompilerNanos;
    private final Path scratch;
    private long served;
    private Duration turnLength = SHORTEST_TURN;

    /** @param servedCalls waits until the server has finished the calls that it has received, and returns its total */
    ClientRivals(LongSupplier servedCalls, LongSupplier serverCompilerNanos, Path scratch) {
        this.servedCalls = servedCalls;
        this.serverCompilerNanos = serverCompilerNanos;
        this.scratch = scratch;
        served = servedCalls.getAsLong();
    }

    /** Starts a client, and pauses it once it has made its first calls. */
    ClientRivals add(String name, List<String> command) throws IOException {
        Path log = Files.createTempFile(scratch, "client", ".log");
        PinnedProcess client =
                PinnedProcess.start(PinnedProcess.CLIENT_CORE, command, ProcessBuilder.Redirect.to(log.toFile()));
        clients.put(name, client);
        try {
            if (!makesCalls(client, 1, SHORTEST_TURN)) {
                throw new PeerException("no call reached the server");
            }
            client.unpinCompilers();
            if (!makesCalls(client, WARM_UP_CALLS, WARM_UP_TURN)) {
                throw new PeerException("too few calls reached the server to warm it up");
            }
        } catch (PeerException | UncheckedIOException e) {
            throw new PeerException(name + " did not start: " + e.getMessage() + "\n" + Files.readString(log));
        }
        Duration needed =
                WARM_UP_TURN.multipliedBy(MIN_CALLS_IN_TURN).dividedBy(Math.max(1, turn(client, WARM_UP_TURN)));
        turnLength = Collections.min(List.of(LONGEST_TURN, Collections.max(List.of(turnLength, needed))));
        return this;
    }

    /** The rivals run in order and then in reverse, so that a steady drift in speed favours none. */
    @Override
    public Map<String, CpuUse> block() {
        List<String> order = new ArrayList<>(clients.keySet());
        Map<String, Long> cpuBefore = new HashMap<>();
        clients.forEach((name, client) -> cpuBefore.put(name, client.cpuNanos()));
        Map<String, Long> calls = new HashMap<>();
        for (int pass = 0; pass < PASSES_IN_BLOCK; pass++) {
            order.forEach(name -> calls.merge(name, turn(requireNonNull(clients.get(name)), turnLength), Long::sum));
            Collections.reverse(order);
        }
        Map<String, CpuUse> block = new HashMap<>();
        clients.forEach((name, client) -> block.put(
                name,
                new CpuUse(requireNonNull(calls.get(name)), client.cpuNanos() - requireNonNull(cpuBefore.get(name)))));
        return block;
    }

    /** A paused JVM cannot compile, so a client keeps its turn while its compiler is busy. */
    @Override
    public void warmUp() {
        for (PinnedProcess client : clients.values()) {
            client.resume();
            boolean compiling = true;
            for (int turn = 0; compiling && turn < MAX_WARM_UP_TURNS; turn++) {
                long before = client.compilerNanos();
                Threads.sleep(WARM_UP_TURN);
                compiling = client.compilerNanos() - before > WARM * WARM_UP_TURN.toNanos();
            }
            client.pause();
        }
        served = servedCalls.getAsLong();
        var unused = block();
    }

    @Override
    public long compilerNanos() {
        return serverCompilerNanos.getAsLong()
                + clients.values().stream()
                        .mapToLong(PinnedProcess::compilerNanos)
                        .sum();
    }

    @Override
    public void close() {
        clients.values().forEach(PinnedProcess::close);
    }

    /** Gives the client turns until it has made that many calls. Returns false if it took too long. */
    private boolean makesCalls(PinnedProcess client, int calls, Duration turn) {
        long goal = served + calls;
        return Threads.waitFor(() -> turn(client, turn) > 0 && served >= goal, WARM_UP_LIMIT);
    }

    /** Returns how many calls the client made. */
    private long turn(PinnedProcess client, Duration length) {
        long servedBefore = served;
        client.resume();
        Threads.sleep(length);
        client.pause();
        served = servedCalls.getAsLong();
        return served - servedBefore;
    }
}
