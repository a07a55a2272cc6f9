package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import org.apache.thrift.TMultiplexedProcessor;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportFactory;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.example.ShopHandler;
import rpcbench.example.generated.NotFound;
import rpcbench.example.generated.Order;
import rpcbench.example.generated.Payment;
import rpcbench.example.generated.Product;
import rpcbench.example.generated.Shop;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.wire.ThriftWire;

/** Against libthrift's server and generated stubs. */
class ThriftTargetTest extends Targeted {
    private int maxFrameBytes = 16_384_000;

    private static final String IDL =
            "idl: " + Path.of("../../example/src/main/thrift/shop.thrift").toAbsolutePath() + ", ";

    private final TProcessor processor = new Shop.Processor<>(new ShopHandler() {
        @Override
        public Product find(long id) throws NotFound {
            received.add(id);
            return super.find(id);
        }

        @Override
        public Order place(Order order) {
            received.add(order);
            return order;
        }

        @Override
        public void track(String event) {
            received.add(event);
        }

        @Override
        public void ping() {
            received.add("ping");
        }
    });

    @ParameterizedTest
    @CsvSource({
        "binary, framed, false, false",
        "compact, framed, true, true",
        "binary, buffered, true, false",
        "compact, buffered, false, true"
    })
    void theServerGetsExactlyTheMixThatWasAskedFor(String protocol, String transport, boolean multiplexed, boolean tls)
            throws Exception {
        Files.writeString(folder.resolve("ids.jsonl"), "\ufeff{\"id\": 1}\r\n\r\n{\"id\": 2}\r\n{\"id\": 0}");
        String card = "c".repeat(300_000);
        Files.writeString(folder.resolve("order.json"), "{\"order\": {\"payment\": {\"card\": \"" + card + "\"}}}");
        String url = serve(Words.parse(Encoding.class, protocol), transport.equals("framed"), multiplexed, tls);

        LoadResult result = load(
                url + IDL
                        + "protocol: %s, transport: %s, %s%s"
                                .formatted(
                                        protocol,
                                        transport,
                                        multiplexed ? "multiplex: shop, " : "",
                                        tls ? "tls: true, cacert: " + CERTIFICATE + ", " : "")
                        + "mix: [{method: find, weight: 3, data: '@ids.jsonl'}, {method: Shop.place, data: '@order.json', expect: /store=7}, {method: Shop.ping}, {method: track, data: {event: seen}}]",
                60,
                "pipeline=3");

        await().until(() -> received.size() >= 60);
        Order order = new Order().setPayment(Payment.card(card)).setStore(7);
        assertThat(received.stream().collect(Collectors.groupingBy(call -> call, Collectors.counting())))
                .isEqualTo(Map.of(1L, 10L, 2L, 10L, 0L, 10L, order, 10L, "ping", 10L, "seen", 10L));
        assertThat(result.ok()).isEqualTo(50);
        assertThat(result.detail().exceptions()).containsOnly(entry("NotFound", 10L));
        assertThat(result.detail().methods().get("find"))
                .matches(find -> find.ok() == 20
                        && find.failed() == 10
                        && find.latency().histogram().getTotalCount() == 20);
    }

    @Test
    void onceShowsTheReplyAndAnExpectationCanFailIt() throws Exception {
        String find = serve(Encoding.BINARY, true, false, false) + IDL + "method: Shop.find, data: {id: 3}, ";

        assertThat(once(find + "expect: [/price/currency=EUR, /id=3.0, '/tags=[\"new\"]', '/name=\"product 3\"']")
                        .ok())
                .isOne();
        assertThat(Json.MAPPER.readTree(printed.get(0)).at("/price/amount").asInt())
                .isEqualTo(300);
        assertThat(load(find + "expect: /id=4", 5).errors()).containsOnly(entry(FailureKind.BAD_REPLY, 5L));
        assertThat(load(find + "expect: /nothing=null", 5).errors()).containsOnly(entry(FailureKind.BAD_REPLY, 5L));
    }

