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
import rpcbench.analysis.evidence.Chain;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.evidence.PoolUsage;
import rpcbench.analysis.evidence.ServiceUsage;
import rpcbench.core.Units;
import rpcbench.model.watch.PoolState.Activity;
import rpcbench.model.watch.ServiceReading.Figure;

/** What is full in one watched tier, from what was seen of its process and its metrics. */
final class TierLimits {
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

    private final Chain chain;
    private final Evidence cell;
    private final ServiceUsage service;
    private final List<PoolUsage> pools;
    private final double callsInFlight;
    private final double cpuCores;
    private final double cores;
    private final Optional<Finding> lockOrCpu;
    private final Optional<ConnectionPoolLimit> connectionPool;
    private final Optional<ThreadPoolLimit> threadPool;

    TierLimits(Chain chain, ServiceUsage service) {
        this.chain = chain;
        this.service = service;
        cell = chain.cell();
        pools = service.servingPools().stream()
                .filter(pool -> pool.threads() * service.threadDumps() >= MIN_SIGHTINGS)
                .toList();
        callsInFlight = chain.callsIn(service);
        cpuCores = service.usedCores();
        cores = service.peak(Figure.CORES).orElse(Double.POSITIVE_INFINITY);
        lockOrCpu = lockOrCpu();
        connectionPool = ConnectionPoolLimit.find(chain, service);
        threadPool = workers().or(this::meteredWorkers);
    }

    ServiceUsage usage() {
        return service;
    }

    boolean isFull() {
        return lockOrCpu.isPresent() || connectionPool.isPresent() || threadPool.isPresent();
    }

    /** As opposed to a pool, which may be full because another tier is slow. */
    boolean isFullOfItsOwnWork() {
        return lockOrCpu.isPresent();
    }

    double fullPoolSize() {
        return connectionPool
                .map(ConnectionPoolLimit::size)
                .or(() -> threadPool.map(ThreadPoolLimit::size))
                .orElse(Long.MAX_VALUE);
    }

    /** The other tier that takes at least half of the time of its threads, or of those that hold a full pool's connections. */
    Optional<ServiceUsage> mostlyWaitsFor() {
        List<PoolUsage.Place> places = connectionPool
                .map(ConnectionPoolLimit::holders)
                .filter(holders -> !holders.isEmpty())
                .orElse(service.places().stream()
                        .filter(place -> place.pool() == null)
                        .toList());
        double all = places.stream().mapToDouble(PoolUsage.Place::threads).sum();
        return chain.tiers().stream()
                .filter(other -> all > 0
                        && places.stream()
                                        .filter(place ->
                                                chain.calledFrom(service, place).equals(Optional.of(other)))
                                        .mapToDouble(PoolUsage.Place::threads)
                                        .sum()
                                >= all / 2)
                .findFirst();
    }

    /** Threads pile up behind a lock, a full CPU or a pool of connections, so their own pool is named only if none is the cause. */
    Stream<Finding> findings() {
        return named(Stream.of(
                gc(),
                lockOrCpu,
                threadPool
                        .filter(pool -> lockOrCpu.isEmpty() && connectionPool.isEmpty())
                        .map(ThreadPoolLimit::finding),
                connectionPool.map(ConnectionPoolLimit::finding).or(this::waits)));
    }

    /** These matter in any tier, whether or not it is the bottleneck. */
    Stream<Finding> jvmFindings() {
        return named(Stream.of(gc(), stillCompiling()));
    }

    /** @param others who takes the cores that it does not */
    Finding outOfCpu(String others) {
        Optional<PoolUsage.Place> caller =
                chain.callersOf(service).stream().max(Comparator.comparingDouble(PoolUsage.Place::threads));
        String running = pools.stream()
                .flatMap(pool -> pool
                        .mostCommon(RUNS)
                        .filter(place ->
                                place.threads() >= pool.threadsThat(RUNS) / 2 && place.threads() >= pool.busy() / 4)
                        .stream())
                .findFirst()
                // That is where virtual threads are before their first turn on a core.
                .filter(place -> !place.method().equals("VirtualThread.run"))
                .map(place -> "; its threads are mostly in " + where(place))
                .or(() -> caller.filter(place -> !service.tier().jvm())
                        .map(place -> "; it is mostly called from `" + place.ownMethod() + "`"))
                .orElse("");
        return FindingId.PROVIDER_CPU
                .found(
                        used() + others + running,
                        chain.isDatabase(service)
                                ? "look at the plan of that query, since a missing index is the usual cause; a larger connection pool will not help"
                                : "make the calls cheaper (for a JVM, --profile shows where the time goes), or add cores; more threads will not help")
                .in(service.tier().name());
    }

