package rpcbench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static rpcbench.model.watch.PoolState.Activity.NETWORK;
import static rpcbench.model.watch.PoolState.Activity.WAITING;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rpcbench.analysis.evidence.CallTime;
import rpcbench.analysis.findings.Diagnosis;
import rpcbench.analysis.findings.Finding;
import rpcbench.analysis.findings.FindingId;
import rpcbench.analysis.studies.ServiceSummary;
import rpcbench.model.Extras;
import rpcbench.model.watch.KnownPool;
import rpcbench.model.watch.PoolState;
import rpcbench.model.watch.PoolState.Group;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceReading.Figure;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.Tier;

/** A gateway calls orders, which calls stock and a database. The load is 40 callers, who get 100 calls a second through. */
class ChainDiagnosisTest {
    private static final int ORDERS = 20880;
    private static final int STOCK = 9090;
    private static final int DATABASE = 5432;

    private final Map<String, Object> load = new HashMap<>(Map.of("target", "http://127.0.0.1:1/", "concurrency", 40));
    private final List<Group> inOrders = new ArrayList<>();
    private int inGateway = 40;
    private int stockThreads = 64;
    private int busyInStock;
    private double databaseCores = 0.05;
    private double gatewayCompilerCores;
    private double hostShare = 0.3;
    private boolean watchesDatabase = true;

    @Test
    void aSmallConnectionPoolIsNamedWithWhatItsConnectionsAreHeldFor() {
        inOrders.addAll(List.of(waitForAConnection(30), callStock(9), query(1)));
        busyInStock = 9;

        assertThat(diagnosis())
                .isEqualTo(
                        "orders waits for a database connection: all 10 of HikariCP's are in use, and each call holds one for 100 ms,"
                                + " of which 90.0 ms are a call to stock (port 9090) in `StockClient.levels`; 30.0 callers wait in `Orders.find` on average."
                                + " Raise `spring.datasource.hikari.maximum-pool-size`, or move that call out of the transaction.");
        assertThat(limits())
                .extracting(Finding::tier, Finding::setting)
                .containsExactly(
                        tuple("orders", new Finding.Setting("spring.datasource.hikari.maximum-pool-size", 10L, true)));
    }

    @Test
    void aCallsTimeIsDividedAmongTheTiers() {
        inOrders.addAll(List.of(waitForAConnection(30), callStock(9), query(1)));
        busyInStock = 4;

        assertThat(summary().callTime())
                .containsExactly(
                        new CallTime("orders", "waiting for a connection from HikariCP", 300),
                        new CallTime("stock", "in a queue or on the network", 50),
                        new CallTime("stock", "waiting in Stock.levels", 40),
                        new CallTime("postgres", "all of its work", 10));
    }

    @Test
    void theThreadsOfTheLastTierAreNamedAndNotThePoolsThatFillInFrontOfThem() {
        inOrders.addAll(List.of(waitForAConnection(30), callStock(10)));
        stockThreads = 4;
        busyInStock = 4;

        assertThat(limits()).singleElement().satisfies(limit -> {
            assertThat(limit.evidence()).startsWith("stock has no free thread: all 4 `stock` threads are busy");
            assertThat(limit.setting()).isEqualTo(new Finding.Setting("workerThreads", 4L, false));
        });
    }

    @Test
    void aDatabaseThatFillsItsCoresIsNamedWithTheMethodThatQueriesIt() {
        inOrders.addAll(List.of(waitForAConnection(30), query(10)));
        databaseCores = 1.7;

        assertThat(diagnosis())
                .startsWith("postgres uses 1.70 of its 2 cores")
                .contains("`OrderStore.latest`", "missing index");
        assertThat(limits()).first().extracting(Finding::tier).isEqualTo("postgres");
    }

    @Test
    void aDatabaseIsNamedWhenItSharesItsCoresWithACompiler() {
        inOrders.add(query(4));
        databaseCores = 1.05;
        gatewayCompilerCores = 0.6;

        assertThat(diagnosis()).startsWith("postgres uses 1.05 of its 2 cores").contains("`OrderStore.latest`");
    }

    @Test
    void aFullHostIsTheLimitOfAColdChainUnlessItsCallsSleep() {
        inOrders.add(query(2));
        databaseCores = 0.7;
        gatewayCompilerCores = 0.6;
        hostShare = 1;
        assertThat(diagnosis()).startsWith("postgres uses 0.700 of its 2 cores").contains("`OrderStore.latest`");

        inOrders.add(callStock(36));
        busyInStock = 36;
        assertThat(limits()).isEmpty();
    }

