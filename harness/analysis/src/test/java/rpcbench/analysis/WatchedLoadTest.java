package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static rpcbench.model.watch.PoolState.Activity.LOCK;
import static rpcbench.model.watch.PoolState.Activity.NETWORK;
import static rpcbench.model.watch.PoolState.Activity.RUNNING;
import static rpcbench.model.watch.PoolState.Activity.WAITING;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.findings.FindingId;
import rpcbench.model.Extras;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Group;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.ServiceWatch.PoolGauge;
import rpcbench.model.watch.Tier;

/** Ten seconds of 100 calls a second, at 10 ms each, against a service that has two cores. */
class WatchedLoadTest {
    private final Map<String, Object> load = new HashMap<>(Map.of("target", "http://127.0.0.1:1/", "concurrency", 32));
    private final List<PoolState> pools = new ArrayList<>();
    private final List<PoolGauge> gauges = new ArrayList<>();
    private final Map<Figure, Double> levels = new HashMap<>(Map.of(Figure.CORES, 2.0));
    private double cpuCores = 0.24;
    private double threadsWaitingForACore = 6;
    private boolean hasCpuTime = true;
    private double gcShare;
    private double compilerShare;

    @Test
    void aLockIsNamedAndThePoolBehindItIsNot() {
        workers(32, group(LOCK, "Stock.reserve", null, 31), group(WAITING, "Thread.sleep", "Stock.reserve", 1));
        load.put("concurrency", 64);

        assertThat(limits())
                .containsExactly("provider-lock: 31 of 32 `http-worker` threads wait for one lock, in `Stock.reserve`");
    }

    @Test
    void aJvmThatHasJustStartedIsNotSaidToHaveALock() {
        workers(32, group(LOCK, "Stock.reserve", null, 20));
        compilerShare = 1;

        assertThat(limits()).isEmpty();
    }

    @Test
    void manyLocksInOneMethodAreNotOneLock() {
        workers(
                32,
                IntStream.range(0, 8)
                        .mapToObj(stripe -> group(LOCK, "Stock.reserve", null, 3))
                        .toArray(Group[]::new));

        assertThat(limits()).isEmpty();
    }

    @Test
    void aSmallPoolIsNamedWithWhatItWaitsFor() {
        workers(8, group(NETWORK, "PgStatement.execute", "Orders.find", 8));

        assertThat(limits())
                .containsExactly(
                        "provider-workers: all 8 `http-worker` threads are busy, while the CPU is at 12%",
                        "provider-waits: 8 of 8 `http-worker` threads wait for the network, in `PgStatement.execute`, called from `Orders.find`");
    }

    @Test
    void aSmallPoolThatUsesNoCpuIsStillNamedWhenOneThreadWasSeenRunning() {
        workers(16, group(NETWORK, "PgStatement.execute", "Orders.find", 15), group(RUNNING, "Reply.send", null, 1));
        cpuCores = 0.02;

        assertThat(limits()).first().asString().startsWith("provider-workers: all 16");
    }

    @Test
    void aPoolWithAThreadForEveryCallIsNotTooSmall() {
        workers(32, group(WAITING, "Thread.sleep", "Orders.find", 32));

        assertThat(limits()).singleElement().asString().startsWith("provider-waits: 32 of 32");
    }

    @Test
    void aFullCpuIsNamedAndThePoolBehindItIsNot() {
        workers(8, group(RUNNING, "Prices.compute", null, 8));
        cpuCores = 1.9;

        assertThat(limits())
                .containsExactly(
                        "provider-cpu: the service uses 1.90 of its 2 cores, at 19,000 \u00b5s of CPU for each call; its threads are mostly in `Prices.compute`");
        assertThat(watched().provider().cpuPercent()).isEqualTo(190);
    }

    @Test
    void threadsThatQueueForCoresAreACpuLimitOnABusyMachineToo() {
        workers(8, group(RUNNING, "Prices.compute", null, 8));
        cpuCores = 1.2;

        assertThat(limits()).singleElement().asString().contains("provider-cpu", "other processes take the rest");
    }

    @ParameterizedTest
    @CsvSource({"10, 3", "5, 11"})
    void threadsThatWaitForALockBehindALongQueueForCoresAreACpuLimit(int running, int locked) {
        workers(16, group(RUNNING, "Prices.compute", null, running), group(LOCK, "Reply.send", null, locked));
        load.put("concurrency", 16);
        cpuCores = 1.63;
        compilerShare = 0.14;

        assertThat(limits())
                .singleElement()
                .asString()
                .startsWith("provider-cpu: the service uses 1.63")
                .endsWith("`Prices.compute`");
    }

    @Test
    void aLockIsStillNamedWhenItsHolderAndAFewOthersRun() {
        workers(16, group(LOCK, "Stock.reserve", null, 13), group(RUNNING, "Prices.compute", null, 3));
        cpuCores = 1.3;

        assertThat(limits()).singleElement().asString().startsWith("provider-lock: 13 of 16");
    }

    @Test
    void threadsThatNeitherUseACoreNorWaitForOneAreBlockedInNativeCode() {
        workers(8, group(RUNNING, "Labels.print", null, 8));
        threadsWaitingForACore = 0.1;

        assertThat(limits())
                .containsExactly(
                        "provider-workers: all 8 `http-worker` threads are busy, while the CPU is at 12%",
                        "provider-waits: 8 of 8 `http-worker` threads wait for a file, a pipe or other native code, in `Labels.print`");
    }

    @Test
    void aServiceThatGetsLittleOfItsCoresIsNotSaidToBeBlocked() {
        workers(8, group(RUNNING, "Prices.compute", null, 8));

        assertThat(limits()).singleElement().asString().startsWith("provider-cpu: the service uses 0.24");
    }

