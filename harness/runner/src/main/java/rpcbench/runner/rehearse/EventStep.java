package rpcbench.runner.rehearse;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.Agent;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.core.settings.Settings;
import rpcbench.model.CallTimeline;
import rpcbench.model.Extras;
import rpcbench.model.TrialRecord;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.runner.hosts.Cluster;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.schedule.Step;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.schedule.WindowTrial;
import rpcbench.runner.studies.WatchedService;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** One event of a rehearsal: a trial whose calls are followed as they end, so that it can stop as soon as it has its answer. */
abstract class EventStep implements Step, TrialKind {
    private static final Duration POLL = Duration.ofMillis(200);

    /** A rehearsal has one driver. */
    static final int SLOT = 0;

    final Rehearsal rehearsal;

    private @Nullable Cluster cluster;
    private @Nullable TrialParticipants participants;
    private @Nullable WatchedService watched;
    private @Nullable ServiceWatch seen;
    private CallTimeline timeline = CallTimeline.EMPTY;

    EventStep(Rehearsal rehearsal) {
        this.rehearsal = rehearsal;
    }

    /** What happens beside the load. When it returns, the load ends. */
    abstract void act(MeasurementWindow window);

    /** What the event has shown, in a line. The argument includes it. */
    abstract String result(Rehearsal after);

    /** When the service will get SIGTERM, from the start of the window. */
    @Nullable
    Duration signal() {
        return null;
    }

    @Override
    public final List<Integer> cells() {
        return List.of(rehearsal.cell());
    }

    @Override
    public final void begin(TrialParticipants all) {
        participants = all;
        watched = WatchedService.of(rehearsal.run().header().plan(), all).orElseThrow();
    }

    @Override
    public void connected() {
        driver().keepTimeline(SLOT, new CallTimeline.Spec(rehearsal.check().boundsMillis(), signal()));
    }

    @Override
    public final void drive(MeasurementWindow window) {
        window.driveBeside(List.of(() -> {
            try {
                act(window);
            } finally {
                window.halt();
            }
        }));
    }

    @Override
    public Extras addTo(Extras extras) {
        Extras calls = extras.with(CallTimeline.FIELD, timeline);
        return seen == null ? calls : calls.with(ServiceWatch.FIELD, seen);
    }

    /** Runs the trial, for at most that long, and saves it. */
    final void measure(StepContext launch, Settings settings, Duration limit) {
        cluster = launch.jvms().cluster();
        int round = launch.records().nextRound(rehearsal.cell(), 1);
        LoadAmount load =
                LoadAmount.window(limit, WindowTrial.seed(launch.records().plan(), 1, round));
        new WindowTrial(rehearsal.cell(), 1, round, settings, load, Extras.NONE).measure(launch, this);
    }

    /** Follows the calls until the function gives an answer. Empty if that moment of the window comes first, or the service ends. */
    final <T> Optional<T> await(
            MeasurementWindow window, double untilSecond, Function<CallTimeline, Optional<T>> answer) {
        Cluster hosts = requireNonNull(cluster);
        while (true) {
            hosts.clock().sleep(POLL);
            hosts.tasks().throwIfCancelled();
            Optional<T> found = answer.apply(readCalls());
            if (found.isPresent() || second(window) >= untilSecond || loadWasStopped() || exit().isPresent()) {
                return found;
            }
        }
    }

    final CallTimeline readCalls() {
        int settled = timeline.settled();
        CallTimeline recent = driver().timeline(SLOT, settled);
        timeline = new CallTimeline(
                Stream.concat(timeline.between(0, settled).stream(), recent.slices().stream())
                        .toList(),
                recent.afterSignal());
        return timeline;
    }

    final CallTimeline calls() {
        return timeline;
    }

    /** Forgets the calls that are under way, which the end of the load will cut short. */
    final void keepSettledCalls() {
        timeline = timeline.firstSlices(timeline.settled());
    }

    /** How long the window has been open. */
    final double second(MeasurementWindow window) {
        return (requireNonNull(cluster).clock().epochMillis() - window.startMillis()) / 1e3;
    }

    /** Whether the generator has ended the load by itself, as when its data has run out. */
    final boolean loadWasStopped() {
        return requireNonNull(cluster).load().stoppedBecause().isPresent();
    }

    /** How one call failed, ready to end a sentence. */
    final String exampleFailure() {
        return Optional.ofNullable(driver().progress(SLOT, Integer.MAX_VALUE))
                .map(output -> output.result().detail())
                .stream()
                .flatMap(detail -> detail.examples().entrySet().stream())
                .map(example -> ": " + example.getKey() + ", " + example.getValue())
                .findFirst()
                .orElse("");
    }

    final RunningJvm service() {
        return requireNonNull(participants).providers().get(0);
    }

    /** How the service ended, if it has. */
    final Optional<TrialRecord.Failure> exit() {
        return Optional.ofNullable(service().agent().failureOf(service().name()));
    }

    /** Call it before the load, to have thread dumps taken while the service is watched. */
    final void prepareInspection() {
        requireNonNull(watched).open();
        service().agent().prepareInspection(service().name());
    }

    final void beginWatch(MeasurementWindow window, @Nullable Duration length) {
        requireNonNull(watched).open();
        service()
                .agent()
                .beginServiceWatch(service().name(), window.opensOn(service().host()), length);
    }

    final void endWatch() {
        seen = service().agent().endServiceWatch(service().name());
    }

    private Agent driver() {
        return requireNonNull(participants).drivers().get(0).agent();
    }
}
