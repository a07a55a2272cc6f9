package rpcbench.provider;

import java.time.Duration;
import org.apache.thrift.TProcessor;
import rpcbench.core.settings.Workload;

/** What a server model serves, and its counts. */
interface Handler {
    TProcessor processor();

    /** The interface that Dubbo exports. */
    Class<?> serviceInterface();

    Object implementation();

    WorkMeter meter();

    /** Turns the workload's sleeps on or off, where there are any. */
    default void setSleeping(boolean on) {}

    /** Changes the work of later calls, where the handler has a workload. */
    default void setWorkload(Workload workload) {}

    default Duration longestSleep() {
        return Duration.ZERO;
    }
}
