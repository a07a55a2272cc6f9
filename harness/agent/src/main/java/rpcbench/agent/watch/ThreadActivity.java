package rpcbench.agent.watch;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.PoolState.Activity;

/**
 * What a busy thread is doing, read from its stack.
 *
 * @param caller the nearest method of the service's own code, if that is not {@code method}
 */
record ThreadActivity(
        Activity activity, String method, @Nullable String caller) {
    private static final Predicate<String> JDK = matching("(java|javax|jdk|sun|com\\.sun)\\..*");

    private static final Predicate<String> LIBRARY =
            JDK.or(matching("(jakarta|kotlinx?|scala|reactor|feign|okhttp3|okio"
                    + "|oracle|redis\\.clients|ch\\.qos|tools\\.jackson|io\\.(netty|grpc|undertow|vertx|lettuce|micrometer)"
                    + "|org\\.(apache|springframework|eclipse|xnio|jboss|hibernate|mybatis|postgresql|mariadb|slf4j|redisson)"
                    + "|com\\.(google|zaxxer|mysql|mongodb|alibaba|fasterxml))\\..*"));

    /** Where the threads of pools, event loops and timers wait for something to do. */
    private static final Predicate<String> WAITS_FOR_WORK = matching(".*(Executor\\.(getTask|takeTask)"
            + "|ForkJoinPool\\.awaitWork|idleJobPoll|ReservedThread\\.(reservedWait|waitForTask)|ThreadBody\\.park"
            + "|PoolThreadNode\\.park|TimerThread\\.mainLoop|waitForNextTick|ReferenceQueue\\.remove"
            + "|waitForReferencePendingList|[sS]electorImpl\\.(select|lockAndDoSelect)|Native\\.(epollWait|keventWait|ioUringEnter).*"
            + "|waitForProcessExit0|EPoll\\.wait|(ServerSocket|ServerSocketChannelImpl)\\.accept)");

    private static final Predicate<String> QUEUE = matching(".*(Queue|Deque)\\.(take|poll)(First)?");
    private static final Predicate<String> BLOCKING_SOCKET = matching(
            ".*\\.(NioSocketImpl\\.(read|park|connect)|SocketChannelImpl\\.(blockingRead|park)"
                    + "|SocketInputStream\\.socketRead0|PlainSocketImpl\\.socketConnect|Inet\\dAddressImpl\\.lookup.*)");
    private static final Predicate<String> DISK = matching(".*(\\.force0|FileDescriptor\\.sync0?)");

    /** Empty if it is waiting for work. */
    static Optional<ThreadActivity> of(DumpedThread thread) {
        List<String> frames = thread.frames();
        List<String> inLibraries = frames.stream().takeWhile(LIBRARY).toList();
        boolean inOwnCode = inLibraries.size() < frames.size();
        boolean network = inLibraries.stream().anyMatch(BLOCKING_SOCKET);
        // A server with a thread for each connection reads the next request in the same way as a client reads a reply.
        if (inLibraries.stream().anyMatch(WAITS_FOR_WORK) || (network && !inOwnCode) || takesItsNextTask(frames)) {
            return Optional.empty();
        }
        String innermost = frames.stream().filter(JDK.negate()).findFirst().orElse(frames.get(0));
        String own = inOwnCode ? frames.get(inLibraries.size()) : innermost;
        if (thread.lock() != null) {
            return Optional.of(at(Activity.LOCK, innermost, own));
        }
        if (thread.runnable() && !network && !DISK.test(frames.get(0))) {
            return Optional.of(at(Activity.RUNNING, own, own));
        }
        // The call that the service's own code made says most: Thread.sleep, or HikariDataSource.getConnection.
        String called = frames.get(Math.max(0, frames.indexOf(own) - 1));
        return Optional.of(at(network ? Activity.NETWORK : Activity.WAITING, called, own));
    }

    /** A worker that someone wrote by hand takes from its queue in the thread's outermost method. */
    private static boolean takesItsNextTask(List<String> frames) {
        List<String> top = frames.stream().takeWhile(JDK).toList();
        return !top.isEmpty()
                && QUEUE.test(top.get(top.size() - 1))
                && frames.stream()
                                .skip(top.size())
                                .filter(frame -> !frame.contains("$$Lambda") && !frame.startsWith("java.lang.Thread."))
                                .count()
                        <= 1;
    }

    private static ThreadActivity at(Activity activity, String method, String own) {
        return new ThreadActivity(activity, withoutPackage(method), own.equals(method) ? null : withoutPackage(own));
    }

    private static String withoutPackage(String frame) {
        return frame.substring(frame.lastIndexOf('.', frame.lastIndexOf('.') - 1) + 1);
    }

    private static Predicate<String> matching(String regex) {
        return Pattern.compile(regex).asMatchPredicate();
    }
}
