package rpcbench.provider;

import org.apache.thrift.TProcessor;
import rpcbench.wire.control.Sample;

/** What a server model serves, and its counts. */
interface Handler {
    TProcessor processor();

    /** The interface that Dubbo exports. */
    Class<?> contract();

    Object implementation();

    long calls();

    long nanos();

    Sample.Work work();

    /** Turns the workload's sleeps on or off, where there are any. */
    default void sleeps(boolean on) {}
}
