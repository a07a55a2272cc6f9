package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.analysis.findings.Findings.millis;
import static rpcbench.analysis.findings.Findings.when;
import static rpcbench.core.Units.count;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.List;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.ProcessUsage;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.ServerTrait;
import rpcbench.core.settings.Settings;
import rpcbench.model.LoadResult;
import rpcbench.model.ProcessRecord;
import rpcbench.model.Role;

/** Limits that are a shortage of threads or connections. */
final class QueueLimits {
    /** Waiting is the limit once it is this much of a call. */
    private static final double WAITING = 0.3;

    /** Connections cannot be the limit unless, on average, this share of them was in use. */
    private static final double IN_USE = 0.5;

    private static final double EXAMPLE_RATE = 1000;

    static final String MORE_CONNECTIONS =
            "raise concurrency (-c) to the rate times the latency; if that only adds latency, the target is at its limit";

    private QueueLimits() {}

    static Stream<Finding> providerWorkers(Evidence cell) {
        Settings settings = cell.settings();
        if (!settings.hasWorkers() && !settings.get(Keys.SERVER).servesOneConnection()) {
            return Stream.empty();
        }
        return cell.jvms(Role.PROVIDER).stream()
                .flatMap(jvm -> Stream.of(
                                // As shipped, a server that rejects calls surprises more than one that is busy.
                                settings.isLeftToLibrary(Keys.QUEUE) ? rejecting(cell, jvm) : Stream.<Finding>empty(),
                                heldByConnections(cell, jvm),
                                allBusy(cell, jvm),
                                rejecting(cell, jvm))
                        .flatMap(found -> found))
                .map(finding -> LibraryAdvice.forWorkers(finding, settings));
    }

    static Stream<Finding> providerSelector(Evidence cell) {
        Settings settings = cell.settings();
        ServerKind server = settings.get(Keys.SERVER);
        boolean runsHandlers = !settings.hasWorkers() && !server.servesOneConnection();
        String advice = server.hasSelectors()
                ? "raise selectors, if the provider has cores to spare"
                : "this model has one selector; use threaded-selector";
        return cell.jvms(Role.PROVIDER).stream().flatMap(jvm -> {
            double inHandler = jvm.callsInFlight() / settings.handlerThreads();
            if (runsHandlers && inHandler >= SATURATED) {
                return Stream.of(FindingId.PROVIDER_SELECTOR.found(
                        "handlers run on the selector, and kept it busy %s of the time at %s a call"
                                .formatted(percent(Math.min(1, inHandler)), millis(handlerNanos(jvm))),
                        server.has(ServerTrait.WORKERS)
                                        && settings.get(Keys.WORKLOAD).mayBlock()
                                ? (server.has(ServerTrait.DUBBO_DISPATCHER)
                                        ? "set dubbo-dispatcher: all"
                                        : "set dispatch: workers")
                                : advice));
            }
            return when(
                    jvm.busiestSelector() >= SATURATED,
                    () -> FindingId.PROVIDER_SELECTOR.found(
                            "one selector thread used " + percent(jvm.busiestSelector()) + " of a core", advice));
        });
    }

    static Stream<Finding> clientPool(Evidence cell) {
        Settings settings = cell.settings();
        if (cell.failed(FailureKind.POOL_WAIT) == 0
                && providerWorkers(cell).findAny().isPresent()) {
            return Stream.empty();
        }
        List<ProcessUsage> consumers = cell.jvms(Role.CONSUMER);
        double wait = ProcessUsage.perCall(consumers, sample -> sample.calls().poolWaitNanos());
        double call = ProcessUsage.perCall(consumers, sample -> sample.calls().nanos());
        boolean pooled = settings.get(Keys.CLIENT).has(ClientTrait.POOL);
        boolean canRunOut = !pooled || settings.get(Keys.POOL_SIZE) < settings.get(Keys.CONCURRENCY);
        boolean inUse = !pooled
                || consumers.stream().anyMatch(jvm -> jvm.callsInFlight() >= IN_USE * settings.get(Keys.POOL_SIZE));
        Stream<Finding> inConsumer = when(
                canRunOut && ((wait > WAITING * call && inUse) || cell.failed(FailureKind.POOL_WAIT) > 0),
                () -> FindingId.CLIENT_POOL.found(
                        "calls waited %s of their %s for %s, and %s gave up"
                                .formatted(
                                        millis(wait),
                                        millis(call),
                                        pooled
                                                ? "one of " + settings.get(Keys.POOL_SIZE) + " pooled connections"
                                                : "the one shared connection",
                                        count(cell.failed(FailureKind.POOL_WAIT))),
                        pooled ? "raise pool-size to " + settings.get(Keys.CONCURRENCY) : "use client: pooled"));
        return Stream.of(
                        inConsumer.map(finding -> LibraryAdvice.forPool(finding, settings)),
                        serialConnections(cell),
                        generatorConnections(cell))
                .flatMap(found -> found);
    }

