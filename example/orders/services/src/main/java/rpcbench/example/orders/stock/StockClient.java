package rpcbench.example.orders.stock;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import rpcbench.example.orders.stock.generated.Stock;

/** Calls the stock service, with one connection for each call in flight. A connection that fails is not used again. */
public final class StockClient {
    private final URI address;
    private final Duration timeout;
    private final Queue<Stock.Client> idle = new ConcurrentLinkedQueue<>();

    public StockClient(String hostAndPort, Duration timeout) {
        this.address = URI.create("thrift://" + hostAndPort);
        this.timeout = timeout;
    }

    public List<Integer> levels(List<Long> products) {
        Stock.Client client = idle.poll();
        try {
            if (client == null) {
                client = connect();
            }
            List<Integer> levels = client.levels(products);
            idle.add(client);
            return levels;
        } catch (TException e) {
            if (client != null) {
                client.getInputProtocol().getTransport().close();
            }
            throw new IllegalStateException("the stock service failed: " + e.getMessage());
        }
    }

    private Stock.Client connect() throws TException {
        TTransport transport = new TFramedTransport(
                new TSocket(new TConfiguration(), address.getHost(), address.getPort(), (int) timeout.toMillis()));
        transport.open();
        return new Stock.Client(new TBinaryProtocol(transport));
    }
}
