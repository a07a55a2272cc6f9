package rpcbench.runner.rehearse;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.rehearse.Rehearsal;
import rpcbench.analysis.rehearse.Stop;
import rpcbench.core.Units;
import rpcbench.model.CallTally;
import rpcbench.model.Extras;
import rpcbench.model.rehearse.StopEvent;
import rpcbench.model.service.TargetKey;
import rpcbench.runner.schedule.StepContext;
import rpcbench.runner.trial.MeasurementWindow;

/** Sends a loaded instance SIGTERM, and follows its last calls. */
final class StopStep extends EventStep {
    /** So that the calls that were sent last have reached the service, as they have when a load balancer lets it go. */
    private static final Duration AFTER_LAST_CALL = Duration.ofMillis(5);

    private final Duration loaded;
    private @Nullable Duration took;

    StopStep(Rehearsal rehearsal) {
        super(rehearsal);
        // Long enough for as many calls to be under way as usual.
        List<CallTally> start =
                rehearsal.starts().get(rehearsal.starts().size() - 1).timeline().slices();
        double latency =
                CallTally.sum(start.subList(start.size() * 3 / 4, start.size())).meanMillis();
        loaded = Duration.ofSeconds(Math.max(2, Math.round(2 * latency / 1e3)));
    }

    /** A client of Dubbo or gRPC goes on calling until the service tells it to stop. Any other is behind a load balancer. */
    @Override
    public void run(StepContext launch) {
        boolean waitsToBeTold =
                TargetKey.SHARED_CONNECTIONS.suits(rehearsal.command().target().scheme());
        measure(launch, rehearsal.settings(), waitsToBeTold ? loaded.plus(StopEvent.LIMIT) : loaded);
    }

    @Override
    Duration signal() {
        return loaded.plus(AFTER_LAST_CALL);
    }

    @Override
    void act(MeasurementWindow window) {
        beginWatch(window, signal());
        took = service()
                .agent()
                .terminateService(
                        service().name(), window.opensOn(service().host()) + signal().toNanos(), StopEvent.LIMIT);
        endWatch();
    }

    @Override
    public Extras addTo(Extras extras) {
        readCalls();
        return super.addTo(extras)
                .with(
                        StopEvent.FIELD,
                        new StopEvent(
                                Units.seconds(signal()),
                                Units.seconds(took == null ? StopEvent.LIMIT : took),
                                took == null));
    }

    @Override
    String result(Rehearsal after) {
        Stop stop = after.stops().get(after.stops().size() - 1);
        return "SIGTERM lost %s; %s after %s s"
                .formatted(
                        Units.plural(stop.lost(), "call"),
                        stop.event().killed() ? "it was killed" : "it ended",
                        Units.figure(stop.event().seconds()));
    }
}
