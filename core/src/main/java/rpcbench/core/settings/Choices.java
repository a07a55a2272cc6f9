package rpcbench.core.settings;

/** The values of the keys that are a short list of words. */
public final class Choices {
    private Choices() {}

    /** What makes the load. */
    public enum DriverKind {
        BUILTIN,
        AB,
        WRK
    }

    /** What the driver calls. */
    public enum CallPath {
        CONSUMER,
        DIRECT
    }

    /** How the requests of an open loop are spaced. */
    public enum Arrival {
        EVEN,
        POISSON
    }

    /** Thrift's encodings. */
    public enum Encoding {
        BINARY,
        COMPACT
    }

    /** How a consumer picks among several providers. */
    public enum Balance {
        ROUND_ROBIN,
        RANDOM,
        STICKY
    }

    /** Where the Netty server runs handlers. */
    public enum Dispatch {
        AUTO,
        EVENT_LOOP,
        WORKERS
    }

    /** The kind of thread that a server's workers are. */
    public enum ThreadKind {
        PLATFORM,
        VIRTUAL
    }

    /** The order in which the Netty server answers one connection's pipelined requests. */
    public enum ReplyOrder {
        IN_ORDER,
        ANY
    }

    /** What is done to the provider on purpose. */
    public enum Outage {
        NONE,
        DOWN,
        RESTART
    }

    /** What an echo carries. */
    public enum Shape {
        STRING,
        RECORDS
    }

    /** Dubbo's encodings. */
    public enum Serialization {
        HESSIAN2,
        FASTJSON2
    }

    /** Where the keys that a plan does not set get their values. */
    public enum Defaults {
        /** From rpcbench, which gives every model the same. */
        TUNED,
        /** From the library, as it ships. */
        LIBRARY
    }

    /** Dubbo's dispatchers. All but {@code DIRECT} run handlers on the workers. */
    public enum DubboDispatcher {
        ALL,
        DIRECT,
        MESSAGE,
        EXECUTION,
        CONNECTION
    }

    /** Dubbo's load balancers, spelled as Dubbo spells them. */
    public enum DubboBalance {
        RANDOM,
        ROUNDROBIN,
        LEASTACTIVE,
        SHORTESTRESPONSE,
        CONSISTENTHASH,
        ADAPTIVE
    }
}
