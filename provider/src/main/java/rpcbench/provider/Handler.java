package rpcbench.provider;

import org.apache.thrift.TProcessor;

/** What a server model serves, and its counts. */
interface Handler {
    TProcessor processor();

    /** The interface that Dubbo exports. */
    Class<?> serviceInterface();

    Object implementation();

    WorkMeter meter();

    /** Turns the workload's sleeps on or off, where there are any. */
    default void setSleeping(boolean on) {}
}
