package rpcbench.runner.studies;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.Extras;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.Footprints;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** Keeps idle connections open to the providers through a trial of another kind, and measures what they cost. */
final class IdleConnectionsTrial implements TrialKind {
    private final TrialKind inner;
    private final Cluster cluster;
    private final Map<String, Extras.Footprint> footprints;
    private List<RunningJvm> providers = List.of();
    private IdleConnectionCounts counts = IdleConnectionCounts.NONE;
    private @Nullable IdleConnections connections;

    private IdleConnectionsTrial(TrialKind inner, Cluster cluster, Map<String, Extras.Footprint> footprints) {
        this.inner = inner;
        this.cluster = cluster;
        this.footprints = footprints;
    }

    /**
     * Returns the inner kind as it is, if the cell has no idle connections.
     *
     * @param footprints by process, and shared by all the run's trials. A JVM keeps the threads and memory that it once needed, so
     *     only its first idle connections show what they cost.
     */
    static TrialKind around(
            TrialKind inner, WindowTrial trial, Cluster cluster, Map<String, Extras.Footprint> footprints) {
        return trial.settings().get(Keys.IDLE) > 0 ? new IdleConnectionsTrial(inner, cluster, footprints) : inner;
    }

    /** With the whole heap resident from the start, the rest of the resident memory can be told apart from it. */
    static String jvmFlags(Settings settings) {
        return settings.get(Keys.IDLE) > 0 ? "\n-XX:+AlwaysPreTouch\n" : "";
    }

    @Override
    public void begin(TrialParticipants participants) {
        inner.begin(participants);
        providers = participants.providers();
        Footprints firstTime = new Footprints(
                participants.runningProviders().stream()
                        .filter(jvm -> !footprints.containsKey(jvm.name()))
                        .toList(),
                cluster.tasks());
        Settings cell = participants.cell();
        connections = new IdleConnections(
                participants.drivers(),
                cluster,
                share -> new HoldSpec(
                        cell,
                        participants.endpoints(share, true),
                        share,
                        cell.get(Keys.IDLE),
                        Duration.ZERO,
                        true,
                        null,
                        List.of()));
        connections.awaitOpen();
        firstTime.finish().forEach(footprint -> footprints.put(footprint.process(), footprint));
    }

    @Override
    public List<RunningJvm> watched(TrialParticipants participants) {
        return inner.watched(participants);
    }

    @Override
    public void drive(MeasurementWindow window) {
        inner.drive(window);
        counts = requireNonNull(connections).total();
    }

    @Override
    public void end() {
        inner.end();
        Optional.ofNullable(connections).ifPresent(IdleConnections::close);
    }

    @Override
    public Extras addTo(Extras extras) {
        return inner.addTo(extras)
                .with(IdleConnectionCounts.FIELD, counts)
                .withFootprints(providers.stream()
                        .flatMap(jvm -> Stream.ofNullable(footprints.get(jvm.name())))
                        .toList());
    }
}
