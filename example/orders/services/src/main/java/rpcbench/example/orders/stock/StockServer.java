package rpcbench.example.orders.stock;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.server.TThreadedSelectorServer;
import org.apache.thrift.transport.TNonblockingServerSocket;
import org.apache.thrift.transport.TTransportException;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import rpcbench.example.orders.stock.generated.Stock;

/** The stock service, in framed binary Thrift. It has 100 of each of the products 1 to 1,000. */
@EnableConfigurationProperties(StockServer.Settings.class)
public final class StockServer implements AutoCloseable {
    /** The properties under {@code stock}. Each call waits for {@code delay}, as if on a database. */
    @ConfigurationProperties(value = "stock", ignoreUnknownFields = false)
    public record Settings(
            @DefaultValue("9190") int port,
            @DefaultValue("64") int threads,
            @DefaultValue("2ms") Duration delay) {}

    private final TNonblockingServerSocket socket;
    private final TThreadedSelectorServer server;

    public StockServer(Settings settings) throws TTransportException {
        socket = new TNonblockingServerSocket(new TNonblockingServerSocket.NonblockingAbstractServerSocketArgs()
                .bindAddr(new InetSocketAddress(InetAddress.getLoopbackAddress(), settings.port()))
                .backlog(1024));
        Stock.Iface handler = products -> levels(products, settings.delay());
        server = new TThreadedSelectorServer(new TThreadedSelectorServer.Args(socket)
                .processor(new Stock.Processor<>(handler))
                .executorService(
                        Executors.newFixedThreadPool(settings.threads(), new CustomizableThreadFactory("stock-"))));
        new Thread(server::serve, "stock-server").start();
    }

    public static void main(String[] arguments) {
        StockServer server = new SpringApplicationBuilder(StockServer.class)
                .web(WebApplicationType.NONE)
                .run(arguments)
                .getBean(StockServer.class);
        System.out.println("stock ready on thrift://" + server.address());
    }

    public String address() {
        return "127.0.0.1:" + socket.getPort();
    }

    private static List<Integer> levels(List<Long> products, Duration delay) {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return products.stream().map(id -> id >= 1 && id <= 1000 ? 100 : 0).toList();
    }

    @Override
    public void close() {
        server.stop();
    }
}
