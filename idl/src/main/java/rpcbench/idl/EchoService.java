package rpcbench.idl;

/** The Dubbo and Triple form of the service in {@code bench.thrift}. */
public interface EchoService {
    /** Runs the provider's workload, then returns the payload unchanged. */
    String echo(String payload);
}
