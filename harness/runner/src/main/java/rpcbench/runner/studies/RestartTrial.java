package rpcbench.runner.studies;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.model.Extras;
import rpcbench.model.RestartTimes;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** Kills the first provider during the window, and starts it again. */
final class RestartTrial implements TrialKind {
    /** The provider is killed after this part of the window. */
    private static final int KILLED_AFTER = 6;

    private volatile @Nullable RestartTimes times;

    static Optional<TrialKind> of(WindowTrial trial) {
        return trial.settings().get(Keys.OUTAGE) == Choices.Outage.RESTART
                ? Optional.of(new RestartTrial())
                : Optional.empty();
    }

    @Override
    public List<RunningJvm> watched(TrialParticipants participants) {
        return participants.consumers();
    }

    @Override
    public void drive(MeasurementWindow window) {
        RunningJvm provider = window.participants().providers().get(0);
        Duration after = requireNonNull(window.length()).dividedBy(KILLED_AFTER);
        window.driveBeside(List.of(
                () -> times = provider.agent().restart(provider.name(), window.opensOn(provider.host()), after)));
    }

    @Override
    public Extras addTo(Extras extras) {
        return extras.with(RestartTimes.FIELD, requireNonNull(times));
    }
}
