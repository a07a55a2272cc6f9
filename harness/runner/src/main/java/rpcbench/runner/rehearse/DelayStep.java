package rpcbench.runner.rehearse;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.rehearse.DelayCheck;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.rehearse.DelayEvent;
import rpcbench.model.secrets.Secrets;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.MeasurementWindow;

/** Slows one dependency under load. If that breaks the objective, it ends the delay and keeps up the load until the service is back. */
final class DelayStep extends EventStep {
    /** For the objective to stay, after a recovery at the limit. */
    private static final Duration TIME_TO_STAY = Duration.ofSeconds(5);

    private final DelayEvent.Setup setup;
    private final DelayCheck check;
    private final Duration callLimit;
    private @Nullable DelayEvent event;

    DelayStep(Rehearsal rehearsal, DelayEvent.Setup setup) {
        super(rehearsal);
        this.setup = setup;
        Settings cell = rehearsal.settings();
        check = new DelayCheck(rehearsal.check(), setup, rehearsal.rate(), cell.driverTimeout());
        callLimit = cell.driverTimeout().multipliedBy(1L + cell.driverRetries()).plusSeconds(1);
    }

    @Override
    public void run(StepContext launch) {
        measure(
                launch,
                rehearsal.settings(),
                length().plus(callLimit.multipliedBy(2))
                        .plus(DelayEvent.RECOVERY_LIMIT)
                        .plus(TIME_TO_STAY));
    }

    @Override
    public void connected() {
        super.connected();
        if (isInspected()) {
            prepareInspection();
        }
        setDelay(Duration.ofNanos(Math.round(setup.millis() * 1e6)));
    }

    @Override
    void act(MeasurementWindow window) {
        beginWatch(window, isInspected() ? length() : null);
        DelayEvent.Outcome outcome = await(window, Units.seconds(length().plus(callLimit)), check::outcome)
                .orElse(DelayEvent.Outcome.BROKE);
        long waiting = CallTally.sum(calls().slices()).pending();
        DependencyTraffic traffic = setDelay(Duration.ZERO);
        double delayed = second(window);
        Optional<Double> recovery = outcome == DelayEvent.Outcome.HELD
                ? Optional.of(0.0)
                : await(
                        window,
                        delayed + Units.seconds(DelayEvent.RECOVERY_LIMIT.plus(TIME_TO_STAY)),
                        calls -> check.recoverySeconds(calls, CallTimeline.slicesIn(delayed)));
        keepSettledCalls();
        endWatch();
        Optional<String> exit =
                exit().map(failure -> Secrets.scrubLog(TrialRecord.Failure.headline(failure.message())));
        if (exit.isPresent()) {
            // Its end is this event's result, and no failure of the run.
            service().agent().stop(service().name());
        }
        event = new DelayEvent(
                setup,
                exit.isPresent() ? DelayEvent.Outcome.BROKE : outcome,
                delayed,
                traffic,
                waiting,
                exit.isPresent() ? null : recovery.orElse(null),
                exit.orElse(null));
    }

    @Override
    public Extras addTo(Extras extras) {
        return super.addTo(extras).with(DelayEvent.FIELD, requireNonNull(event));
    }

    @Override
    String result(Rehearsal after) {
        DelayEvent seen = requireNonNull(event);
        return "%s %s ms slower: the objective %s"
                .formatted(
                        setup.dependency(),
                        Units.figure(setup.millis()),
                        seen.outcome() == DelayEvent.Outcome.HELD
                                ? "held"
                                : seen.recoverySeconds() == null
                                        ? "broke, and did not come back"
                                        : "broke, and came back");
    }

    private Duration length() {
        return Duration.ofMillis(Math.round(1e3 * check.seconds()));
    }

    /** Thread dumps pause a JVM, so they are only taken where the objective is meant to break. */
    private boolean isInspected() {
        return setup.purpose() == DelayEvent.Purpose.OVERLOAD;
    }

    private DependencyTraffic setDelay(Duration delay) {
        return service().agent().delayDependency(service().name(), setup.dependency(), delay);
    }
}