    @Test
    void aLargerPoolIsNotAdvisedWhileAnUnwatchedDatabaseFillsTheHost() {
        inOrders.addAll(List.of(waitForAConnection(30), query(10)));
        watchesDatabase = false;
        hostShare = 1;

        assertThat(diagnosis())
                .contains("a call to postgres (port 5432) in `OrderStore.latest`", "Make that query cheaper");
    }

    @Test
    void aChainInWhichNothingIsFullHasNoLimit() {
        inOrders.add(callStock(40));
        busyInStock = 39;

        assertThat(limits()).isEmpty();
        assertThat(diagnosis()).isEqualTo("No limit was found in the chain at this load.");
    }

    @Test
    void noLimitIsClaimedOnlyIfEverythingWasSeen() {
        load.put("rate", 100);
        inGateway = 1;
        inOrders.add(query(1));
        watchesDatabase = false;
        hostShare = 0.99;

        assertThat(limits()).isEmpty();
        assertThat(diagnosis())
                .isEqualTo(
                        "Whether the service is at a limit is not known: orders waits for postgres (port 5432), which is not watched;"
                                + " its host's CPU was 99% busy.");
    }

    private static Group waitForAConnection(int threads) {
        return new Group(WAITING, "TransactionTemplate.execute", "Orders.find", threads, KnownPool.HIKARI, null, null);
    }

    private static Group callStock(int threads) {
        return new Group(NETWORK, "Stock$Client.levels", "StockClient.levels", threads, null, STOCK, true);
    }

    private static Group query(int threads) {
        return new Group(NETWORK, "JdbcTemplate.query", "OrderStore.latest", threads, null, DATABASE, true);
    }

    private List<Finding> limits() {
        return cell().total().findings().stream()
                .filter(finding -> finding.id().kind() == FindingId.Kind.LIMIT)
                .toList();
    }

    private String diagnosis() {
        return Diagnosis.sentence(cell().evidence()).orElseThrow();
    }

    private ServiceSummary summary() {
        return ServiceSummary.of(cell().evidence()).orElseThrow();
    }

    private CellResult cell() {
        ServiceWatch gateway = watch(
                new Tier("gateway", true, true, List.of(1), List.of(new Tier.Peer(ORDERS, true, "java", false, 1))),
                0.1 + gatewayCompilerCores,
                new PoolState(
                        "http-nio-exec",
                        40,
                        0.1,
                        List.of(new Group(NETWORK, "Orders.find", "Gateway.find", inGateway, null, ORDERS, null)),
                        KnownPool.TOMCAT));
        ServiceWatch orders = watch(
                new Tier(
                        "orders",
                        true,
                        true,
                        List.of(ORDERS),
                        List.of(
                                new Tier.Peer(STOCK, true, "java", false, 10),
                                new Tier.Peer(DATABASE, true, "postgres", true, 10))),
                0.1,
                new PoolState("DubboServerHandler", 200, 0.1, inOrders, KnownPool.DUBBO));
        ServiceWatch stock = watch(
                new Tier("stock", true, true, List.of(STOCK), List.of()),
                0.02,
                new PoolState(
                        "stock",
                        stockThreads,
                        0.1,
                        List.of(new Group(WAITING, "Thread.sleep", "Stock.levels", busyInStock, null, null, null)),
                        KnownPool.THRIFT_THREADED_SELECTOR));
        ServiceWatch database = watch(new Tier("postgres", false, false, List.of(DATABASE), List.of()), databaseCores);
        return Runs.load(
                load,
                Runs.result(10, 1000, Map.of(), Runs.latencies(Map.of(10, 1000))),
                Extras.NONE.with(
                        ServiceWatch.FIELD,
                        gateway.withOtherTiers(
                                watchesDatabase ? List.of(database, stock, orders) : List.of(stock, orders))));
    }

    private ServiceWatch watch(Tier tier, double cores, PoolState... pools) {
        return new ServiceWatch(
                Stream.of(0, 10)
                        .map(second -> new ServiceReading(
                                second,
                                Map.of(
                                        Figure.CPU_SECONDS,
                                        second * cores,
                                        Figure.JIT_SECONDS,
                                        "gateway".equals(tier.name()) ? second * gatewayCompilerCores : 0,
                                        Figure.CORES,
                                        2.0,
                                        Figure.PAGE_FAULTS,
                                        0.0,
                                        Figure.GC_SECONDS,
                                        0.0,
                                        Figure.HOST_CPU_SHARE,
                                        hostShare)))
                        .toList(),
                IntStream.range(0, tier.jvm() ? 10 : 0)
                        .mapToObj(second -> new ServiceWatch.ThreadSample(second, List.of(pools)))
                        .toList(),
                List.of(),
                null,
                List.of(),
                tier,
                List.of());
    }
}
