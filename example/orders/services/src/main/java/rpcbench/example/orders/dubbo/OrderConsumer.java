package rpcbench.example.orders.dubbo;

import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import rpcbench.example.orders.api.OrderService;
import rpcbench.wire.DubboSetup;

/** A consumer with Dubbo's defaults: one shared connection, a time-out of 1 s and two retries. */
public final class OrderConsumer implements AutoCloseable {
    private final ModuleModel module = DubboSetup.newModule("orders-consumer");
    private final OrderService orders;

    /** The parameters are those of Dubbo's that differ from its defaults. */
    public OrderConsumer(String hostAndPort, Map<String, String> parameters) throws UnknownHostException {
        URI address = URI.create("dubbo://" + hostAndPort);
        ReferenceConfig<OrderService> reference = new ReferenceConfig<>(module);
        reference.setInterface(OrderService.class);
        reference.setParameters(new HashMap<>(parameters));
        reference.setUrl(
                "dubbo://" + DubboSetup.host(InetAddress.getByName(address.getHost())) + ":" + address.getPort());
        orders = reference.get();
    }

    public OrderService orders() {
        return orders;
    }

    @Override
    public void close() {
        DubboSetup.destroy(module);
    }
}
