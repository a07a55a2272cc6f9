package rpcbench.agent;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.load.Driver;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.CallTimeline;
import rpcbench.model.HoldSpec;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadSpec;
import rpcbench.model.Tick;
import rpcbench.model.service.Target;

/** The part of an agent that makes load. {@link HostAgent} adds the part that runs and watches processes. */
abstract class LoadAgent implements Agent {
    abstract LoadDrivers loads();

    @Override
    public void uploadTargets(Map<String, Target> targets, Map<String, byte[]> files) {
        loads().stage(targets, files);
    }

    @Override
    public void openIdleConnections(HoldSpec spec) {
        loads().hold(spec);
    }

    @Override
    public IdleConnectionCounts idleConnectionCounts(int share) {
        return loads().held(share);
    }

    @Override
    public void closeIdleConnections(int share) {
        loads().release(share);
    }

    @Override
    public Driver.@Nullable Output progress(int share, int firstTick) {
        return loads().driver(share).map(driver -> driver.progress(firstTick)).orElse(null);
    }

    @Override
    public @Nullable Tick awaitTick(int share, int index) {
        return loads().driver(share).map(driver -> driver.awaitTick(index)).orElse(null);
    }

    @Override
    public void keepTimeline(int share, CallTimeline.Spec spec) {
        loads().driver(share).orElseThrow().keepTimeline(spec);
    }

    @Override
    public CallTimeline timeline(int share, int firstSlice) {
        return loads().driver(share).orElseThrow().timeline(firstSlice);
    }

    @Override
    public Duration weightWarmup(LoadSpec spec) {
        return loads().weightWarmup(spec);
    }

    @Override
    public void interruptDriver(int share) {
        loads().driver(share).ifPresent(Driver::interrupt);
    }

    @Override
    public void stopDriver(int share) {
        loads().stop(share);
    }

    @Override
    public int warmGenerator(LoadSpec spec) {
        return loads().warm(spec);
    }

    @Override
    public Answers answers(LoadSpec spec) {
        return loads().answers(spec);
    }

    @Override
    public void prepareDriver(LoadSpec spec) {
        loads().arm(spec);
    }

    @Override
    public Driver.Output drive(int share, long startNanos) {
        return loads().drive(share, startNanos);
    }

    @Override
    public List<SampledReply> sampleReplies(LoadSpec spec) {
        return loads().sampleReplies(spec);
    }

    @Override
    public void prepareTurns(TurnSpec spec) {
        loads().armTurns(spec);
    }

    @Override
    public TurnResults driveTurns(int share, long startNanos) {
        return loads().driveTurns(share, startNanos);
    }
}