    static Stream<Finding> consumerThreads(Evidence cell) {
        int threads = cell.settings().get(Keys.CONSUMER_THREADS);
        int concurrency = cell.settings().get(Keys.CONCURRENCY);
        return cell.jvms(Role.CONSUMER).stream()
                .filter(jvm -> concurrency > threads && jvm.callsInFlight() >= SATURATED * threads)
                .map(jvm -> FindingId.CONSUMER_THREADS.found(
                        "all %d consumer threads were in a call %s of the time, with %d requests offered"
                                .formatted(threads, percent(Math.min(1, jvm.callsInFlight() / threads)), concurrency),
                        "raise consumer-threads to " + concurrency));
    }

    private static Stream<Finding> heldByConnections(Evidence cell, ProcessUsage jvm) {
        long waiting = jvm.peak(sample -> sample.calls().queued());
        int workers = cell.settings().get(Keys.WORKERS);
        return when(
                cell.settings().get(Keys.SERVER).spendsWorkerPerConnection()
                        && jvm.howOften(sample -> sample.calls().queued() > 0
                                        && sample.calls().busy() >= workers)
                                >= 0.5,
                () -> FindingId.PROVIDER_WORKERS.found(
                        "each of the %d workers was held by a connection, and up to %d more connections waited for one"
                                .formatted(workers, waiting),
                        "this model needs a worker for each open connection: raise workers to " + (workers + waiting)
                                + ", or use a selector model"));
    }

    /** On full cores a handler also looks busy while it waits for one, and more workers would not help. */
    private static Stream<Finding> allBusy(Evidence cell, ProcessUsage jvm) {
        Settings settings = cell.settings();
        int workers = settings.handlerThreads();
        double busy = jvm.callsInFlight() / workers;
        boolean cpuBound = !settings.get(Keys.WORKLOAD).mayBlock()
                && workers >= jvm.cores()
                && CpuLimits.providerIsStarved(cell, jvm);
        return when(busy >= SATURATED && !cpuBound, () -> {
            double seconds = handlerNanos(jvm) / 1e9;
            double cap = workers / seconds;
            double wanted = settings.get(Keys.RATE)
                    .map(rate -> rate / settings.get(Keys.PROVIDERS))
                    .filter(rate -> rate > cap)
                    .orElse(Math.max(EXAMPLE_RATE, 2 * cap));
            return FindingId.PROVIDER_WORKERS.found(
                    "all %d workers were busy %s of the time at %s a call, which caps it at %s calls/s"
                            .formatted(workers, percent(Math.min(1, busy)), millis(handlerNanos(jvm)), figure(cap)),
                    (settings.hasWorkers() ? "raise workers: " : "use a model with workers: ") + figure(wanted)
                            + " calls/s needs at least " + count(Math.max(workers + 1, Math.round(wanted * seconds))));
        });
    }

