package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;

/**
 * The limits that a server's snippet sets, and the sentences that explain them. Where the cell had no limit, the snippet gets one
 * that the cell's callers could not fill, so it behaves as measured and still survives an overload.
 */
record ServerLimits(Settings measured) {
    private static final int LEAST_BOUND = 1_000;
    private static final int LEAST_VIRTUAL_THREADS = 10_000;

    /** Whether a library starts a virtual thread for each task, and has no way to limit them. */
    boolean hasNone() {
        return measured.hasVirtualThreads()
                && hasUnboundedWorkers()
                && measured.get(Keys.SERVER).isStock();
    }

    boolean hasUnboundedWorkers() {
        return !measured.hasWorkerLimit() || measured.get(Keys.WORKERS) == Keys.UNBOUNDED;
    }

    int workers() {
        return hasUnboundedWorkers()
                ? Math.max(
                        measured.hasVirtualThreads() ? LEAST_VIRTUAL_THREADS : LEAST_BOUND,
                        Math.min(20_000, 2 * inFlight()))
                : measured.get(Keys.WORKERS);
    }

    int queue() {
        if (hasUnboundedWorkers() && measured.get(Keys.SERVER).isThrift()) {
            return 0;
        }
        // A connection that waits for a thread of its own is not served until another closes.
        boolean neverQueues =
                hasUnboundedWorkers() || (measured.get(Keys.SERVER).spendsWorkerPerConnection() && keepsConnections());
        return measured.get(Keys.QUEUE).orElse(neverQueues ? 0 : Math.max(LEAST_BOUND, inFlight()));
    }

    /** The cell with these limits in place of none. */
    Settings bounded() {
        Settings bounded = measured;
        if (measured.hasWorkerLimit() && hasUnboundedWorkers()) {
            bounded = bounded.with(Keys.WORKERS, workers());
        }
        return measured.hasWorkerLimit() && measured.get(Keys.QUEUE).isEmpty()
                ? bounded.with(Keys.QUEUE, Optional.of(queue()))
                : bounded;
    }

    /** What the server must not be used for, and what it does when it is full. Each fits on a line. */
    List<String> sentences() {
        List<String> sentences = new ArrayList<>(aboutThreads());
        if (measured.get(Keys.SERVER).has(ServerTrait.CORRUPTS_FULL_CONNECTION)) {
            sentences.add("Do not use it for hundreds of calls at once from one consumer: once 64 KB of replies");
            sentences.add("wait to be sent, Dubbo 3.3.7 can corrupt the connection, and all its calls are cancelled.");
        }
        return sentences;
    }

    private List<String> aboutThreads() {
        ServerKind server = measured.get(Keys.SERVER);
        if (server.servesOneConnection()) {
            return List.of("Do not use it for more than one connection: the others wait until that one closes.");
        } else if (!measured.hasWorkers()) {
            return List.of(
                    "Do not use it if a handler can block, as on a database or another service:",
                    "handlers run on the I/O threads, so one slow call holds up other connections.");
        } else if (hasNone()) {
            return List.of(
                    "Needs Java 21. Nothing limits the calls that run at once, so do not use it",
                    "in front of a database, or anything else that can be overloaded, unless that has a limit.");
        }
        List<String> sentences = new ArrayList<>();
        String workers = Units.count(workers());
        if (server.spendsWorkerPerConnection()) {
            sentences.add("Do not use it for more than %s open connections: each holds a thread, even when idle."
                    .formatted(workers));
            sentences.add(
                    queue() == 0
                            ? "Further connections are closed at once."
                            : "%s more wait until one closes, and further ones are closed at once."
                                    .formatted(Units.count(queue())));
        } else {
            sentences.add("Do not use it if more than %s calls must run at once (calls a second x seconds a call)."
                    .formatted(workers));
            sentences.add("%s calls can wait for a worker. A further call %s."
                    .formatted(
                            queue() == 0 ? "No" : Units.count(queue()),
                            server.isThrift() && server.isStock()
                                    ? "is rejected: its connection is closed"
                                    : "is rejected with an error"));
        }
        if (hasUnboundedWorkers() || measured.get(Keys.QUEUE).isEmpty()) {
            sentences.add("It was measured with no bound on its %s, and at most %s callers."
                    .formatted(hasUnboundedWorkers() ? "threads" : "queue", Units.count(inFlight())));
        }
        if (measured.hasVirtualThreads()) {
            sentences.add("Needs Java 21.");
        }
        return sentences;
    }

    private boolean keepsConnections() {
        return measured.viaConsumer()
                ? !measured.hasClient(ClientTrait.CONNECTION_PER_CALL)
                : measured.get(Keys.KEEP_ALIVE);
    }

    private int inFlight() {
        return (int) Math.min(
                10_000_000,
                (long) measured.get(Keys.CONCURRENCY) * measured.get(Keys.PIPELINE) * measured.get(Keys.CONSUMERS));
    }
}
