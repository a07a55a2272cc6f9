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
import rpcbench.wire.Threads;
import rpcbench.wire.control.PeerException;

/**
 * Programs that call one server. All keep running with their connections open, and signals let one of them run at a
 * time, so that tools such as wrk can take short turns too. The server counts the calls. The CPU time is the clients'.
 */
final class ClientRivals implements Rivals, AutoCloseable {
    private static final Duration TURN = Duration.ofMillis(40);
    private static final int PASSES_IN_BLOCK = 8;
    private static final Duration WARM_UP_TURN = Duration.ofMillis(250);
    private static final int MAX_WARM_UP_TURNS = 12;

    private final Map<String, PinnedProcess> clients = new LinkedHashMap<>();
    private final LongSupplier servedCalls;
    private final LongSupplier serverCompilerNanos;
    private final Path scratch;
    private long served;

    /** @param servedCalls waits until the server has finished the calls that it has received, and returns its total */
    ClientRivals(LongSupplier servedCalls, LongSupplier serverCompilerNanos, Path scratch) {
        this.servedCalls = servedCalls;
        this.serverCompilerNanos = serverCompilerNanos;
        this.scratch = scratch;
        served = servedCalls.getAsLong();
    }

    /** Starts a client, and pauses it once its calls reach the server. */
    ClientRivals add(String name, List<String> command) throws IOException {
        Path log = Files.createTempFile(scratch, "client", ".log");
        PinnedProcess client =
                PinnedProcess.start(PinnedProcess.CLIENT_CORE, command, ProcessBuilder.Redirect.to(log.toFile()));
        clients.put(name, client);
        try {
            if (!Threads.waitFor(() -> turn(client) > 0, Duration.ofMinutes(1))) {
                throw new PeerException("no call reached the server");
            }
        } catch (PeerException | UncheckedIOException e) {
            throw new PeerException(name + " did not start: " + e.getMessage() + "\n" + Files.readString(log));
        }
        client.unpinCompilers();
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
            order.forEach(name -> calls.merge(name, turn(requireNonNull(clients.get(name))), Long::sum));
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

    /** Returns how many calls the client made. */
    private long turn(PinnedProcess client) {
        long servedBefore = served;
        client.resume();
        Threads.sleep(TURN);
        client.pause();
        served = servedCalls.getAsLong();
        return served - servedBefore;
    }
}
