package rpcbench.agent.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Json;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Activity;
import rpcbench.model.watch.Tier;

class ThreadSamplerTest {
    private static final String PARK = "jdk.internal.misc.Unsafe.park java.util.concurrent.locks.LockSupport.park ";
    private static final AwaitedPorts NO_PORTS = new AwaitedPorts(List.of(), Map.of(), Set.of());
    private static final String SELECT =
            "sun.nio.ch.EPoll.wait sun.nio.ch.SelectorImpl.lockAndDoSelect sun.nio.ch.SelectorImpl.select ";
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
        "RUNNABLE, " + SELECT + "org.apache.tomcat.util.net.NioEndpoint$Poller.run, idle",
        "RUNNABLE, " + SELECT + "org.apache.hadoop.ipc.Client.call shop.Files.open, network Client.call Files.open",
        "RUNNABLE, " + READ
                + "org.apache.thrift.TServiceClient.receiveBase shop.Stock$Client.recv_take shop.Stock$Client.take"
                + " shop.Orders.lambda$place$0, network Stock$Client.take Orders.place",
        "TIMED_WAITING, " + PARK
                + "org.apache.dubbo.rpc.AsyncRpcResult.get shop.OrdersDubboProxy0.place shop.Gateway.post,"
                + " network Orders.place Gateway.post",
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
                .add(
                        parse(
                                thread(1, "worker-1", 1, "BLOCKED", "shop.Stock.reserve", monitor),
                                thread(2, "worker-2", 1, "BLOCKED", "shop.Stock.reserve", monitor),
                                thread(3, "worker-3", 1, "BLOCKED", "shop.Stock.release", monitor),
                                thread(
                                        4,
                                        "worker-4",
                                        1,
                                        "WAITING",
                                        PARK + "ch.qos.logback.Appender.write shop.Orders.find",
                                        reentrant)),
                        NO_PORTS);

