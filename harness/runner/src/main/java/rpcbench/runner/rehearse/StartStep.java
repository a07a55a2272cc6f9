package rpcbench.runner.rehearse;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rpcbench.agent.Agent;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Start;
import rpcbench.analysis.rehearse.StartHealth;
import rpcbench.core.Endpoint;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Stages;
import rpcbench.model.CallTally;
import rpcbench.model.CallTimeline;
import rpcbench.model.Extras;
import rpcbench.model.plan.Plan;
import rpcbench.model.rehearse.StartEvent;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;
import rpcbench.runner.RunListener;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.Trial;
import rpcbench.runner.trial.TrialKind;

/** Starts an instance, and loads it from the moment that real callers would, until the objective holds and stays. */
final class StartStep extends EventStep {
    /** A longer warm-up of Dubbo's weights is played in this time, which is harder on the service. */
    private static final Duration LONGEST_RAMP = Duration.ofSeconds(30);

    /** A provider's weight begins at 1 of 100. */
    private static final double FIRST_SHARE = 0.01;

    /** The time after the limit in which a start that has just become healthy can show that it stays so. */
    private static final Duration TIME_TO_STAY = Duration.ofSeconds(20);

    private final StartEvent.Setup setup;
    private final RunListener listener;
    private final Plan plan;
    private Agent.@Nullable StartedService started;
    private @Nullable Duration weightWarmup;
    private Duration ramp = Duration.ZERO;
    private Duration warming = Duration.ZERO;
    private double firstCallSeconds;

    StartStep(Rehearsal rehearsal, StartEvent.Setup setup, RunListener listener) {
        super(rehearsal);
        this.setup = setup;
        this.listener = listener;
        plan = rehearsal.run().header().plan();
    }

    @Override
    public void run(StepContext launch) {
        listener.progress((plan.cells().size() > 1 ? launch.records().label(rehearsal.cell()) + ": " : "") + title());
        RunningJvms jvms = launch.jvms();
        Settings cell = rehearsal.settings().withRate(Optional.of(setup.rate()));
        jvms.reserveService(launch.number(), cell);
        boolean asksServer = asksServer(rehearsal.command().target());
        // Whatever can be done before the start is, so that the first call follows the open port at once.
        if (!asksServer) {
            new Trial(cell, jvms).warmGenerators();
        }
        if (rehearsal.command().target().scheme().isRegistry()) {
            loadRegistryClient(cell, jvms);
        }
        started = jvms.startService(cell);
        if (asksServer) {
            awaitRequests(cell, jvms);
        }
        if (rehearsal.command().target().scheme().isRegistry() && setup.purpose() != StartEvent.Purpose.LOWER_RATE) {
            weightWarmup = new Trial(cell, jvms).weightWarmup();
            ramp = weightWarmup.toSeconds() < 1 ? Duration.ZERO : Collections.min(List.of(weightWarmup, LONGEST_RAMP));
        }
        warm(cell, jvms);
        Duration steady = plan.warmupCap().plus(TIME_TO_STAY);
        measure(launch, ramp.isZero() ? cell : ramped(cell, steady), ramp.plus(steady));
    }

    @Override
    void act(MeasurementWindow window) {
        firstCallSeconds =
                (window.opensOn(service().host()) - requireNonNull(started).launchedNanos()) / 1e9;
        beginWatch(window, null);
        await(
                window,
                Units.seconds(requireNonNull(window.length())),
                calls -> Optional.of(health(calls)).filter(health -> health.stays() || isLost(health, calls)));
        keepSettledCalls();
        endWatch();
        if (setup.purpose() == StartEvent.Purpose.RELEASE
                && CallTally.sum(calls().slices()).ok() == 0
                && !loadWasStopped()) {
            service()
                    .agent()
                    .failService(service().name(), "opened its port, but no request succeeded" + exampleFailure());
        }
    }

    @Override
    public Extras addTo(Extras extras) {
        return super.addTo(extras)
                .with(
                        StartEvent.FIELD,
                        new StartEvent(
                                setup,
                                requireNonNull(started).listeningSeconds(),
                                Units.seconds(warming),
                                firstCallSeconds,
                                Units.seconds(ramp),
                                weightWarmup == null ? null : Units.seconds(weightWarmup)));
    }

    @Override
    String result(Rehearsal after) {
        Start start = after.allStarts().get(after.allStarts().size() - 1);
        return "listened after %s s; %s failed; %s"
                .formatted(
                        Units.figure(start.event().listeningSeconds()),
                        Units.plural(start.health().failed(), "call"),
                        start.health().stays() && start.health().holdsFrom() == 0
                                ? "the objective held at once"
                                : start.healthySeconds()
                                        .map(seconds -> "the objective held after " + Units.figure(seconds) + " s")
                                        .orElse("the objective did not hold"));
    }

