package com.example.orders;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.thrift.server.TNonblockingServer;
import org.apache.thrift.transport.TNonblockingServerSocket;
import org.apache.thrift.transport.TTransportException;
import rpcbench.example.ShopHandler;
import rpcbench.example.generated.Product;
import rpcbench.example.generated.Shop;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Records the id and the text of each Thrift, Dubbo and HTTP request. When its input ends, it prints what it has seen. */
public final class IdRecorder {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Map<String, List<Request>> SEEN = new HashMap<>();

    private record Request(long id, String text) {}

    private record Totals(int requests, long ids, List<String> texts) {}

    private IdRecorder() {}

    /** Takes the address to listen on. Its ports are fixed, so it needs a network namespace of its own. */
    public static void main(String[] arguments) throws IOException, TTransportException {
        serveThrift(arguments[0]);
        serveDubbo(arguments[0]);
        serveHttp(arguments[0]);
        System.err.println("recorder ready");
        System.in.readAllBytes();
        System.out.write(JSON.writeValueAsBytes(totals()));
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    private static synchronized void add(String protocol, long id, String text) {
        SEEN.computeIfAbsent(protocol, unseen -> new ArrayList<>()).add(new Request(id, text));
    }

    private static synchronized Map<String, Totals> totals() {
        Map<String, Totals> totals = new HashMap<>();
        SEEN.forEach((protocol, requests) -> totals.put(
                protocol,
                new Totals(
                        requests.size(),
                        requests.stream().map(Request::id).distinct().count(),
                        requests.stream().map(Request::text).distinct().toList())));
        return totals;
    }

    private static void serveThrift(String address) throws TTransportException {
        Shop.Iface shop = new ShopHandler() {
            @Override
            public List<Product> search(String words, int limit) {
                add("thrift", limit, words);
                return List.of();
            }
        };
        TNonblockingServerSocket socket = new TNonblockingServerSocket(new InetSocketAddress(address, 9090));
        new Thread(
                        new TNonblockingServer(
                                new TNonblockingServer.Args(socket).processor(new Shop.Processor<>(shop)))::serve)
                .start();
    }

    private static void serveDubbo(String address) {
        ServiceConfig<OrderService> service = new ServiceConfig<>();
        service.setInterface(OrderService.class);
        service.setRef(order -> {
            add("dubbo", order.items.get(0).product, order.summary);
            return order;
        });
        ProtocolConfig protocol = new ProtocolConfig("dubbo", 20_880);
        protocol.setHost(address);
        ApplicationConfig application = new ApplicationConfig("recorder");
        application.setQosEnable(false);
        application.setRegisterMode("interface");
        DubboBootstrap.getInstance()
                .application(application)
                .registry(new RegistryConfig("N/A"))
                .protocol(protocol)
                .service(service)
                .start();
    }

    private static void serveHttp(String address) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(address, 8080), 100);
        server.createContext("/", exchange -> {
            JsonNode body = JSON.readTree(exchange.getRequestBody().readAllBytes());
            add("http", body.get("id").asLong(), body.get("text").asString());
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
    }
}
