package rpcbench.provider.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;
import rpcbench.provider.Sockets;
import rpcbench.wire.ThriftWire;

@Timeout(60)
class NettyThriftServerTest {
    private static final int MAX_FRAME = 1 << 20;
    private static final List<String> LEAKS = new CopyOnWriteArrayList<>();

    private final ExecutorService workers = Executors.newFixedThreadPool(8, Threads.daemons("worker"));
    private final List<NettyThriftServer> servers = new ArrayList<>();
    private final AtomicInteger calls = new AtomicInteger();
    private final CountDownLatch othersDone = new CountDownLatch(2);

    static {
        ByteBufUtil.setLeakListener((type, records) -> LEAKS.add(records));
    }

    @AfterEach
    @AfterProperty
    void stopAndFindNoLeak() {
        servers.forEach(NettyThriftServer::close);
        workers.shutdown();
        System.gc();
        PooledByteBufAllocator.DEFAULT.ioBuffer().release();
        assertThat(LEAKS).isEmpty();
    }

    @Property(seed = "2", tries = 60)
    void framesSplitAndJoinedAnywhereAreAnsweredInOrder(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 9000) Integer> sizes,
            @ForAll long cuts,
            @ForAll Encoding encoding,
            @ForAll boolean inline)
            throws IOException {
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        for (int i = 0; i < sizes.size(); i++) {
            requests.write(ThriftWire.call(encoding, i, Payloads.of(sizes.get(i), i)));
            expected.write(ThriftWire.reply(encoding, i, Payloads.of(sizes.get(i), i)));
        }
        try (Socket socket = connect(server(encoding, inline, true))) {
            byte[] bytes = requests.toByteArray();
            Random random = new Random(cuts);
            for (int sent = 0, piece; sent < bytes.length; sent += piece) {
                piece = Math.min(bytes.length - sent, 1 + random.nextInt(random.nextBoolean() ? 5 : 6000));
                socket.getOutputStream().write(bytes, sent, piece);
                Thread.yield();
            }
            assertThat(socket.getInputStream().readNBytes(expected.size())).isEqualTo(expected.toByteArray());
        }
    }

    @Property(seed = "3", tries = 40)
    void anEmptyNegativeOrOversizedFrameClosesTheConnection(
            @ForAll @IntRange(min = 0) int amount, @ForAll boolean negative, @ForAll boolean inline)
            throws IOException {
        int length = negative ? -amount : Math.max(MAX_FRAME + 1, amount);
        byte[] reply = ThriftWire.reply(Encoding.BINARY, 1, "before");
        try (Socket socket = connect(server(Encoding.BINARY, inline, true))) {
            socket.getOutputStream().write(ThriftWire.call(Encoding.BINARY, 1, "before"));
            assertThat(socket.getInputStream().readNBytes(reply.length)).isEqualTo(reply);
            socket.getOutputStream().write(ByteBuffer.allocate(8).putInt(length).array());
            assertThat(Sockets.isClosedByPeer(socket)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pipelinedRequestsRunAtOnceAndAreAnsweredInTheOrderAskedFor(boolean inOrder) throws Exception {
        try (Socket socket = connect(server(Encoding.BINARY, false, inOrder))) {
            List<String> payloads = List.of("waits for the others", "other", "other");
            for (int i = 0; i < payloads.size(); i++) {
                socket.getOutputStream().write(ThriftWire.call(Encoding.BINARY, i, payloads.get(i)));
            }
            TProtocol in = new TBinaryProtocol(new TFramedTransport(new TSocket(socket)));
            List<Integer> order = new ArrayList<>();
            for (int i = 0; i < payloads.size(); i++) {
                TMessage header = in.readMessageBegin();
                assertThat(ThriftWire.readEcho(in, header)).isEqualTo(payloads.get(header.seqid));
                order.add(header.seqid);
            }
            assertThat(order.indexOf(0)).isEqualTo(inOrder ? 0 : 2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aClientThatDoesNotReadIsNotReadFromUntilItDoes(boolean inline) throws Exception {
        int total = 600;
        byte[] request = ThriftWire.call(Encoding.BINARY, 1, Payloads.of(100 << 10, 1));
        try (Socket socket = connect(server(Encoding.BINARY, inline, true))) {
            Future<?> writing = Executors.newSingleThreadExecutor(Threads.daemons("writer"))
                    .submit(() -> {
                        for (int i = 0; i < total; i++) {
                            socket.getOutputStream().write(request);
                        }
                        return null;
                    });
            await().during(Duration.ofSeconds(1)).until(() -> calls.get() > 0 && calls.get() < total / 2);
            socket.getInputStream()
                    .skipNBytes((long) total * ThriftWire.reply(Encoding.BINARY, 1, Payloads.of(100 << 10, 1)).length);
            writing.get();
            assertThat(calls).hasValue(total);
        }
    }

    @Test
    void theStalestUnfinishedFramesAreDroppedToMakeRoom() throws IOException {
        NettyThriftServer server = server(Encoding.BINARY, true, true);
        List<Socket> stalled = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            stalled.add(connect(server));
            stalled.get(i)
                    .getOutputStream()
                    .write(ByteBuffer.allocate(MAX_FRAME / 2).putInt(MAX_FRAME).array());
        }
        assertThat(Sockets.isClosedByPeer(stalled.get(0))).isTrue();
        String large = Payloads.of(MAX_FRAME - 100, 7);
        try (Socket socket = connect(server)) {
            socket.getOutputStream().write(ThriftWire.call(Encoding.BINARY, 1, large));
            byte[] reply = ThriftWire.reply(Encoding.BINARY, 1, large);
            assertThat(Arrays.equals(socket.getInputStream().readNBytes(reply.length), reply))
                    .isTrue();
        }
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    private NettyThriftServer server(Encoding encoding, boolean inline, boolean inOrder) {
        NettyThriftServer server = new NettyThriftServer(
                new Bench.Processor<>(new Bench.Iface() {
                    @Override
                    public String echo(String payload) {
                        return handle(payload);
                    }

                    @Override
                    public List<Item> echoItems(List<Item> items) {
                        return items;
                    }
                }),
                new InetSocketAddress(Endpoint.LOOPBACK, 0),
                new NettyThriftServer.Options(
                        ThriftWire.protocols(encoding),
                        1,
                        inline ? null : workers,
                        inOrder,
                        128,
                        MAX_FRAME,
                        4L * MAX_FRAME));
        servers.add(server);
        return server;
    }

    private String handle(String payload) {
        calls.incrementAndGet();
        if (payload.equals("other")) {
            othersDone.countDown();
        } else if (payload.equals("waits for the others")) {
            await().pollDelay(Duration.ofMillis(300)).until(() -> othersDone.getCount() == 0);
        }
        return payload;
    }

    private static Socket connect(NettyThriftServer server) throws IOException {
        Socket socket = new Socket(Endpoint.LOOPBACK, server.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(20_000);
        return socket;
    }
}