    private Stream<Finding> named(Stream<Optional<Finding>> findings) {
        return findings.flatMap(Optional::stream)
                .map(finding -> finding.in(service.tier().name()));
    }

    private Optional<Finding> lockOrCpu() {
        boolean starting = service.rate(Figure.JIT_SECONDS).orElse(0.0) >= COMPILING_AT_START;
        Optional<Finding> cpu = cpu();
        boolean shortOfCores = cpuCores >= SATURATED * cores
                || (cpu.isPresent() && pools.stream().anyMatch(this::hasLongQueueForCores));
        return starting || shortOfCores ? cpu : lock().or(() -> cpu);
    }

    private Optional<Finding> gc() {
        String allocation = service.allocatedBytesPerSecond()
                .flatMap(chain::perCall)
                .map(bytes -> ", at " + figure(bytes / 1024) + " KB allocated for each call")
                .orElse("");
        return service.rate(Figure.GC_SECONDS)
                .filter(share -> share >= CpuLimits.HEAVY_GC)
                .map(share -> FindingId.GC.found(
                        "GC pauses" + inTier() + " take " + percent(Math.min(1, share)) + " of the time" + allocation,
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
        // A fraction of a core is a quota, which the generator takes nothing from.
        double generators = cell.targetIsLocal() && cores == Math.rint(cores)
                ? cell.traffic().cpuCores()
                : 0;
        boolean full = service.workingCores() >= cores / 2 && cpuCores + generators >= SATURATED * cores;
        boolean queued =
                cpuCores > generators && (pools.stream().anyMatch(this::queuesForCores) || callsQueueForCores());
        if (full || queued) {
            return Optional.of(outOfCpu(cpuCores < SATURATED * cores ? ", and other processes take the rest" : ""));
        }
        Optional<Double> share =
                service.mean(Figure.CPU_SHARE).filter(used -> used >= SATURATED && service.hasOnlyMetrics());
        if (share.isPresent()) {
            return Optional.of(
                    FindingId.PROVIDER_CPU.found(
                            service.name() + " uses " + percent(share.get()) + " of the CPU that it may use",
                            "make the calls cheaper, or add cores or raise its container's CPU limit; more threads will not help"));
        }
        boolean oneFullCore = service.threadDumps() == 0
                && !service.tier().jvm()
                && !chain.isDatabase(service)
                && service.peak(Figure.GC_SECONDS).isEmpty()
                && Math.abs(cpuCores - 1) <= 1 - SATURATED
                && callsInFlight >= 2;
        return Optional.of(FindingId.PROVIDER_CPU.found(
                        used() + ", which is all that a program with one working thread can use",
                        "if it works on one thread, as Node.js and Python do, run a process for each core"))
                .filter(finding -> oneFullCore);
    }

    /** For a tier without thread dumps: most of the calls that others wait for are ready to run in it, and it uses the most CPU. */
    private boolean callsQueueForCores() {
        double ready = cpuCores + service.rate(Figure.CPU_WAIT_SECONDS).orElse(0.0);
        return service.threadDumps() == 0
                && !chain.callersOf(service).isEmpty()
                && ready >= Math.max(LONG_QUEUE * cores, callsInFlight / 2)
                && chain.tiers().stream().allMatch(other -> other.workingCores() <= service.workingCores());
    }

    private String used() {
        String all = cores == Math.rint(cores) ? Math.round(cores) + " cores" : "quota of " + figure(cores) + " cores";
        return "%s uses %s of its %s%s"
                .formatted(
                        service.name(),
                        figure(cpuCores),
                        cores == 1 ? "one core" : Double.isFinite(cores) ? all : "cores",
                        chain.perCall(cpuCores * 1e6)
                                .map(micros -> ", at " + figure(micros) + " \u00b5s of CPU for each call")
                                .orElse(""));
    }

    private Optional<ThreadPoolLimit> workers() {
        return pools.stream()
                .filter(pool -> isFull(pool) && pool.busy() - possiblyIdle(pool) >= SATURATED * pool.threads())
                .min(Comparator.comparingDouble(PoolUsage::threads))
                .map(pool -> new ThreadPoolLimit(service, pool.name(), Math.round(pool.threads()), pool.kind()));
    }

    /** Threads that are shown as running but use little CPU, when the kernel does not confirm that they are blocked. */
    private double possiblyIdle(PoolUsage pool) {
        double running = pool.threadsThat(RUNS);
        return cpuCores >= running / 4 || isBlockedInNativeCode(pool) ? 0 : running;
    }

    private Optional<ThreadPoolLimit> meteredWorkers() {
        return service.meteredPools().stream()
                .filter(pool -> !pool.connections() && pool.busy() >= SATURATED * pool.max())
                .filter(pool -> pool.queue() >= 1 || (pool.max() > 1 && callsInFlight >= EXCESS_DEMAND * pool.max()))
                .findFirst()
                .map(pool -> new ThreadPoolLimit(service, pool.name(), Math.round(pool.max()), pool.kind()));
    }

    private Optional<Finding> waits() {
        return pools.stream().flatMap(pool -> waits(pool).stream()).findFirst();
    }

    private Optional<Finding> waits(PoolUsage pool) {
        Predicate<Activity> waiting = isBlockedInNativeCode(pool) ? WAITS_OUTSIDE.or(RUNS) : WAITS_OUTSIDE;
        return pool.mostCommon(waiting)
                .filter(place ->
                        holdsMostCalls(pool, pool.threadsThat(waiting)) && (chain.holdsLoadBack() || isFull(pool)))
                // A chain in which nothing is full has no limit, though its calls must spend their time somewhere.
                .filter(place -> !chain.hasSeveralTiers() || !place.method().matches(".*\\.(sleep|parkNanos)"))
                .map(place -> FindingId.PROVIDER_WAITS.found(
                        some(pool, place.threads(), "waits", "wait")
                                + switch (place.activity()) {
                                    case NETWORK ->
                                        " for " + chain.serverOf(service, place).orElse("the network") + ", in ";
                                    case RUNNING -> " for a file, a pipe or other native code, in ";
                                    default -> " in ";
                                }
                                + where(place),
                        "the time goes to what they wait for: make that faster, or call it less often"));
    }

    private Optional<Finding> stillCompiling() {
        return service.rate(Figure.JIT_SECONDS)
                .filter(share -> share >= MeasurementWarnings.shareOfColdService(cell))
                .map(share -> FindingId.NOT_WARM.found(
                        service.name() + "'s compiler ran for " + percent(Math.min(1, share)) + " of the time",
                        "warm the service up for longer (--warmup), or measure again now that it has run"));
    }

    /** With more threads ready to run than there are cores, the CPU is the limit even if others take much of it. */
    private boolean queuesForCores(PoolUsage pool) {
        double running = pool.threadsThat(RUNS);
        double heldUp = running + (hasLongQueueForCores(pool) ? pool.threadsThat(WAITS_FOR_LOCK) : 0);
        return running >= cores
                && heldUp >= 0.75 * pool.busy()
                && holdsMostCalls(pool, heldUp)
                && (chain.holdsLoadBack() || isFull(pool))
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
        // Virtual threads queue for their carriers, of which the kernel sees one for each core.
        double running = Math.min(pool.threadsThat(RUNS), pool.isVirtual() ? cores : Double.POSITIVE_INFINITY);
        return cpuCores < cores / 2
                && service.rate(Figure.CPU_WAIT_SECONDS)
                        .filter(waiting -> cpuCores + waiting < running / 4)
                        .isPresent();
    }

    private boolean isFull(PoolUsage pool) {
        return !pool.isVirtual()
                && pool.busy() >= SATURATED * pool.threads()
                && callsInFlight >= EXCESS_DEMAND * pool.threads();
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

    private String some(PoolUsage pool, double threads, String singular, String plural) {
        long count = Math.max(1, Math.round(threads));
        long size = Math.max(count, Math.round(pool.threads()));
        return size == 1
                ? "the only `" + pool.name() + "` thread" + inTier() + " " + singular
                : "%s of %s `%s` threads%s %s"
                        .formatted(
                                Units.count(count),
                                Units.count(size),
                                pool.name(),
                                inTier(),
                                count == 1 ? singular : plural);
    }

    private String inTier() {
        return service.tier().name() == null ? "" : " in " + service.name();
    }

    private static String where(PoolUsage.Place place) {
        return "`" + place.method() + "`" + (place.caller() == null ? "" : ", called from `" + place.caller() + "`");
    }
}
