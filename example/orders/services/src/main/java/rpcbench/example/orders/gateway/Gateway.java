package rpcbench.example.orders.gateway;

import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import rpcbench.example.orders.api.Order;
import rpcbench.example.orders.api.PlaceRequest;
import rpcbench.example.orders.api.Result;
import rpcbench.example.orders.dubbo.OrderConsumer;

/** Turns HTTP requests into calls of the order service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
@RestController
public final class Gateway implements AutoCloseable {
    private final OrderConsumer consumer;

    Gateway(@Value("${gateway.orders:127.0.0.1:${orders.port:20881}}") String address) throws UnknownHostException {
        consumer = new OrderConsumer(address, Map.of());
    }

    public static void main(String[] arguments) {
        String port = new SpringApplicationBuilder(Gateway.class)
                .properties("server.port=${gateway.port:8180}")
                .run(arguments)
                .getEnvironment()
                .getProperty("local.server.port");
        System.out.println("gateway ready on http://127.0.0.1:" + port);
    }

    @PostMapping("/orders")
    Result<Order> place(@RequestBody PlaceRequest request) {
        return consumer.orders().place(request);
    }

    @GetMapping("/orders/{id}")
    Result<Order> find(@PathVariable long id) {
        return consumer.orders().find(id);
    }

    @GetMapping("/customers/{id}/orders")
    Result<List<Order>> list(@PathVariable long id, @RequestParam(defaultValue = "10") int limit) {
        return consumer.orders().list(id, limit);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