    private static Stream<Finding> rejecting(Evidence cell, ProcessUsage jvm) {
        long rejected = jvm.total(ProcessRecord::trialRejected);
        Settings settings = cell.settings();
        if (rejected > 0 && settings.get(Keys.MAX_QUEUE_WAIT).isPresent()) {
            return Stream.of(FindingId.PROVIDER_WORKERS.found(
                    "the provider rejected %s calls that found none of its %s workers free within %s"
                            .formatted(
                                    count(rejected), settings.text(Keys.WORKERS), settings.text(Keys.MAX_QUEUE_WAIT)),
                    "raise workers, or lower the load"));
        }
        return when(
                rejected > 0,
                () -> FindingId.PROVIDER_WORKERS.found(
                        "the provider turned %s tasks away, with all %s workers taken and its queue of %s full"
                                .formatted(
                                        count(rejected),
                                        cell.settings().text(Keys.WORKERS),
                                        cell.settings().text(Keys.QUEUE)),
                        "raise workers or queue"));
    }

    /** A stock Thrift server runs one call at a time for each connection, however many are sent on it. */
    private static Stream<Finding> serialConnections(Evidence cell) {
        Settings settings = cell.settings();
        ServerKind server = settings.get(Keys.SERVER);
        boolean multiplexed = settings.hasClient(ClientTrait.CONCURRENT_CALLS);
        int connections = settings.get(Keys.CONNECTIONS) * settings.get(Keys.CONSUMERS);
        boolean oversubscribed = !server.has(ServerTrait.CONCURRENT_CALLS)
                && multiplexed
                && settings.get(Keys.CONCURRENCY) > settings.get(Keys.CONNECTIONS);
        return cell.jvms(Role.PROVIDER).stream()
                .filter(jvm -> oversubscribed && jvm.callsInFlight() >= SATURATED * connections)
                .map(jvm -> FindingId.CLIENT_POOL.found(
                        "this server runs one call at a time on a connection, and all %d were in a handler %s of the time"
                                .formatted(connections, percent(Math.min(1, jvm.callsInFlight() / connections))),
                        "raise connections, or use server: netty"));
    }

    private static Stream<Finding> generatorConnections(Evidence cell) {
        double wait = cell.meanNanos(LoadResult.Detail::waitNanos);
        long unsent = cell.failed(FailureKind.UNSENT);
        boolean behind = cell.settings()
                .get(Keys.RATE)
                .filter(rate -> cell.traffic().throughput() < Knee.KEEPING_UP * rate)
                .isPresent();
        return when(
                behind
                        && (unsent > 0 || wait > WAITING * cell.meanLatencyNanos())
                        && generatorConnectionsWereInUse(cell),
                () -> FindingId.CLIENT_POOL.found(
                        "requests waited %s for one of the generator's %s connections, and %s were never sent"
                                .formatted(millis(wait), count(generatorCallers(cell)), count(unsent)),
                        MORE_CONNECTIONS));
    }

    /** A driver that adds connections has run out only at its limit, or at that of its descriptors. */
    private static int generatorCallers(Evidence cell) {
        return Concurrency.grows(cell.settings()) && cell.mostConnections() > Concurrency.atStart(cell.settings())
                ? cell.mostConnections()
                : Concurrency.most(cell.settings());
    }

    /** By Little's law. A request also waits when the generator itself is late, and more connections do not help then. */
    private static boolean generatorConnectionsWereInUse(Evidence cell) {
        Settings settings = cell.settings();
        long timedOut = cell.failed(FailureKind.TIMEOUT) + cell.failed(FailureKind.CONNECT_TIMEOUT);
        long answered = cell.traffic().requests().total() - timedOut - cell.failed(FailureKind.UNSENT);
        double busyNanos = answered * (cell.meanLatencyNanos() - cell.meanNanos(LoadResult.Detail::waitNanos))
                + (double) timedOut * settings.driverTimeout().toNanos();
        double slots = (double) generatorCallers(cell) * settings.get(Keys.PIPELINE) * settings.get(Keys.CONSUMERS);
        return busyNanos / 1e9 >= IN_USE * slots * cell.traffic().seconds();
    }

    private static double handlerNanos(ProcessUsage provider) {
        return ProcessUsage.perCall(List.of(provider), sample -> sample.calls().nanos());
    }
}
