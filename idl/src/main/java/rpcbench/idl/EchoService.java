package rpcbench.idl;

import java.util.List;
import rpcbench.idl.generated.Item;

/** The Dubbo and Triple form of the service in {@code bench.thrift}. */
public interface EchoService {
    /** Runs the provider's workload, then returns the payload unchanged. */
    String echo(String payload);

    /** The same, for a structured payload. */
    List<Item> echoItems(List<Item> items);
}
