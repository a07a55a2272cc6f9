package rpcbench.runner;

import java.time.Duration;
import java.util.List;
import rpcbench.agent.Agent;
import rpcbench.model.CallTimeline;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.LoadSpec;
import rpcbench.model.watch.SampledStack;
import rpcbench.process.control.PeerException;

/** The calls of an agent that the fake hosts do not simulate. */
interface UnsimulatedAgent extends Agent {
    @Override
    default int reserveService(String name, String target) {
        throw new UnsupportedOperationException();
    }

    @Override
    default DependencyTraffic delayDependency(String name, String dependency, Duration delay) {
        throw new UnsupportedOperationException();
    }

    @Override
    default Duration terminateService(String name, long atNanos, Duration limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    default void keepTimeline(int share, CallTimeline.Spec timeline) {
        throw new UnsupportedOperationException();
    }

    @Override
    default CallTimeline timeline(int share, int firstSlice) {
        throw new UnsupportedOperationException();
    }

    @Override
    default Duration weightWarmup(LoadSpec load) {
        throw new UnsupportedOperationException();
    }

    @Override
    default void failService(String name, String symptom) {}

    @Override
    default void startProfile(String process, Duration limit) {}

    @Override
    default void prepareStackProfile(String name) {
        throw new PeerException("it is no JVM");
    }

    @Override
    default void startStackProfile(String name, Duration limit) {
        throw new PeerException("it is no JVM");
    }

    @Override
    default List<SampledStack> stopStackProfile(String name) {
        return List.of();
    }

    @Override
    default String stopProfile(String process, String title) {
        return title;
    }
}
