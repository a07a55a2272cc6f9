package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.zip.ZipOutputStream;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.thrift.TMultiplexedProcessor;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TMultiplexedProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportFactory;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.example.ShopHandler;
import rpcbench.example.generated.Currency;
import rpcbench.example.generated.NotFound;
import rpcbench.example.generated.Order;
import rpcbench.example.generated.Payment;
import rpcbench.example.generated.Price;
import rpcbench.example.generated.Shop;
import rpcbench.load.Driver;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.record.CallQueue;
import rpcbench.load.record.ConnectionDecoder;
import rpcbench.load.record.DubboDecoder;
import rpcbench.load.record.RecordedApi;
import rpcbench.load.record.RecordedIdl;
import rpcbench.load.record.Recording;
import rpcbench.load.record.ThriftDecoder;
import rpcbench.load.service.TargetPreparer;
import rpcbench.load.service.ThriftEncoders;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.runner.record.RecordingRelay;
import rpcbench.wire.DubboSetup;

/** Records the libraries' own clients through the relay, replays the file, and compares what the server was given each time. */
@Timeout(120)
public class RecordingRelayTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Path IDL = Product.CHECKOUT.resolve("example/src/main/thrift/shop.thrift");

    private final List<List<Object>> received = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private Recording recording;
    private CallQueue calls;

    @TempDir
    Path folder;

    /** A user's interface. */
    public interface Carts {
        String save(Cart cart, long shop, List<Line> more);

        int count();
    }

    /** A second one on the same port. */
    public interface Notes {
        void add(String text);
    }

    /** A state of a cart. */
    public enum State {
        NEW,
        PAID
    }

    /** A line of a cart. */
    public static class Line implements Serializable {
        private static final long serialVersionUID = 1L;
        public BigDecimal price = new BigDecimal("19.90");
        public short quantity = 3;
    }

    /** Stands where its superclass is declared. */
    public static class Gift extends Line {
        private static final long serialVersionUID = 1L;
        public String greeting;
    }

    /** Has a field of each common kind. */
    public static class Cart implements Serializable {
        private static final long serialVersionUID = 1L;
        public State state;
        public Date created;
        public LocalDate day;
        public Map<Long, Line> lines;
        public Set<String> tags;
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : running) {
            each.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"framed, binary, ''", "framed, compact, shop", "buffered, binary, shop", "buffered, compact, ''"})
    void aStockThriftClientsCallsArriveAgain(String transport, String protocol, String multiplex) throws Exception {
        TProtocolFactory protocols =
                protocol.equals("binary") ? new TBinaryProtocol.Factory() : new TCompactProtocol.Factory();
        TTransportFactory transports =
                transport.equals("framed") ? new TFramedTransport.Factory() : new TTransportFactory();
        int port = serveShop(protocols, transports, multiplex);
        RecordedIdl idl = new RecordedIdl(ThriftEncoders.idl(
                Target.of("thrift://a:1").with(TargetKey.IDL, List.of(IDL.toString())), TargetFiles.onDisk()));
        Order order = new Order()
                .setId(new UUID(7, 9))
                .setQuantities(Map.of(Long.MAX_VALUE, (short) -2))
                .setPayment(Payment.voucher(new Price(5, Currency.EUR)))
                .setDiscount(0.1)
                .setLabels(Map.of(new Price(1, Currency.EUR), "\u5f20\n\""));

        try (RecordingRelay relay = relay(port, () -> new ThriftDecoder(calls, idl));
                TTransport socket = transports.getTransport(new TSocket("127.0.0.1", relay.port()))) {
            socket.open();
            TProtocol wire = protocols.getProtocol(socket);
            Shop.Client client =
                    new Shop.Client(multiplex.isEmpty() ? wire : new TMultiplexedProtocol(wire, multiplex));
            client.track("seen");
            assertThat(client.place(order)).isEqualTo(order);
            assertThatThrownBy(() -> client.find(0)).isInstanceOf(NotFound.class);
            client.ping();
        }

        assertThat(idl.flags().contains("buffered")).isEqualTo(transport.equals("buffered"));
        assertThat(idl.flags().contains("compact")).isEqualTo(protocol.equals("compact"));
        assertReplayIsEqual(
                "url: 'thrift://127.0.0.1:%d', idl: '%s', transport: %s, protocol: %s"
                        .formatted(port, IDL, transport, protocol),
                "",
                4);
    }

    @ParameterizedTest
    @CsvSource({"hessian2, true, true", "fastjson2, true, true", "hessian2, false, false", "hessian2, false, true"})
    void theCallsOfDubbosOwnConsumerArriveAgain(String serialization, boolean recordedWithJar, boolean replayedWithJar)
            throws Exception {
        // Here the interfaces are on the class path, and so the jar is empty.
        Path jar = folder.resolve("api.jar");
        new ZipOutputStream(Files.newOutputStream(jar)).close();
        ModuleModel provider = module("provider");
        int port = Product.freePort();
        export(provider, Carts.class, port, serialization);
        export(provider, Notes.class, port, serialization);
        RecordedApi api = new RecordedApi(recordedWithJar ? List.of(jar) : List.of());
        Gift gift = new Gift();
        gift.greeting = "\u4f60\u597d";
        Cart cart = new Cart();
        cart.state = State.PAID;
        cart.created = new Date(1_709_172_930_123L);
        cart.day = LocalDate.of(2024, 2, 29);
        cart.lines = new HashMap<>(Map.of(7L, gift));
        cart.tags = new HashSet<>(Set.of("a"));

        try (RecordingRelay relay = relay(port, () -> new DubboDecoder(calls, api))) {
            ModuleModel consumer = module("consumer");
            Carts carts = refer(consumer, Carts.class, relay.port(), serialization);
            RpcContext.getClientAttachment().setAttachment("tenant", "north");
            assertThat(carts.save(cart, Long.MAX_VALUE, new ArrayList<>(List.of(new Line(), gift))))
                    .isEqualTo("saved");
            carts.count();
            refer(consumer, Notes.class, relay.port(), serialization).add(null);
        }

        assertThat(received.get(0)).contains("north");
        assertThat(api.flags().contains("fastjson2")).isEqualTo(serialization.equals("fastjson2"));
        LoadResult result = assertReplayIsEqual(
                "url: 'dubbo://127.0.0.1:" + port + "'" + (replayedWithJar ? ", api-jar: api.jar" : ""),
                ", serialization: " + serialization,
                3);
        assertThat(result.detail().methods().keySet()).anyMatch(name -> name.endsWith("Notes.add"));
    }

    @Test
    void bytesThatAreNotTheProtocolPassUnchangedAndAreCounted() throws Exception {
        byte[] junk = new byte[10_000];
        new Random(1).nextBytes(junk);
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
                RecordingRelay relay =
                        relay(server.getLocalPort(), () -> new DubboDecoder(calls, new RecordedApi(List.of())));
                Socket client = new Socket(LOOPBACK, relay.port());
                Socket served = server.accept()) {
            client.getOutputStream().write(junk);
            served.getOutputStream().write(served.getInputStream().readNBytes(junk.length));

            assertThat(client.getInputStream().readNBytes(junk.length)).isEqualTo(junk);
        }
        assertThat(calls.undecodedBytes()).isEqualTo(junk.length);
        assertThat(folder.resolve("calls.jsonl")).doesNotExist();
    }

    private RecordingRelay relay(int port, Supplier<ConnectionDecoder> decoders) {
        recording = new Recording(folder.resolve("calls.jsonl"), 100, 1 << 20);
        calls = new CallQueue(recording);
        return new RecordingRelay(
                new InetSocketAddress(LOOPBACK, 0), new InetSocketAddress(LOOPBACK, port), calls, decoders);
    }

    private LoadResult assertReplayIsEqual(String target, String moreKeys, int count) throws IOException {
        assertThat(recording.leftOut()).isEmpty();
        List<List<Object>> original = List.copyOf(received);
        received.clear();
        PlanReader reader = PlanReader.of(
                Files.writeString(
                        folder.resolve("plan.yaml"),
                        "matrix: {concurrency: 1, timeout: 20s" + moreKeys + "}\ntarget: {calls: calls.jsonl, " + target
                                + "}"),
                List.of(),
                null);
        Settings cell = reader.plan().cells().get(0);
        PreparedTarget prepared = new TargetPreparer(reader.targets().sources(), folder, null)
                .prepare(reader.targets().live().get(cell.text(Keys.TARGET)), cell, List.of());
        try (Driver driver =
                Driver.of(new LoadSpec(cell, List.of(), Duration.ZERO, null, count, 0, 1, false), prepared)) {
            LoadResult result = driver.drive(System.nanoTime()).result();
            assertThat(result.detail().examples()).isEmpty();
            assertThat(received)
                    .hasSize(count)
                    .usingRecursiveComparison()
                    .withStrictTypeChecking()
                    .withEqualsForType(Objects::equals, Order.class)
                    .isEqualTo(new CopyOnWriteArrayList<>(original));
            return result;
        }
    }

    /** Keeps each call's method and arguments, and a Dubbo call's tenant. */
    private <T> T keepingCalls(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.invoke(this, arguments);
                    }
                    received.add(Arrays.asList(
                            method.getName(),
                            arguments,
                            RpcContext.getServerAttachment().getAttachment("tenant")));
                    try {
                        return handler.invoke(self, method, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private int serveShop(TProtocolFactory protocols, TTransportFactory transports, String multiplex) throws Exception {
        TProcessor shop = new Shop.Processor<>(keepingCalls(
                Shop.Iface.class, (self, method, arguments) -> method.invoke(new ShopHandler(), arguments)));
        TMultiplexedProcessor named = new TMultiplexedProcessor();
        named.registerProcessor(multiplex, shop);
        TServerSocket socket = new TServerSocket(new InetSocketAddress(LOOPBACK, 0));
        TServer server = new TThreadPoolServer(new TThreadPoolServer.Args(socket)
                .processor(multiplex.isEmpty() ? shop : named)
                .protocolFactory(protocols)
                .transportFactory(transports));
        Threads.start("shop", server::serve);
        running.push(server::stop);
        return socket.getServerSocket().getLocalPort();
    }

    private ModuleModel module(String name) {
        ModuleModel module = DubboSetup.newModule(name);
        running.push(() -> DubboSetup.destroy(module));
        return module;
    }

    private <T> void export(ModuleModel module, Class<T> type, int port, String serialization) {
        ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel(), "dubbo", port);
        protocol.setHost(DubboSetup.host(LOOPBACK));
        protocol.setPreferSerialization(serialization);
        ServiceConfig<T> service = new ServiceConfig<>(module);
        service.setInterface(type);
        service.setRef(keepingCalls(
                type,
                (self, method, arguments) -> Map.of("save", "saved", "count", 1).get(method.getName())));
        service.setGroup("blue");
        service.setVersion("1.0");
        service.setProtocol(protocol);
        service.export();
    }

    private static <T> T refer(ModuleModel module, Class<T> type, int port, String serialization) {
        ReferenceConfig<T> reference = new ReferenceConfig<>(module);
        reference.setInterface(type);
        reference.setGroup("blue");
        reference.setVersion("1.0");
        reference.setTimeout(20_000);
        reference.setUrl(
                "dubbo://" + DubboSetup.host(LOOPBACK) + ":" + port + "?prefer.serialization=" + serialization);
        return reference.get();
    }
}
