package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.SATURATED;
import static rpcbench.core.Units.figure;
import static rpcbench.core.Units.percent;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.PoolUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.model.watch.PoolState.Activity;
import rpcbench.model.watch.ServiceReading.Figure;

/** Why a user's own service is slow, from what was seen of its process and its metrics. */
final class WatchedServiceLimits {
    private static final Predicate<Activity> RUNS = Activity.RUNNING::equals;
    private static final Predicate<Activity> WAITS_FOR_LOCK = Activity.LOCK::equals;
    private static final Predicate<Activity> WAITS_OUTSIDE = EnumSet.of(Activity.NETWORK, Activity.WAITING)::contains;

    /** A pool is too small only if this many times its size in calls wants to use it. */
    private static final double EXCESS_DEMAND = 1.1;

    /** Fewer sightings of a pool's threads than this could all be busy by chance. */
    private static final int MIN_SIGHTINGS = 4;

    /** A JVM that compiles this much of the time has only just started, and its threads wait for locks while classes load. */
    private static final double COMPILING_AT_START = 0.5;

    /** With this many threads ready to run for each core, a thread that loses its core waits long for the next. */
    private static final double LONG_QUEUE = 2;

    private final Evidence cell;
    private final ServiceUsage service;
    private final List<PoolUsage> pools;
    private final double callsInFlight;
    private final double cpuCores;
    private final double cores;

    private WatchedServiceLimits(Evidence cell, ServiceUsage service) {
        this.cell = cell;
        this.service = service;
        pools = service.servingPools().stream()
                .filter(pool -> pool.threads() * service.threadDumps() >= MIN_SIGHTINGS)
                .toList();
        callsInFlight = callsInFlight(cell);
        cpuCores = service.rate(Figure.CPU_SECONDS).orElse(0.0);
        cores = service.peak(Figure.CORES).orElse(Double.POSITIVE_INFINITY);
    }

    static Stream<Finding> find(Evidence cell) {
        return cell.service().stream().flatMap(service -> new WatchedServiceLimits(cell, service).all());
    }

    /** Threads pile up behind a lock or a full CPU as well, so a full pool is named only if neither is the cause. */
    private Stream<Finding> all() {
        boolean starting = service.rate(Figure.JIT_SECONDS).orElse(0.0) >= COMPILING_AT_START;
        Optional<Finding> cpu = cpu();
        boolean shortOfCores = cpuCores >= SATURATED * cores
                || (cpu.isPresent() && pools.stream().anyMatch(this::hasLongQueueForCores));
        Optional<Finding> lock = starting || shortOfCores ? Optional.empty() : lock();
        Optional<Finding> lockOrCpu = lock.or(() -> cpu);
        return Stream.of(
                        gc(),
                        lockOrCpu,
                        workers().or(this::meteredWorkers).filter(finding -> lockOrCpu.isEmpty()),
                        connectionPool().or(this::waits),
                        stillCompiling())
                .flatMap(Optional::stream);
    }

    private Optional<Finding> gc() {
        String allocation = service.allocatedBytesPerSecond()
                .flatMap(this::perCall)
                .map(bytes -> ", at " + figure(bytes / 1024) + " KB allocated for each call")
                .orElse("");
        return service.rate(Figure.GC_SECONDS)
                .filter(share -> share >= CpuLimits.HEAVY_GC)
                .map(share -> FindingId.GC.found(
                        "GC pauses take " + percent(Math.min(1, share)) + " of the time" + allocation,
                        "allocate less for each call, or give the JVM a larger heap (-Xmx) or another collector"));
    }

    private Optional<Finding> lock() {
        return pools.stream()
                .flatMap(pool -> pool
                        .mostCommon(WAITS_FOR_LOCK)
                        .filter(place -> holdsMostCalls(pool, place.threads()))
                        .map(place -> FindingId.PROVIDER_LOCK.found(
                                some(pool, place.threads(), "waits", "wait") + " for one lock, in " + where(place),
                                "hold that lock for less time, or split it; more threads or cores will not help"))
                        .stream())
                .findFirst();
    }