    @Test
    void dataThatDoesNotFitIsRefusedBeforeAnyCall() throws Exception {
        Files.writeString(folder.resolve("ids.jsonl"), "{\"id\": 1}\n\n{\"id\": true}\n");
        String find = serve(Encoding.BINARY, true, false, false) + IDL + "method: Shop.find, data: '@ids.jsonl'";

        assertThatThrownBy(() -> load(find, 5))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ids.jsonl:3: at /id: expected a whole number");
        assertThat(received).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "compact, true, false, it answers with --protocol compact",
        "binary, false, false, it answers with --transport buffered",
        "binary, true, true, it answers with --tls"
    })
    void aServerThatSpeaksAnotherWayIsDiagnosed(String protocol, boolean framed, boolean tls, String diagnosis)
            throws Exception {
        LoadResult result = load(
                serve(Words.parse(Encoding.class, protocol), framed, false, tls) + IDL + "method: Shop.ping",
                2,
                "timeout=300ms");

        assertThat(result.detail().diagnosis()).isEqualTo(diagnosis);
        assertThat(received).isEmpty();
    }

    @Test
    void aRequestPastTheServersFrameLimitIsBlamedOnItsSize() throws Exception {
        maxFrameBytes = 1000;

        LoadResult result = load(
                serve(Encoding.BINARY, true, false, false) + IDL + "method: Shop.search, data: {words: "
                        + "x".repeat(2000) + "}",
                2);

        assertThat(result.detail().diagnosis()).contains("frame limit");
    }

    @Test
    void noProbeStartsWithWhatAnOldServerWouldTakeForAHugeLength() throws Exception {
        ServerSocket mute = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        servers.add(mute);
        Threads.start("mute", () -> {
            while (!mute.isClosed()) {
                try (Socket client = mute.accept()) {
                    received.add(new DataInputStream(client.getInputStream()).readInt());
                } catch (IOException closed) {
                    // The test has ended, or the client sent nothing.
                }
            }
        });

        LoadResult result = load("url: 'thrift://127.0.0.1:" + mute.getLocalPort() + "', " + IDL + "method: ping", 2);

        assertThat(result.detail().diagnosis()).contains("needs --tls");
        assertThat(received).hasSizeGreaterThan(2).allMatch(length -> (int) length < 1000);
    }

    @Test
    void onlyAHeartbeatShowsThatAConnectionWaitsForAThread() throws Exception {
        String ping = serve(Encoding.BINARY, true, false, false) + IDL + "method: Shop.ping";

        IdleConnectionCounts beating =
                hold(ping, 20, Duration.ofMillis(50), held -> held.heartbeats().ok() > 40, "timeout=2s");

        assertThat(beating.open()).isEqualTo(8);
        assertThat(beating.neverOpened()).containsOnly(entry(FailureKind.TIMEOUT, 12L));
        assertThat(hold(ping, 20, null, held -> true).open()).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({"binary, framed, ''", "compact, buffered, ''", "compact, framed, ', gift: {{gift}}'"})
    void aVariableTakesTheTypeOfItsField(String protocol, String transport, String more) throws Exception {
        Files.writeString(
                folder.resolve("a.csv"),
                "card,off,gift,currency\n\"" + VariablesTest.AWKWARD.replace("\"", "\"\"")
                        + "\",0.5,TRUE,EUR\n007,2,true,USD\n");
        String url = serve(Words.parse(Encoding.class, protocol), transport.equals("framed"), false, false);

        LoadResult result = load(
                url + IDL + "protocol: " + protocol + ", transport: " + transport
                        + ", csv: a.csv, vars: [n=sequence:100, u=uuid], method: place, expect: '/store={{n}}', data: {order: {id: {{u}}, payment: {card: {{card}}}, accepted: [{{currency}}], discount: '{{off}}', store: '{{n}}'"
                        + more + "}}",
                100);

        assertThat(result.ok()).isEqualTo(100);
        List<Order> orders = received.stream().map(Order.class::cast).toList();
        assertThat(orders).extracting(Order::getId).doesNotHaveDuplicates();
        assertThat(orders).extracting(Order::getStore).hasSize(100).doesNotHaveDuplicates();
        assertThat(orders)
                .extracting(order -> order.getStore() % 2
                        + order.getPayment().getCard()
                        + order.getDiscount()
                        + order.getAccepted()
                        + order.isGift())
                .containsOnly("0" + VariablesTest.AWKWARD + "0.5[EUR]true", "10072.0[USD]true");
    }

    @Test
    void aValueThatDoesNotFitIsRefusedBeforeAnyLoadWithItsRow() throws Exception {
        Files.writeString(folder.resolve("a.csv"), "name,id\na,1\n\nb,twelve\n");
        String url = serve(Encoding.BINARY, true, false, false) + IDL;

        assertThatThrownBy(() -> load(url + "csv: a.csv, method: find, data: {id: {{id}}}", 1))
                .hasMessageContainingAll("a.csv: row 4, column id", "at /id: expected a whole number")
                .hasMessageNotContaining("twelve");
        assertThatThrownBy(
                        () -> load(url + "vars: 'p=random:1..128', method: place, data: {order: {priority: {{p}}}}", 1))
                .hasMessageContainingAll("fits an i8", "{{p}}");
        assertThat(received).isEmpty();
    }

    @Test
    void aDeclaredExceptionCanBeAGoodAnswer() throws Exception {
        LoadResult result = load(
                serve(Encoding.BINARY, true, false, false) + IDL
                        + "vars: id=sequence:991, method: find, data: {id: {{id}}}, expect: '/id={{id}}', expect-exception: NotFound",
                30);

        assertThat(result.ok()).isEqualTo(30);
        assertThat(result.latency().histogram().getTotalCount()).isEqualTo(30);
        assertThat(result.detail()
                        .replies()
                        .outcomes()
                        .get("NotFound")
                        .requests()
                        .ok())
                .isEqualTo(20);
    }

    private String serve(Encoding encoding, boolean framed, boolean multiplexed, boolean tls) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(tls ? keys().getKeyManagers() : null, null, null);
        ServerSocket socket = (tls ? context.getServerSocketFactory() : ServerSocketFactory.getDefault())
                .createServerSocket(0, 100, InetAddress.getLoopbackAddress());
        TMultiplexedProcessor several = new TMultiplexedProcessor();
        several.registerProcessor("shop", processor);
        TServer server = new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(socket))
                .executorService(Executors.newFixedThreadPool(8, Threads.daemons("shop")))
                .processor(multiplexed ? several : processor)
                .protocolFactory(ThriftWire.protocols(encoding))
                .transportFactory(framed ? new TFramedTransport.Factory(maxFrameBytes) : new TTransportFactory()));
        Threads.start("serve", server::serve);
        servers.add(server::stop);
        return "url: 'thrift://127.0.0.1:" + socket.getLocalPort() + "', ";
    }
}
