package rpcbench.agent.watch;

import static rpcbench.model.watch.Frames.shortName;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState.Activity;

/**
 * What a busy thread is doing, read from its stack.
 *
 * @param caller the nearest method of the service's own code, if that is not {@code method}
 * @param pool the pool that it waits for a connection from
 * @param protocol of the client library in which it waits for a reply
 */
record ThreadActivity(
        Activity activity,
        String method,
        @Nullable String caller,
        @Nullable KnownPool pool,
        @Nullable ClientProtocol protocol,
        boolean holdsConnection) {
    /** Where servers hand a request to the service's code. */
    private static final Predicate<String> DISPATCH = matching(
            "com\\.sun\\.net\\.httpserver\\.Filter\\$Chain\\.doFilter"
                    + "|(javax|jakarta)\\.servlet\\.http\\.HttpServlet\\.service|org\\.apache\\.thrift\\.ProcessFunction\\.process"
                    + "|.*\\.dubbo\\.rpc\\.proxy\\.AbstractProxyInvoker\\.invoke|io\\.grpc\\.stub\\.ServerCalls\\$.*\\.onHalfClose");

    /** Where the threads of pools, event loops and timers wait for something to do. */
    private static final Predicate<String> WAITS_FOR_WORK = matching(
            ".*(Executor\\.(getTask|takeTask)"
                    + "|ForkJoinPool\\.awaitWork|idleJobPoll|ReservedThread\\.(reservedWait|waitForTask)|ThreadBody\\.park"
                    + "|PoolThreadNode\\.park|TimerThread\\.mainLoop|waitForNextTick|ReferenceQueue\\.remove|DelayScheduler\\.loop"
                    + "|waitForReferencePendingList|Nio(EventLoop|IoHandler)\\.select|Native\\.(epollWait|keventWait|ioUringEnter).*"
                    + "|waitForProcessExit0|Poller\\.pollerLoop|Poller\\.pollLoop|(ServerSocket|ServerSocketChannelImpl)\\.accept)");

    private static final Predicate<String> QUEUE = matching(".*(Queue|Deque)\\.(take|poll)(First)?");
    private static final Predicate<String> SOCKET = matching(
            ".*\\.(NioSocketImpl\\.(read|park|connect)|SocketChannelImpl\\.(blockingRead|park)|SelectorImpl\\.lockAndDoSelect"
                    + "|SocketInputStream\\.socketRead0|PlainSocketImpl\\.socketConnect|Inet\\dAddressImpl\\.lookup.*)");
    private static final Predicate<String> DISK = matching(".*(\\.force0|FileDescriptor\\.sync0?)");
    private static final Predicate<String> HOLDS_CONNECTION = matching(
            "org\\.springframework\\.transaction\\..*(TransactionTemplate\\.execute|invokeWithinTransaction)"
                    + "|org\\.springframework\\.jdbc\\.core\\.JdbcTemplate\\.execute|com\\.zaxxer\\.hikari\\.pool\\.(Hikari)?Proxy.*");

    /** Whether the stack shows for certain that its thread works on a request. */
    static boolean servesCall(DumpedThread thread) {
        return thread.frames().stream().anyMatch(DISPATCH);
    }

    /** A server with a thread for each connection reads the next request in the same way as a client reads a reply. */
    static boolean waitsForWork(List<String> frames) {
        List<String> inLibraries = frames.stream().takeWhile(Frames::isLibrary).toList();
        return frames.stream().noneMatch(DISPATCH)
                && (inLibraries.stream().anyMatch(WAITS_FOR_WORK)
                        || (inLibraries.size() == frames.size()
                                && inLibraries.stream().anyMatch(SOCKET))
                        || takesItsNextTask(frames));
    }

    /** Empty if it is waiting for work. */
    static Optional<ThreadActivity> of(DumpedThread thread) {
        List<String> frames = thread.frames().isEmpty() ? List.of("java.lang.VirtualThread.run") : thread.frames();
        List<String> inLibraries = frames.stream().takeWhile(Frames::isLibrary).toList();
        boolean inOwnCode = inLibraries.size() < frames.size();
        boolean socket = inLibraries.stream().anyMatch(SOCKET);
        if (waitsForWork(frames)) {
            return Optional.empty();
        }
        String innermost = frames.stream()
                .filter(frame -> !Frames.isJdk(frame))
                .findFirst()
                .orElse(frames.get(0));
        String own = inOwnCode ? frames.get(inLibraries.size()) : innermost;
        // The call that the service's own code made says most: Thread.sleep, or HikariDataSource.getConnection.
        String called = frames.get(Math.max(0, frames.indexOf(own) - 1));
        Optional<KnownPool> pool = Stream.of(KnownPool.values())
                .filter(kind -> kind.holds() != KnownPool.Holds.THREADS && !thread.runnable() && !socket)
                .filter(kind -> inLibraries.stream().anyMatch(kind::isMarkedBy))
                .findFirst();
        if (pool.isPresent()) {
            return Optional.of(new ThreadActivity(
                    Activity.WAITING, shortName(called), callerOf(called, own), pool.get(), null, false));
        }
        Optional<ClientProtocol> protocol = ClientProtocol.of(inLibraries);
        boolean holds = frames.stream().anyMatch(HOLDS_CONNECTION)
                || protocol.filter(ClientProtocol::isJdbc).isPresent();
        if (thread.lock() != null) {
            return Optional.of(new ThreadActivity(
                    Activity.LOCK, shortName(innermost), callerOf(innermost, own), null, null, holds));
        }
        // A virtual thread that has been woken keeps the stack of its wait until it gets a carrier.
        if (thread.runnable()
                && (!socket || frames.get(0).startsWith("java.lang.VirtualThread.park"))
                && !DISK.test(frames.get(0))) {
            return Optional.of(new ThreadActivity(Activity.RUNNING, shortName(own), null, null, null, holds));
        }
        // A client such as Dubbo's reads the socket on another thread, and its caller waits for a future.
        boolean network = socket || protocol.isPresent();
        return Optional.of(new ThreadActivity(
                network ? Activity.NETWORK : Activity.WAITING,
                shortName(called),
                callerOf(called, own),
                null,
                protocol.orElse(null),
                holds));
    }

    /** A worker that someone wrote by hand takes from its queue in the thread's outermost method. */
    private static boolean takesItsNextTask(List<String> frames) {
        List<String> top = frames.stream().takeWhile(Frames::isJdk).toList();
        return !top.isEmpty()
                && QUEUE.test(top.get(top.size() - 1))
                && frames.stream()
                                .skip(top.size())
                                .filter(frame -> !frame.contains("$$Lambda") && !frame.startsWith("java.lang.Thread."))
                                .count()
                        <= 1;
    }

    private static @Nullable String callerOf(String method, String own) {
        return own.equals(method) ? null : shortName(own);
    }

    private static Predicate<String> matching(String regex) {
        return Pattern.compile(regex).asMatchPredicate();
    }
}
