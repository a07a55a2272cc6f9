package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Activity;

class ThreadSamplerTest {
    private static final String PARK = "jdk.internal.misc.Unsafe.park java.util.concurrent.locks.LockSupport.park ";
    private static final String READ = "sun.nio.ch.SocketDispatcher.read0 sun.nio.ch.NioSocketImpl.read ";

    @ParameterizedTest
    @CsvSource({
        "WAITING, " + PARK + "org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask, idle",
        "RUNNABLE, io.netty.channel.uring.Native.ioUringEnter io.netty.channel.uring.IoUringIoHandler.run, idle",
        "RUNNABLE, java.lang.ProcessHandleImpl.waitForProcessExit0 java.lang.Thread.run, idle",
        "RUNNABLE, io.netty.channel.epoll.Native.epollWait0 io.netty.channel.epoll.EpollEventLoop.run, idle",
        "RUNNABLE, " + READ + "org.apache.thrift.server.TThreadPoolServer$WorkerProcess.run, idle",
        "WAITING, " + PARK + "java.util.concurrent.ArrayBlockingQueue.take shop.Worker.run java.lang.Thread.run, idle",
        "WAITING, " + PARK + "java.util.concurrent.ArrayBlockingQueue.take shop.Pool.borrow shop.Orders.find,"
                + " waiting ArrayBlockingQueue.take Pool.borrow",
        "RUNNABLE, " + READ
                + "org.postgresql.core.PGStream.receive org.postgresql.jdbc.PgStatement.execute shop.Orders.find,"
                + " network PgStatement.execute Orders.find",
        "RUNNABLE, sun.nio.ch.SocketChannelImpl.read io.netty.channel.nio.NioEventLoop.run, running NioEventLoop.run null",
        "RUNNABLE, java.util.HashMap.get shop.Prices.compute shop.Orders.find, running Prices.compute null",
        "TIMED_WAITING, java.lang.Thread.sleep shop.Orders.find, waiting Thread.sleep Orders.find"
    })
    void aStackSaysWhatItsThreadDoes(String state, String frames, String expected) {
        DumpedThread thread = parse(thread(1, "worker-1", 1, state, frames, "")).get(0);

        assertThat(ThreadActivity.of(thread)
                        .map(doing -> doing.activity() + " " + doing.method() + " " + doing.caller())
                        .orElse("idle"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "http-nio-8080-exec-12, http-nio-8080-exec",
        "DubboServerHandler-10.0.0.1:20880-thread-200, DubboServerHandler",
        "pool-2-thread-1, pool-2-thread",
        "main, main",
        "7, 7"
    })
    void aPoolIsNamedForItsThreads(String name, String pool) {
        assertThat(parse(thread(1, name, 1, "RUNNABLE", "a.B.c", "")).get(0).pool())
                .isEqualTo(pool);
    }

    @Test
    void threadsAreGroupedByTheLockThatTheyWaitFor() {
        String monitor = "- waiting to lock <0x01> (a shop.Stock)";
        String reentrant = "- parking to wait for  <0x02> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)";
        List<PoolState> pools = new ThreadSampler(List.of(), List.of())
                .add(parse(
                        thread(1, "worker-1", 1, "BLOCKED", "shop.Stock.reserve", monitor),
                        thread(2, "worker-2", 1, "BLOCKED", "shop.Stock.reserve", monitor),
                        thread(3, "worker-3", 1, "BLOCKED", "shop.Stock.release", monitor),
                        thread(
                                4,
                                "worker-4",
                                1,
                                "WAITING",
                                PARK + "ch.qos.logback.Appender.write shop.Orders.find",
                                reentrant)));

        assertThat(pools.get(0).busy())
                .containsExactly(
                        new PoolState.Group(Activity.LOCK, "Stock.reserve", null, 3),
                        new PoolState.Group(Activity.LOCK, "Appender.write", "Orders.find", 1));
    }

    @Test
    void aWaitThatWasSeenWithoutLoadIsAWaitForWorkUnlessThatThreadWasWorking() {
        String nextRequest = READ + "shop.Server.readRequest shop.Server.serve";
        String database = READ + "shop.Orders.query shop.Server.serve";
        ThreadSampler sampler = new ThreadSampler(
                parse(thread(1, "c-1", 1, "RUNNABLE", nextRequest, ""), thread(2, "c-2", 1, "RUNNABLE", database, "")),
                parse(thread(1, "c-1", 1, "RUNNABLE", nextRequest, ""), thread(2, "c-2", 2, "RUNNABLE", database, "")));

        PoolState pool = sampler.add(parse(
                        thread(1, "c-1", 9, "RUNNABLE", database, ""),
                        thread(2, "c-2", 9, "RUNNABLE", nextRequest, "")))
                .get(0);

        assertThat(pool.busy()).extracting(PoolState.Group::caller).containsExactly("Orders.query");
    }

    @ParameterizedTest
    @CsvSource({"102, ", "300, 209715200"})
    void allocationIsGivenOnlyIfItIsWellAboveTheRounding(int later, Double bytes) {
        ThreadSampler sampler = new ThreadSampler(List.of(), List.of());
        sampler.beginWindow();
        sampler.add(parse(thread(1, "worker-1", 100, "RUNNABLE", "a.B.c", "")));
        sampler.add(parse(thread(1, "worker-1", later, "RUNNABLE", "a.B.c", "")));

        assertThat(sampler.allocatedBytes().orElse(null)).isEqualTo(bytes);
    }

    private static List<DumpedThread> parse(String... threads) {
        return DumpedThread.parse("Full thread dump OpenJDK 64-Bit Server VM:\n\n" + String.join("", threads)
                + "\"VM Thread\" os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x01 nid=0x1 runnable\n");
    }

    /** @param work both its milliseconds of CPU and its megabytes allocated */
    private static String thread(int id, String name, int work, String state, String frames, String lock) {
        return "\"%s\" #%d prio=5 os_prio=0 cpu=%d.00ms elapsed=9.00s allocated=%dM defined_classes=0 tid=0x01\n"
                        .formatted(name, id, work, work)
                + "   java.lang.Thread.State: " + state + "\n"
                + Arrays.stream(frames.split(" "))
                        .map(frame -> "\tat " + frame + "(Source.java:1)\n")
                        .collect(Collectors.joining())
                + (lock.isEmpty() ? "" : "\t" + lock + "\n") + "\n";
    }
}
