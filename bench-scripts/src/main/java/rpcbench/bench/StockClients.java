package rpcbench.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import rpcbench.idl.generated.Bench;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Payloads;
import rpcbench.wire.Threads;
import rpcbench.wire.control.PeerException;

/** The load generator that people write by hand: a thread and a stock blocking client for each connection. */
final class StockClients {
    private StockClients() {}

    /** Returns the number of calls. Like the generator, it checks each reply and records each latency. */
    static long run(Endpoint target, int threads, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        List<CompletableFuture<Long>> callers = IntStream.range(0, threads)
                .mapToObj(index -> CompletableFuture.supplyAsync(
                        () -> call(target, Payloads.of(1024, index), end), task -> Threads.start("caller", task)))
                .toList();
        return callers.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long call(Endpoint target, String payload, long endNanos) {
        Histogram micros = new Histogram(2);
        try (TTransport transport = new TFramedTransport(new TSocket(target.host(), target.port()))) {
            transport.open();
            Bench.Client client = new Bench.Client(new TBinaryProtocol(transport));
            for (long start = System.nanoTime(); start - endNanos < 0; start = System.nanoTime()) {
                if (!client.echo(payload).equals(payload)) {
                    throw new PeerException("a reply was wrong");
                }
                micros.recordValue((System.nanoTime() - start) / 1000);
            }
            return micros.getTotalCount();
        } catch (TException e) {
            throw new PeerException("a call failed: " + e.getMessage());
        }
    }
}
