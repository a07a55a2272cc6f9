package rpcbench.runner;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.HostProbe;
import rpcbench.agent.watch.ServiceWatcher;
import rpcbench.load.LoadSession;
import rpcbench.model.Extras;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;
import rpcbench.model.LoadResult;
import rpcbench.model.RunFolder;
import rpcbench.model.RunHeader;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.ShellQuoting;

/** Watches the service during a lone {@code load}, and stores that load as a run of one trial. Either is optional. */
public final class LoadRecorder implements LoadSession.Listener, AutoCloseable {
    /** The profiler stops by itself this long after a load of known length, and after a day otherwise. */
    private static final Duration PROFILER_GRACE = Duration.ofMinutes(2);

    private final LoadSession.Listener progress;
    private final Consumer<String> warnings;
    private final @Nullable Duration length;
    private final @Nullable WatchSpec watch;
    private final @Nullable Output output;
    private final @Nullable HostProbe probe;
    private final List<HostFacts> facts = new ArrayList<>();
    private final List<Tick> ticks = new ArrayList<>();
    private @Nullable ServiceWatcher watcher;
    private HostProbe.@Nullable Counters hostBefore;
    private List<HostRecord> host = List.of();
    private Extras extras = Extras.NONE;
    private boolean profiling;
    private long startMillis = System.currentTimeMillis();

    /**
     * Where and as what the load is stored.
     *
     * @param plan of one cell and one round, which repeats the load
     * @param command the words that repeat it
     */
    public record Output(RunFolder folder, PreparedPlan plan, List<String> command, boolean flameGraph) {}

    /** Passes every event on to {@code progress}. The length is absent for a number of requests. */
    public LoadRecorder(
            LoadSession.Listener progress,
            Consumer<String> warnings,
            @Nullable Duration length,
            @Nullable WatchSpec watch,
            @Nullable Output output) {
        this.progress = progress;
        this.warnings = warnings;
        this.length = length;
        this.watch = watch;
        this.output = output;
        probe = output == null ? null : new HostProbe();
        if (probe != null) {
            facts.add(probe.facts(HostSpec.LOCAL.name()));
        }
    }

    @Override
    public void warmedUp(LoadResult warmup) {
        progress.warmedUp(warmup);
    }

    @Override
    public void starting() {
        progress.starting();
    }

    @Override
    public void connected() {
        if (watch != null) {
            watcher = new ServiceWatcher(watch);
            if (output != null && output.flameGraph()) {
                try {
                    watcher.startProfile(length == null ? Duration.ofDays(1) : length.plus(PROFILER_GRACE));
                    profiling = true;
                } catch (PeerException e) {
                    warnings.accept(String.valueOf(e.getMessage()));
                }
            }
        }
        hostBefore = probe == null ? null : probe.counters();
    }

    @Override
    public void windowOpensAt(long nanos) {
        startMillis = System.currentTimeMillis() + (nanos - System.nanoTime()) / 1_000_000;
        if (watcher != null) {
            watcher.begin(nanos, length);
        }
    }

    @Override
    public void tick(Tick second) {
        if (output != null) {
            ticks.add(second);
        }
        progress.tick(second);
    }

    /** Call it as soon as the load has ended. Returns what was seen of the service, if it was watched. */
    public Optional<ServiceWatch> stopWatching() {
        host = probe == null || hostBefore == null ? List.of() : List.of(probe.since(hostBefore));
        Optional<ServiceWatch> seen = Optional.ofNullable(watcher).map(ServiceWatcher::end);
        seen.ifPresent(service -> extras = extras.with(ServiceWatch.FIELD, service));
        return seen;
    }

    @Override
    public void close() {
        Optional.ofNullable(watcher).ifPresent(ServiceWatcher::close);
    }

    /** Writes the run's records to the output's folder. A load that was stopped early is an incomplete run. */
    public void save(LoadResult result) {
        Output to = Objects.requireNonNull(output);
        Installation installation = Installation.current();
        to.folder()
                .save(new RunHeader(
                        RunHeader.FORMAT,
                        Instant.ofEpochMilli(startMillis).truncatedTo(ChronoUnit.SECONDS),
                        ShellQuoting.join(to.command()),
                        installation.commit(),
                        installation.libraries(),
                        to.plan().plan(),
                        Map.of(),
                        to.flameGraph(),
                        facts,
                        null,
                        to.plan().digests()));
        to.folder()
                .save(new TrialRecord(
                        0,
                        1,
                        1,
                        1,
                        startMillis,
                        null,
                        List.of(result),
                        List.of(ticks),
                        List.of(),
                        host,
                        result.stoppedBecause().isPresent() ? extras.asCutShort() : extras));
        if (profiling && watcher != null) {
            try {
                to.folder().saveFlameGraph(0, "service", watcher.stopProfile("service"));
            } catch (PeerException e) {
                warnings.accept(String.valueOf(e.getMessage()));
            }
        }
    }
}