    private Optional<Finding> cpu() {
        double working = cpuCores - service.rate(Figure.JIT_SECONDS).orElse(0.0);
        double generators = cell.targetIsLocal() ? cell.traffic().cpuCores() : 0;
        boolean full = working >= cores / 2 && cpuCores + generators >= SATURATED * cores;
        boolean queued = cpuCores > generators && pools.stream().anyMatch(this::queuesForCores);
        String used = "the service uses %s of its %s%s"
                .formatted(
                        figure(cpuCores),
                        cores == 1 ? "one core" : Double.isFinite(cores) ? Math.round(cores) + " cores" : "cores",
                        perCall(cpuCores * 1e6)
                                .map(micros -> ", at " + figure(micros) + " \u00b5s of CPU for each call")
                                .orElse(""));
        if (full || queued) {
            return Optional.of(
                    FindingId.PROVIDER_CPU.found(
                            used
                                    + (cpuCores < SATURATED * cores ? ", and other processes take the rest" : "")
                                    + pools.stream()
                                            .flatMap(pool -> pool
                                                    .mostCommon(RUNS)
                                                    .filter(place -> place.threads() >= pool.threadsThat(RUNS) / 2
                                                            && place.threads() >= pool.busy() / 4)
                                                    .stream())
                                            .findFirst()
                                            .map(place -> "; its threads are mostly in " + where(place))
                                            .orElse(""),
                            "make the calls cheaper (for a JVM, --profile shows where the time goes), or add cores; more threads will not help"));
        }
        boolean oneFullCore = service.threadDumps() == 0
                && service.peak(Figure.GC_SECONDS).isEmpty()
                && Math.abs(cpuCores - 1) <= 1 - SATURATED
                && callsInFlight >= 2;
        return Optional.of(FindingId.PROVIDER_CPU.found(
                        used + ", which is all that a program with one working thread can use",
                        "if it works on one thread, as Node.js and Python do, run a process for each core"))
                .filter(finding -> oneFullCore);
    }

    private Optional<Finding> workers() {
        return pools.stream()
                .filter(pool -> isFull(pool) && pool.busy() - possiblyIdle(pool) >= SATURATED * pool.threads())
                .min(Comparator.comparingDouble(PoolUsage::threads))
                .map(pool -> tooFewWorkers(pool.name(), pool.threads()));
    }

    /** Threads that are shown as running but use little CPU, when the kernel does not confirm that they are blocked. */
    private double possiblyIdle(PoolUsage pool) {
        double running = pool.threadsThat(RUNS);
        return cpuCores >= running / 4 || isBlockedInNativeCode(pool) ? 0 : running;
    }

    private Optional<Finding> meteredWorkers() {
        return service.meteredPools().stream()
                .filter(pool -> !pool.connections() && pool.busy() >= SATURATED * pool.max())
                .filter(pool -> hasQueue(pool) || (pool.max() > 1 && callsInFlight >= EXCESS_DEMAND * pool.max()))
                .findFirst()
                .map(pool -> tooFewWorkers(pool.name(), pool.max()));
    }

    private Finding tooFewWorkers(String pool, double threads) {
        long size = Math.round(threads);
        boolean cpuKnown = service.rate(Figure.CPU_SECONDS).isPresent() && Double.isFinite(cores);
        return FindingId.PROVIDER_WORKERS.found(
                (size == 1
                                ? "the only `" + pool + "` thread is busy"
                                : "all " + size + " `" + pool + "` threads are busy")
                        + (cpuKnown ? ", while the CPU is at " + percent(cpuCores / cores) : ""),
                "give that pool more threads, if what they call can take more");
    }

    private Optional<Finding> connectionPool() {
        return service.meteredPools().stream()
                .filter(pool -> pool.connections() && pool.busy() >= SATURATED * pool.max() && hasQueue(pool))
                .findFirst()
                .map(pool -> FindingId.PROVIDER_WAITS.found(
                        "the connection pool `%s` is full at %d, and %s callers wait for it on average"
                                .formatted(pool.name(), Math.round(pool.max()), figure(queue(pool))),
                        "hold each connection for less time, or raise maximumPoolSize if the database can take more"));
    }

    private Optional<Finding> waits() {
        return pools.stream().flatMap(pool -> waits(pool).stream()).findFirst();
    }

    private Optional<Finding> waits(PoolUsage pool) {
        Predicate<Activity> waiting = isBlockedInNativeCode(pool) ? WAITS_OUTSIDE.or(RUNS) : WAITS_OUTSIDE;
        return pool.mostCommon(waiting)
                .filter(place -> holdsMostCalls(pool, pool.threadsThat(waiting)))
                .map(place -> FindingId.PROVIDER_WAITS.found(
                        some(pool, place.threads(), "waits", "wait")
                                + switch (place.activity()) {
                                    case NETWORK -> " for the network, in ";
                                    case RUNNING -> " for a file, a pipe or other native code, in ";
                                    default -> " in ";
                                }
                                + where(place),
                        "the time goes to what they wait for: make that faster, or call it less often"));
    }

