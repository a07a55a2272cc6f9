package rpcbench.bench;

import org.HdrHistogram.Histogram;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import rpcbench.core.Endpoint;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.idl.generated.Bench;

/** The load generator that people write by hand: a thread and a stock blocking client for each connection. */
public final class StockClients {
    private StockClients() {}

    /** Takes the provider's URL, and the number of threads */
    public static void main(String[] arguments) {
        Endpoint target = Endpoint.parse(arguments[0]);
        for (int thread = 0; thread < Integer.parseInt(arguments[1]); thread++) {
            String payload = Payloads.of(1024, thread);
            Threads.start("caller", () -> call(target, payload));
        }
        Threads.sleep(ClientThreads.LIFETIME);
    }

    /** Like the generator, it checks each reply and records each latency. */
    private static void call(Endpoint target, String payload) {
        Histogram micros = new Histogram(2);
        try (TTransport transport = new TFramedTransport(new TSocket(target.host(), target.port()))) {
            transport.open();
            Bench.Client client = new Bench.Client(new TBinaryProtocol(transport));
            while (true) {
                long start = System.nanoTime();
                if (!client.echo(payload).equals(payload)) {
                    throw new TException("the reply was wrong");
                }
                micros.recordValue((System.nanoTime() - start) / 1000);
            }
        } catch (TException e) {
            ClientThreads.fail(e);
        }
    }
}