    private String title() {
        return switch (setup.purpose()) {
            case RELEASE -> "start " + (rehearsal.starts().size() + 1);
            case WARMING -> "a start with " + Units.plural(setup.warmCalls(), "warming call");
            case LOWER_RATE -> "a start at " + Units.figure(setup.rate()) + " calls/s";
        };
    }

    private StartHealth health(CallTimeline calls) {
        return StartHealth.of(rehearsal.check(), calls.between(0, calls.settled()), setup.rate(), Units.seconds(ramp));
    }

    /** A cure is given up once it has not worked. A release is followed for as long as it may still become healthy. */
    private boolean isLost(StartHealth health, CallTimeline calls) {
        CallTally all = CallTally.sum(calls.between(0, calls.settled()));
        if (setup.purpose() == StartEvent.Purpose.RELEASE) {
            double bad = CallTimeline.secondsOf(health.holdsFrom());
            return bad > Units.seconds(ramp.plus(plan.warmupCap()))
                    || (all.ok() == 0 && bad > Units.seconds(rehearsal.command().startTimeout()));
        }
        return rehearsal.cureHasFailed(all, setup.rate(), health);
    }

    /** Whether a request can only be written once the server has answered something. */
    private static boolean asksServer(Target target) {
        return target.has(TargetKey.SETUP)
                || target.has(TargetKey.SASL)
                || target.scheme().isRegistry()
                || target.scheme().isWebSocket()
                || (target.scheme() == Endpoint.Scheme.GRPC && !target.has(TargetKey.DESCRIPTOR_SET));
    }

    /** The first look into a registry takes seconds, which must not come between the provider's appearance and its first call. */
    private static void loadRegistryClient(Settings cell, RunningJvms jvms) {
        try {
            new Trial(cell, jvms).warmGenerators();
        } catch (PeerException notListedYet) {
            LoggerFactory.getLogger(StartStep.class).debug("the instance has not started yet", notListedYet);
        }
    }

    /** Waits until the login works, or the registry lists the instance. */
    private void awaitRequests(Settings cell, RunningJvms jvms) {
        RunClock clock = jvms.cluster().clock();
        long began = clock.nanos();
        while (true) {
            try {
                new Trial(cell, jvms).warmGenerators();
                return;
            } catch (PeerException notYet) {
                if (jvms.failureOf(cell).isPresent()
                        || clock.since(began).compareTo(rehearsal.command().startTimeout()) > 0) {
                    throw notYet;
                }
                clock.sleep(Duration.ofMillis(100));
            }
        }
    }

    private void warm(Settings cell, RunningJvms jvms) {
        RunClock clock = jvms.cluster().clock();
        long began = clock.nanos();
        Settings callers = cell.withRate(Optional.empty()).with(Keys.CONCURRENCY, rehearsal.warmingCallers());
        Duration time = plan.warmup();
        if (time != null && !time.isZero() && setup.purpose() == StartEvent.Purpose.RELEASE) {
            new Trial(callers, jvms).run(LoadAmount.window(time, plan.seed()));
        }
        if (setup.warmCalls() > 0) {
            boolean turnedAway = new Trial(callers, jvms)
                            .run(LoadAmount.requests(setup.warmCalls(), plan.seed()), endingAt(plan.warmupCap()))
                            .outputs()
                            .stream()
                            .flatMap(output -> output.result().errors().keySet().stream())
                            .anyMatch(kind -> !kind.isTimeout());
            // A service that turns calls away does so at once, and may only need time. It gets as much as the calls
            // take at the rate.
            if (turnedAway) {
                clock.sleep(Duration.ofMillis(Math.round(1e3 * setup.warmCalls() / setup.rate()))
                        .minus(clock.since(began)));
            }
        }
        warming = clock.since(began);
    }

    /** A service that hangs would otherwise take a time-out for every few calls. */
    private static TrialKind endingAt(Duration limit) {
        return new TrialKind() {
            @Override
            public void drive(MeasurementWindow window) {
                Agent driver = window.participants().drivers().get(0).agent();
                window.driveBeside(List.of(() -> {
                    if (driver.awaitTick(SLOT, (int) limit.toSeconds()) != null) {
                        window.halt();
                    }
                }));
            }
        };
    }

    private Settings ramped(Settings cell, Duration steady) {
        double rate = setup.rate();
        return cell.withRate(Optional.empty())
                .with(
                        Keys.STAGES,
                        Optional.of(new Stages(List.of(
                                new Stages.Stage(Math.ceil(FIRST_SHARE * rate), rate, ramp),
                                new Stages.Stage(rate, rate, steady)))));
    }
}