    private Optional<Finding> stillCompiling() {
        return service.rate(Figure.JIT_SECONDS)
                .filter(share -> share >= MeasurementWarnings.STILL_COMPILING)
                .map(share -> FindingId.NOT_WARM.found(
                        "the service's compiler ran for " + percent(Math.min(1, share)) + " of the time",
                        "warm the service up for longer (--warmup), or measure again now that it has run"));
    }

    /** With more threads ready to run than there are cores, the CPU is the limit even if others take much of it. */
    private boolean queuesForCores(PoolUsage pool) {
        double running = pool.threadsThat(RUNS);
        double heldUp = running + (hasLongQueueForCores(pool) ? pool.threadsThat(WAITS_FOR_LOCK) : 0);
        return running >= cores
                && heldUp >= 0.75 * pool.busy()
                && holdsMostCalls(pool, heldUp)
                && (!cell.settings().isOpenLoop() || isFull(pool))
                && !isBlockedInNativeCode(pool);
    }

    /** A thread in such a queue often holds a lock, so others wait for locks that would otherwise be free. */
    private boolean hasLongQueueForCores(PoolUsage pool) {
        return pool.threadsThat(RUNS) >= LONG_QUEUE * cores && !isBlockedInNativeCode(pool);
    }

    /**
     * A thread dump shows a thread as running while it is blocked in native code. The kernel knows better: such a thread
     * neither uses a core nor waits for one.
     */
    private boolean isBlockedInNativeCode(PoolUsage pool) {
        return cpuCores < cores / 2
                && service.rate(Figure.CPU_WAIT_SECONDS)
                        .filter(waiting -> cpuCores + waiting < pool.threadsThat(RUNS) / 4)
                        .isPresent();
    }

    private boolean isFull(PoolUsage pool) {
        return pool.busy() >= SATURATED * pool.threads() && callsInFlight >= EXCESS_DEMAND * pool.threads();
    }

    /**
     * Whether so many threads account for at least half of the calls that the pool works on. At a fixed rate, one call
     * that is under way now and then is no limit.
     */
    private boolean holdsMostCalls(PoolUsage pool, double threads) {
        double least = cell.settings().isOpenLoop() && !isFull(pool) ? 2 : 0.7;
        return threads >= least
                && threads >= Math.min(callsInFlight, pool.threads()) / 2
                && callsInFlight >= threads / 2;
    }

    private Optional<Double> perCall(double aSecond) {
        return Optional.of(cell.traffic().throughput())
                .filter(calls -> calls > 0)
                .map(calls -> aSecond / calls);
    }

    /** By Little's law. In a closed loop, and in overload, it is all that the generator can have in flight. */
    private static double callsInFlight(Evidence cell) {
        double most = (double) cell.settings().get(Keys.CONCURRENCY)
                * cell.settings().get(Keys.PIPELINE)
                * cell.drivers().size();
        long shed = Stream.of(FailureKind.TIMEOUT, FailureKind.UNSENT, FailureKind.REJECTED)
                .mapToLong(cell::failed)
                .sum();
        return !cell.settings().isOpenLoop() || shed > cell.traffic().requests().ok() / 100
                ? most
                : Math.min(most, cell.traffic().throughput() * cell.meanLatencyNanos() / 1e9);
    }

    private static boolean hasQueue(ServiceUsage.MeteredPool pool) {
        return queue(pool) >= 1;
    }

    private static double queue(ServiceUsage.MeteredPool pool) {
        return pool.waiting() == null ? 0 : pool.waiting();
    }

    private static String some(PoolUsage pool, double threads, String singular, String plural) {
        long count = Math.max(1, Math.round(threads));
        long size = Math.max(count, Math.round(pool.threads()));
        return size == 1
                ? "the only `" + pool.name() + "` thread " + singular
                : "%s of %s `%s` threads %s"
                        .formatted(Units.count(count), Units.count(size), pool.name(), count == 1 ? singular : plural);
    }

    private static String where(PoolUsage.Place place) {
        return "`" + place.method() + "`" + (place.caller() == null ? "" : ", called from `" + place.caller() + "`");
    }
}
