package rpcbench.agent;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.linux.LinuxCounters;
import rpcbench.core.Threads;

/** Stops a started service as a release does: with SIGTERM to its main process, which must then end its own children. */
final class Termination {
    private static final Pattern SHELL = Pattern.compile("(.*/)?(sh|ash|bash|dash|ksh|zsh|busybox)");
    private static final Pattern CAUGHT_SIGNALS = Pattern.compile("SigCgt:\\s*\\p{XDigit}*(\\p{XDigit}{4})");
    private static final int SIGTERM_BIT = 1 << 14;

    private Termination() {}

    /** Signals at that moment. Returns how long the service took to end; null if it still runs at the limit. */
    static @Nullable Duration run(ProcessHandle supervisor, long atNanos, Duration limit) {
        List<ProcessHandle> main =
                supervisor.children().flatMap(Termination::mainProcesses).toList();
        Threads.sleepUntil(atNanos);
        long signalled = System.nanoTime();
        main.forEach(ProcessHandle::destroy);
        return Threads.waitFor(() -> main.stream().noneMatch(ProcessHandle::isAlive), limit)
                ? Duration.ofNanos(System.nanoTime() - signalled)
                : null;
    }

    /** A shell without a trap would die and pass nothing on, so the programs that it waits for stand in its place. */
    private static Stream<ProcessHandle> mainProcesses(ProcessHandle process) {
        return process.info().command().filter(SHELL.asMatchPredicate()).isPresent() && !catchesSigterm(process)
                ? process.children().flatMap(Termination::mainProcesses)
                : Stream.of(process);
    }

    private static boolean catchesSigterm(ProcessHandle process) {
        Matcher caught = CAUGHT_SIGNALS.matcher(LinuxCounters.text("/proc/" + process.pid() + "/status"));
        return caught.find() && (Integer.parseInt(caught.group(1), 16) & SIGTERM_BIT) != 0;
    }
}
