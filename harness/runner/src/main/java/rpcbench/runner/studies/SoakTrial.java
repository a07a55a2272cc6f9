package rpcbench.runner.studies;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.Journal;
import rpcbench.model.TrialRecord;
import rpcbench.model.plan.Timing;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.hosts.ParallelTasks;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.Footprints;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialOutcome;
import rpcbench.runner.trial.TrialParticipants;

/** A long trial. It keeps a journal on disk, and measures what each JVM holds before and after. */
final class SoakTrial implements TrialKind {
    private final Function<MeasurementWindow, JournalWriter> journalWriter;
    private final ParallelTasks tasks;
    private @Nullable Footprints footprints;

    private SoakTrial(Function<MeasurementWindow, JournalWriter> journalWriter, ParallelTasks tasks) {
        this.journalWriter = journalWriter;
        this.tasks = tasks;
    }

    static Optional<TrialKind> of(
            WindowTrial trial, int launch, Journal journal, Cluster cluster, Consumer<String> warnings) {
        Duration length = trial.load().window();
        if (length == null || length.compareTo(Timing.SOAK) < 0) {
            return Optional.empty();
        }
        Function<TrialOutcome, TrialRecord> recorder = soFar -> soFar.record(
                trial.cell(),
                trial.fork(),
                trial.round(),
                launch,
                trial.extras().asCutShort());
        return Optional.of(
                new SoakTrial(window -> new JournalWriter(window, journal, recorder, warnings), cluster.tasks()));
    }

    @Override
    public void begin(TrialParticipants participants) {
        footprints = new Footprints(participants.running(), tasks);
    }

    @Override
    public void drive(MeasurementWindow window) {
        try (JournalWriter writer = journalWriter.apply(window)) {
            window.drive();
            writer.throwIfFailed();
        }
    }

    @Override
    public Extras addTo(Extras extras) {
        return extras.withFootprints(requireNonNull(footprints).finish());
    }
}