    @Test
    void oneRunningThreadOnTwoCoresIsTooSmallAPool() {
        workers(1, group(RUNNING, "Prices.compute", null, 1));
        cpuCores = 1;

        assertThat(limits())
                .containsExactly("provider-workers: the only `http-worker` thread is busy, while the CPU is at 50%");
    }

    @Test
    void heavyGarbageIsNamedWithItsSize() {
        gcShare = 0.23;

        assertThat(limits()).containsExactly("gc: GC pauses take 23% of the time, at 410 KB allocated for each call");
    }

    @Test
    void aHealthyServiceAtALowRateHasNoLimit() {
        workers(8, group(WAITING, "Thread.sleep", "Orders.find", 1));
        load.put("rate", 100);

        assertThat(limits()).isEmpty();
    }

    @Test
    void aBackgroundThreadThatAlwaysSleepsIsNoLimit() {
        workers(8);
        pools.add(new PoolState(
                "cache-refresh", 1, 0.002, List.of(group(WAITING, "Thread.sleep", "Cache.run", 1)), null));

        assertThat(limits()).isEmpty();
    }

    @Test
    void metricsAloneNameAFullPoolOfThreadsUnlessTheyQueueForConnections() {
        gauges.add(new PoolGauge(1, "http-nio-8080", false, 20, 20, null, null));
        gauges.add(new PoolGauge(1, "scheduler", false, 1, 1, 0.0, null));

        assertThat(limits())
                .containsExactly("provider-workers: all 20 `http-nio-8080` threads are busy, while the CPU is at 12%");

        gauges.add(new PoolGauge(1, "HikariPool-1", true, 10, 10, 10.0, KnownPool.HIKARI));
        assertThat(limits())
                .singleElement()
                .asString()
                .startsWith(
                        "provider-waits: the service waits for a database connection: all 10 of HikariCP's are in use");
    }

    @Test
    void aServiceThatItsMetricsShowAtItsCpuLimitIsNotAdvisedMoreThreads() {
        gauges.add(new PoolGauge(1, "http-nio-8080", false, 20, 20, null, KnownPool.TOMCAT));
        cpuCores = 0.5;
        levels.putAll(Map.of(Figure.CORES, 1.0, Figure.CPU_SHARE, 0.99));

        assertThat(limits()).containsExactly("provider-cpu: the service uses 99% of the CPU that it may use");
    }

    @Test
    void metricsWithOnlyAShareOfOneCoreLeaveAQuotaInDoubt() {
        gauges.add(new PoolGauge(1, "http-nio-8080", false, 20, 20, null, KnownPool.TOMCAT));
        levels.putAll(Map.of(Figure.CORES, 1.0, Figure.CPU_SHARE, 0.5));
        hasCpuTime = false;

        assertThat(watched().total().findings())
                .anyMatch(finding -> finding.advice().startsWith("a container's CPU limit may hold it at 50%"));
    }

    @Test
    void aQuotaOfHalfACoreIsNamed() {
        workers(8, group(RUNNING, "Prices.compute", null, 8));
        cpuCores = 0.5;
        levels.put(Figure.CORES, 0.5);

        assertThat(limits())
                .singleElement()
                .asString()
                .startsWith("provider-cpu: the service uses 0.500 of its quota of 0.500 cores");
    }

    @Test
    void virtualThreadsThatQueueForTheirCarriersAreShortOfCpuAndDoNotWait() {
        pools.add(new PoolState(PoolState.VIRTUAL, 32, 0.1, List.of(group(RUNNING, "Prices.compute", null, 32)), null));
        threadsWaitingForACore = 1.7;

        assertThat(limits()).singleElement().asString().startsWith("provider-cpu");
    }

    @Test
    void virtualThreadsAreNeverTooFew() {
        pools.add(new PoolState(
                PoolState.VIRTUAL, 16, 0.1, List.of(group(WAITING, "Semaphore.acquire", "Orders.find", 16)), null));

        assertThat(limits()).singleElement().asString().startsWith("provider-waits");
    }

    private void workers(int threads, Group... busy) {
        pools.add(new PoolState("http-worker", threads, 0.1, List.of(busy), null));
    }

    private List<String> limits() {
        return watched().total().findings().stream()
                .filter(finding -> finding.id().kind() == FindingId.Kind.LIMIT)
                .map(finding -> finding.id() + ": " + finding.evidence())
                .toList();
    }

    private CellResult watched() {
        ServiceWatch watch = new ServiceWatch(
                List.of(reading(0), reading(10)),
                IntStream.range(0, pools.isEmpty() ? 0 : 10)
                        .mapToObj(second -> new ServiceWatch.ThreadSample(second, pools))
                        .toList(),
                gauges,
                100 * 410 * 1024.0,
                List.of(),
                Tier.UNNAMED,
                List.of());
        return Runs.load(
                load,
                Runs.result(10, 1000, Map.of(), Runs.latencies(Map.of(10, 1000))),
                Extras.NONE.with(ServiceWatch.FIELD, watch));
    }

    private ServiceReading reading(int second) {
        Map<Figure, Double> figures = new HashMap<>(levels);
        if (hasCpuTime) {
            figures.put(Figure.CPU_SECONDS, second * cpuCores);
        }
        figures.put(Figure.CPU_WAIT_SECONDS, second * threadsWaitingForACore);
        figures.put(Figure.GC_SECONDS, second * gcShare);
        figures.put(Figure.JIT_SECONDS, second * compilerShare);
        return new ServiceReading(second, figures);
    }

    private static Group group(PoolState.Activity activity, String method, String caller, int threads) {
        return new Group(activity, method, caller, threads, null, null, null);
    }
}
