package rpcbench.provider.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;
import rpcbench.wire.ThriftWire;

/** The server as its builder makes it, seen by libthrift's own client. */
@Timeout(60)
class WorkerModeTest {
    private static final String BLOCKS = "blocks";

    private final Semaphore mayFinish = new Semaphore(0);
    private final List<AutoCloseable> opened = new ArrayList<>();

    @AfterEach
    void closeAll() throws Exception {
        mayFinish.release(1000);
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void byDefault200CallsRunAtOnce1000WaitAndTheNextIsRejected() throws Exception {
        NettyThriftServer server = start(builder -> builder);
        for (Bench.Client client : List.of(connect(server), connect(server))) {
            for (int i = 0; i < 600; i++) {
                client.send_echo(BLOCKS);
            }
        }
        await().until(() -> server.runningCalls() == 200 && server.queuedCalls() == 1000);
        Bench.Client late = connect(server);

        assertThatThrownBy(() -> late.echo("one too many"))
                .isInstanceOf(TApplicationException.class)
                .hasMessage("rejected: all workers are busy and the queue is full");
        assertThat(server.rejectedCalls()).isEqualTo(1);

        mayFinish.release(1200);
        await().until(() -> server.runningCalls() + server.queuedCalls() == 0);
        assertThat(late.echo("the same connection")).isEqualTo("the same connection");
    }

    @Test
    void oneCallerIsNeverRejectedByOneWorkerWithNoQueue() throws Exception {
        Bench.Client client = connect(start(builder -> builder.workers(1).queue(0)));
        for (int i = 0; i < 300; i++) {
            assertThat(client.echo("call " + i)).isEqualTo("call " + i);
        }
    }

    @Test
    void aGracefulStopAnswersTheCallsThatHaveArrivedAndTakesNoMore() throws Exception {
        NettyThriftServer server = start(builder -> builder.workers(1));
        Bench.Client idle = connect(server);
        Bench.Client running = connect(server);
        Bench.Client queued = connect(server);
        assertThat(List.of(idle.echo("a"), running.echo("b"))).containsExactly("a", "b");
        running.send_echo(BLOCKS);
        await().until(() -> server.runningCalls() == 1);
        queued.send_echo("waited");
        await().until(() -> server.queuedCalls() == 1);

        CompletableFuture<Boolean> stopped = CompletableFuture.supplyAsync(() -> server.stop(Duration.ofSeconds(50)));

        assertThatThrownBy(idle::recv_echo).isInstanceOf(TTransportException.class);
        await().untilAsserted(() -> assertThatThrownBy(() -> new Socket(Endpoint.LOOPBACK, server.port()).close())
                .isInstanceOf(ConnectException.class));
        assertThat(stopped).isNotDone();
        mayFinish.release();
        assertThat(running.recv_echo()).isEqualTo(BLOCKS);
        assertThat(queued.recv_echo()).isEqualTo("waited");
        assertThat(stopped.get()).isTrue();
    }

    @Test
    void aGracefulStopGivesUpWhenItsTimeIsOver() throws Exception {
        NettyThriftServer server = start(builder -> builder);
        Bench.Client client = connect(server);
        client.send_echo(BLOCKS);
        await().until(() -> server.runningCalls() == 1);

        assertThat(server.stop(Duration.ofMillis(50))).isFalse();
        assertThatThrownBy(client::recv_echo).isInstanceOf(TTransportException.class);
    }

    /** A lone call's worker writes its own reply, and must never mix its bytes with those that the event loop writes. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void loneAndPipelinedCallsOfAnySizeAreAnsweredWhole(boolean inOrder) throws Exception {
        Bench.Client client = connect(start(builder -> builder.repliesInOrder(inOrder)));
        TProtocol in = client.getInputProtocol();
        Random random = new Random(1);
        for (int burst = 0, sequence = 0; burst < 150; burst++) {
            Map<Integer, String> sent = new HashMap<>();
            int next = sequence + 1;
            for (int calls = 1 + random.nextInt(3); calls > 0; calls--) {
                String payload =
                        Payloads.of(sent.isEmpty() && burst % 25 == 7 ? 3 << 20 : random.nextInt(30_000), burst);
                client.send_echo(payload);
                sent.put(++sequence, payload);
                Threads.sleep(Duration.ofNanos(random.nextInt(300_000)));
            }
            while (!sent.isEmpty()) {
                TMessage header = in.readMessageBegin();
                assertThat(!inOrder || header.seqid == next++).isTrue();
                assertThat(ThriftWire.readEcho(in, header).equals(sent.remove(header.seqid)))
                        .isTrue();
            }
        }
    }

    private NettyThriftServer start(UnaryOperator<NettyThriftServerBuilder> settings) {
        Bench.Iface handler = new Bench.Iface() {
            @Override
            public String echo(String payload) {
                if (payload.equals(BLOCKS)) {
                    mayFinish.acquireUninterruptibly();
                }
                return payload;
            }

            @Override
            public List<Item> echoItems(List<Item> items) {
                return items;
            }
        };
        NettyThriftServer server = settings.apply(NettyThriftServer.builder(new Bench.Processor<>(handler)))
                .address(new InetSocketAddress(Endpoint.LOOPBACK, 0))
                .start();
        opened.add(server);
        return server;
    }

    private Bench.Client connect(NettyThriftServer server) throws TException {
        TFramedTransport transport = new TFramedTransport(new TSocket(Endpoint.LOOPBACK, server.port()));
        transport.open();
        opened.add(transport);
        return new Bench.Client(new TBinaryProtocol(transport));
    }
}