        assertThat(pools.get(0).busy())
                .containsExactly(
                        new PoolState.Group(Activity.LOCK, "Stock.reserve", null, 3, null, null, null),
                        new PoolState.Group(Activity.LOCK, "Appender.write", "Orders.find", 1, null, null, null));
    }

    @Test
    void aWaitThatWasSeenWithoutLoadIsAWaitForWorkUnlessThatThreadWasWorking() {
        String nextRequest = READ + "shop.Server.readRequest shop.Server.serve";
        String database = READ + "shop.Orders.query shop.Server.serve";
        ThreadSampler sampler = new ThreadSampler(
                parse(thread(1, "c-1", 1, "RUNNABLE", nextRequest, ""), thread(2, "c-2", 1, "RUNNABLE", database, "")),
                parse(thread(1, "c-1", 1, "RUNNABLE", nextRequest, ""), thread(2, "c-2", 2, "RUNNABLE", database, "")));

        PoolState pool = sampler.add(
                        parse(
                                thread(1, "c-1", 9, "RUNNABLE", database, ""),
                                thread(2, "c-2", 9, "RUNNABLE", nextRequest, "")),
                        NO_PORTS)
                .get(0);

        assertThat(pool.busy()).extracting(PoolState.Group::caller).containsExactly("Orders.query");
    }

    @ParameterizedTest
    @CsvSource({"102, ", "300, 209715200"})
    void allocationIsGivenOnlyIfItIsWellAboveTheRounding(int later, Double bytes) {
        ThreadSampler sampler = new ThreadSampler(List.of(), List.of());
        sampler.add(parse(thread(1, "worker-1", 100, "RUNNABLE", "a.B.c", "")), NO_PORTS);
        sampler.add(parse(thread(1, "worker-1", later, "RUNNABLE", "a.B.c", "")), NO_PORTS);

        assertThat(sampler.allocatedBytes().orElse(null)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " com.sun.net.httpserver.Filter$Chain.doFilter"})
    void oneSlowCallWithoutLoadDoesNotMakeAFullPoolLookIdle(String server) {
        String working = "java.lang.Thread.sleep shop.Orders.find" + server;
        List<DumpedThread> idle = parse(thread(1, "w-1", 1, "TIMED_WAITING", working, ""));
        List<DumpedThread> loaded = parse(
                thread(1, "w-1", 1, "TIMED_WAITING", working, ""), thread(2, "w-2", 1, "TIMED_WAITING", working, ""));

        assertThat(new ThreadSampler(idle, idle).add(loaded, NO_PORTS))
                .singleElement()
                .extracting(PoolState::busyThreads)
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "com.zaxxer.hikari.util.ConcurrentBag.borrow com.zaxxer.hikari.pool.HikariPool.getConnection, HIKARI",
        "com.alibaba.druid.pool.DruidDataSource.takeLast, DRUID",
        "org.apache.commons.pool2.impl.LinkedBlockingDeque.takeFirst, COMMONS_POOL2",
        "org.apache.commons.pool2.impl.LinkedBlockingDeque.takeFirst org.apache.commons.dbcp2.PoolingDataSource.getConnection, DBCP2",
        "org.apache.http.pool.AbstractConnPool.getPoolEntryBlocking, APACHE_HTTP_CLIENT"
    })
    void aWaitForAConnectionNamesItsPoolAndTheOwnFrame(String frames, KnownPool pool) {
        DumpedThread thread = parse(thread(
                        1, "w-1", 1, "WAITING", PARK + frames + " shop.Orders$$SpringCGLIB$$0.place shop.Api.post", ""))
                .get(0);

        assertThat(ThreadActivity.of(thread).orElseThrow())
                .extracting(ThreadActivity::pool, ThreadActivity::method, ThreadActivity::caller)
                .containsExactly(pool, "Orders.place", "Api.post");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, , 40001", "THRIFT, , ", "THRIFT, 9091, 9091", "THRIFT, 40001, ", ", 9090, 9090", ", , "})
    void aPortIsNamedOnlyIfOneServerCanBeMeant(ClientProtocol protocol, Integer read, Integer expected) {
        AwaitedPorts ports = new AwaitedPorts(
                List.of(
                        new Tier.Peer(40001, true, "postgres", true, 10),
                        new Tier.Peer(9090, true, "java", false, 4),
                        new Tier.Peer(9091, false, null, false, 4)),
                read == null ? Map.of() : Map.of(2L, read),
                Set.of());

        assertThat(ports.of(
                                parse(thread(1, "w-1", 1, "RUNNABLE", READ + "a.B.c", ""))
                                        .get(0),
                                protocol)
                        .orElse(null))
                .isEqualTo(expected);
    }

    /** Java 21 gives no state, and the one that Java 25 gives may be older than the stack. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void virtualThreadsAreOnePoolWithTheCpuOfTheirCarriers(boolean states) {
        String json = """
                {"threadDump": {"threadContainers": [{"threads": [
                  {"tid": "1", "name": "ForkJoinPool-1-worker-1", "state": "RUNNABLE", "stack": []},
                  {"tid": "8", "name": "", "state": "WAITING", "stack": ["shop.Prices.compute(Prices.java:1)",
                    "java.base/java.lang.VirtualThread.run(VirtualThread.java:1)"]},
                  {"tid": "9", "name": "handler-2", "state": "WAITING", "stack": [
                    "java.base/java.lang.VirtualThread.parkNanos(VirtualThread.java:1)",
                    "app//com.zaxxer.hikari.util.ConcurrentBag.borrow(ConcurrentBag.java:1)", "shop.Orders.find(Orders.java:1)",
                    "java.base/java.lang.VirtualThread.run(VirtualThread.java:1)"]}]}]}}
                """;
        List<DumpedThread> dump = new ArrayList<>(parse("""
                "ForkJoinPool-1-worker-1" #1 [4711] daemon prio=5 os_prio=0 cpu=500.00ms elapsed=9.00s tid=0x01  [0x02]
                   Carrying virtual thread #8
                \tat jdk.internal.vm.Continuation.run(java.base@25/Continuation.java:251)
                   Mounted virtual thread #8
                \tat shop.Prices.compute(Prices.java:1)

                """));
        dump.addAll(ThreadDumper.virtualThreads(
                Json.MAPPER.readTree(states ? json : json.replaceAll("\"state\": \"\\w+\",", "")), Set.of(1L)));

        assertThat(new ThreadSampler(List.of(), List.of()).add(dump, NO_PORTS))
                .singleElement()
                .satisfies(pool -> {
                    assertThat(pool.name()).isEqualTo(PoolState.VIRTUAL);
                    assertThat(pool.cpuSeconds()).isEqualTo(0.5);
                    assertThat(pool.busy())
                            .containsExactlyInAnyOrder(
                                    new PoolState.Group(Activity.RUNNING, "Prices.compute", null, 1, null, null, null),
                                    new PoolState.Group(
                                            Activity.WAITING,
                                            "ConcurrentBag.borrow",
                                            "Orders.find",
                                            1,
                                            KnownPool.HIKARI,
                                            null,
                                            null));
                });
    }

    private static List<DumpedThread> parse(String... threads) {
        return DumpedThread.parse("Full thread dump OpenJDK 64-Bit Server VM:\n\n" + String.join("", threads)
                + "\"VM Thread\" os_prio=0 cpu=1.00ms elapsed=9.00s tid=0x01 nid=0x1 runnable\n");
    }

    /** @param work both its milliseconds of CPU and its megabytes allocated */
    private static String thread(int id, String name, int work, String state, String frames, String lock) {
        return "\"%s\" #%d prio=5 os_prio=0 cpu=%d.00ms elapsed=9.00s allocated=%dM defined_classes=0 tid=0x01 nid=0x2\n"
                        .formatted(name, id, work, work)
                + "   java.lang.Thread.State: " + state + "\n"
                + Arrays.stream(frames.split(" "))
                        .map(frame -> "\tat " + frame + "(Source.java:1)\n")
                        .collect(Collectors.joining())
                + (lock.isEmpty() ? "" : "\t" + lock + "\n") + "\n";
    }
}
