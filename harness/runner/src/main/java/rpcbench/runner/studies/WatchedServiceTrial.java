package rpcbench.runner.studies;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;
import rpcbench.model.plan.Plan;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** Watches the cell's service, if it has one that can be watched, through a trial of another kind. */
public final class WatchedServiceTrial implements TrialKind {
    private final TrialKind inner;
    private final Plan plan;
    private final boolean inspection;
    private Optional<WatchedService> service = Optional.empty();
    private volatile @Nullable ServiceWatch seen;

    private WatchedServiceTrial(TrialKind inner, Plan plan, boolean inspection) {
        this.inner = inner;
        this.plan = plan;
        this.inspection = inspection;
    }

    /** For a measured trial, which watching must not disturb. */
    public static WatchedServiceTrial around(TrialKind inner, Plan plan) {
        return new WatchedServiceTrial(inner, plan, false);
    }

    /** For a trial that is not measured, in which the service's threads are dumped. It ends once there are enough dumps. */
    static WatchedServiceTrial inspection(Plan plan) {
        return new WatchedServiceTrial(TrialKind.STEADY, plan, true);
    }

    /** Only after a trial that had a service to watch. */
    ServiceWatch seen() {
        return Objects.requireNonNull(seen);
    }

    @Override
    public void begin(TrialParticipants participants) {
        service = WatchedService.of(plan, participants);
        inner.begin(participants);
    }

    @Override
    public List<RunningJvm> watched(TrialParticipants participants) {
        return inner.watched(participants);
    }

    /** An inspection learns here how the service's threads look when they have connections but no calls. */
    @Override
    public void connected() {
        inner.connected();
        service.ifPresent(WatchedService::open);
        service.filter(watched -> inspection)
                .ifPresent(watched -> watched.host().agent().prepareInspection(watched.name()));
    }

    @Override
    public void drive(MeasurementWindow window) {
        service.ifPresent(watched -> watched.host()
                .agent()
                .beginServiceWatch(watched.name(), window.opensOn(watched.host()), window.length()));
        if (inspection) {
            window.driveBeside(List.of(() -> {
                endWatch();
                window.halt();
            }));
        } else {
            inner.drive(window);
            endWatch();
        }
    }

    @Override
    public void end() {
        inner.end();
    }

    @Override
    public Extras addTo(Extras extras) {
        return seen == null ? inner.addTo(extras) : inner.addTo(extras).with(ServiceWatch.FIELD, seen);
    }

    private void endWatch() {
        service.ifPresent(watched -> seen = watched.host().agent().endServiceWatch(watched.name()));
    }
}
