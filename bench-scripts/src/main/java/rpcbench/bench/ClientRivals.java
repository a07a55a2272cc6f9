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
    private static final Duration TURN = Duration.ofMillis(100);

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
            if (!Threads.waitFor(() -> turn(name).calls() > 0, Duration.ofMinutes(1))) {
                throw new PeerException("no call reached the server");
            }
        } catch (PeerException | UncheckedIOException e) {
            throw new PeerException(name + " did not start: " + e.getMessage() + "\n" + Files.readString(log));
        }
        return this;
    }

    /** The rivals run in order and then in reverse, so that a steady drift in speed favours none. */
    @Override
    public Map<String, CpuUse> block() {
        List<String> order = new ArrayList<>(clients.keySet());
        Map<String, CpuUse> block = new HashMap<>();
        for (int pass = 0; pass < 2; pass++) {
            order.forEach(name -> block.merge(name, turn(name), CpuUse::plus));
            Collections.reverse(order);
        }
        return block;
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

    private CpuUse turn(String name) {
        PinnedProcess client = requireNonNull(clients.get(name));
        long cpuBefore = client.cpuNanos();
        long servedBefore = served;
        client.resume();
        Threads.sleep(TURN);
        client.pause();
        served = servedCalls.getAsLong();
        return new CpuUse(served - servedBefore, client.cpuNanos() - cpuBefore);
    }
}
