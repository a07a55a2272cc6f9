package rpcbench.report;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.dubbo.config.ConsumerConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.core.settings.ClientKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;
import rpcbench.idl.EchoService;
import rpcbench.idl.generated.Bench;
import rpcbench.idl.generated.Item;
import rpcbench.report.PastedCode.Client;
import rpcbench.report.PastedCode.Server;
import rpcbench.wire.DubboSetup;
import tools.jackson.databind.JsonNode;

/** What a report offers to paste, compiled and run: the client's snippet against the server's. */
@Timeout(120)
class SnippetsTest {
    private static final int CALLERS = 500;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Threads.daemons("caller"));

    /** Each server gets 500 connections from a client that has one for each caller, and each client gets 500 callers. */
    private static final List<String> PAIRS = List.of(
            "server=hsha client=thread-local workers=200 queue=1000",
            "server=threaded-selector client=thread-local protocol=compact",
            "server=thread-pool client=thread-local workers=1000 queue=0",
            "server=thread-pool client=per-call defaults=library backlog=1024",
            "server=nonblocking client=thread-local",
            "server=simple client=per-call",
            "server=netty client=thread-local dispatch=workers workers=200 queue=1000 max-queue-wait=1m",
            "server=netty client=pooled pool-size=500 dispatch=event-loop",
            "server=netty client=multiplexed dispatch=workers connections=2 reply-order=any protocol=compact",
            "server=hsha client=multiplexed connections=8 retries=1",
            "server=hsha client=pooled validate=true min-idle=2 protocol=compact",
            "server=hsha client=shared-locked",
            "server=hsha client=thread-local threads=virtual",
            "server=thread-pool-virtual client=thread-local workers=1000",
            "server=netty client=thread-local threads=virtual");

    private static final List<String> IMPATIENT = Stream.of(
                    "pooled pool-size=1", "per-call", "thread-local", "shared-locked", "multiplexed")
            .map(client -> "server=netty dispatch=workers reply-order=any timeout=300ms client=" + client)
            .toList();

    private static final List<String> SMALL = Stream.of("hsha", "threaded-selector", "netty dispatch=workers")
            .map(server -> "client=per-call workers=1 queue=1 server=" + server)
            .toList();

    private static PastedCode pasted;

    private final Semaphore mayFinish = new Semaphore(0);
    private final BlockingEcho handler = new BlockingEcho();

    /** Sleeps for a millisecond; or, given "held", until the test lets it go. */
    private final class BlockingEcho implements Bench.Iface, EchoService {
        @Override
        public String echo(String payload) {
            if (payload.equals("held")) {
                mayFinish.acquireUninterruptibly();
            }
            Threads.sleep(Duration.ofMillis(1));
            return payload;
        }

        @Override
        public List<Item> echoItems(List<Item> items) {
            return items;
        }
    }

    @BeforeAll
    static void compile(@TempDir Path folder) throws Exception {
        pasted = new PastedCode(
                Stream.of(pairs(), IMPATIENT, SMALL)
                        .flatMap(List::stream)
                        .flatMap(keys -> snippets(keys).stream())
                        .distinct()
                        .toList(),
                folder);
    }

    @AfterAll
    static void stopCallers() {
        THREADS.shutdownNow();
    }

    static List<String> pairs() {
        return PAIRS.stream()
                .filter(keys -> cell(keys).minimumJava() <= Runtime.version().feature())
                .toList();
    }

    @Test
    void everyThriftServerAndEveryClientThatHasASnippetIsRun() {
        assertThat(PAIRS.stream().map(keys -> cell(keys).get(Keys.SERVER)))
                .containsAll(Stream.of(ServerKind.values())
                        .filter(ServerKind::isThrift)
                        .toList());
        assertThat(PAIRS.stream().map(keys -> cell(keys).get(Keys.CLIENT)))
                .containsAll(Stream.of(ClientKind.values())
                        .filter(kind -> !ClientSnippets.of(Settings.DEFAULTS.with(Keys.CLIENT, kind))
                                .isEmpty())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void fiveHundredCallersAreAllAnsweredByAHandlerThatBlocks(String keys) throws Exception {
        try (Server server = server(keys)) {
            allAreAnswered(client(keys, server));
        }
    }

    @ParameterizedTest
    @FieldSource("IMPATIENT")
    void afterATimeOutTheNextCallDoesNotGetTheLateReply(String keys) throws Exception {
        try (Server server = server(keys)) {
            Client client = client(keys, server);
            assertThatThrownBy(() -> client.echo("held")).isInstanceOf(TTransportException.class);
            mayFinish.release();

            assertThat(await().pollInSameThread()
                            .ignoreException(TTransportException.class)
                            .until(() -> client.echo("next"), reply -> true))
                    .isEqualTo("next");
        }
    }

    @ParameterizedTest
    @FieldSource("SMALL")
    void aCallThatFindsTheQueueFullFailsAtOnce(String keys) throws Exception {
        try (Server server = server(keys)) {
            Client client = client(keys, server);
            List<Future<String>> calls = Stream.generate(() -> THREADS.submit(() -> client.echo("held")))
                    .limit(3)
                    .toList();
            await().atMost(Duration.ofSeconds(40)).until(() -> calls.stream().anyMatch(Future::isDone));
            Future<String> rejected =
                    calls.stream().filter(Future::isDone).findAny().orElseThrow();
            mayFinish.release(2);

            assertThatThrownBy(rejected::get).hasCauseInstanceOf(TException.class);
            for (Future<String> call : calls) {
                assertThat(call == rejected || call.get().equals("held")).isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " defaults=library",
                " workers=unbounded dubbo-pool=eager",
                " threads=virtual",
                " workload=sleep:1ms"
            })
    void noSnippetHasAQueueOrAPoolWithNoBoundAndEachSaysWhatItIsNotFor(String more) {
        for (ServerKind kind : ServerKind.values()) {
            assertThat(snippets("server=" + Keys.SERVER.syntax().format(kind) + more))
                    .allSatisfy(snippet -> assertThat(snippet)
                            .containsIgnoringCase("do not use it")
                            .doesNotContain(
                                    "2147483647",
                                    "LinkedBlockingQueue<>()",
                                    "newCachedThreadPool",
                                    "newFixedThreadPool"));
        }
    }

    @Test
    void aQueueThatWasMeasuredWithNoBoundHoldsAllTheCellsCallers() {
        assertThat(snippets("server=hsha concurrency=5000").get(0))
                .contains("LinkedBlockingQueue<>(5000)", "measured with no bound");
        assertThat(snippets("server=hsha concurrency=5000 queue=7").get(0))
                .contains("LinkedBlockingQueue<>(7)")
                .doesNotContain("no bound");
        assertThat(snippets("server=thread-pool").get(0)).contains("SynchronousQueue", "more than 64 open connections");
    }

    /** Triple's snippet rules out hundreds of callers in one consumer, so they are spread over several. */
    @ParameterizedTest
    @CsvSource({"server=dubbo connections=500 workers=200 queue=1000, 1", "server=triple, 10"})
    void dubboAnswersFiveHundredCallersWithItsApplicationYml(String keys, int consumers) throws Exception {
        ModuleModel module = configuredBy(keys);
        List<ModuleModel> calling =
                Stream.generate(() -> configuredBy(keys)).limit(consumers).toList();
        try {
            ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel());
            protocol.refresh();
            String host = DubboSetup.host(InetAddress.getLoopbackAddress());
            protocol.setHost(host);
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                protocol.setPort(free.getLocalPort());
            }
            ServiceConfig<EchoService> service = new ServiceConfig<>(module);
            service.setInterface(EchoService.class);
            service.setRef(handler);
            service.setProtocol(protocol);
            service.setScope("remote");
            service.export();
            String url = "%s://%s:%d".formatted(protocol.getName(), host, protocol.getPort());
            List<EchoService> references =
                    calling.stream().map(each -> reference(each, url)).toList();
            AtomicInteger calls = new AtomicInteger();

            assertThat(protocol.getQueues()).isEqualTo(1000);
            references.forEach(each -> assertThat(each.echo("first")).isEqualTo("first"));
            allAreAnswered(payload ->
                    references.get(calls.getAndIncrement() % consumers).echo(payload));
        } finally {
            calling.forEach(DubboSetup::destroy);
            DubboSetup.destroy(module);
        }
    }

    private static EchoService reference(ModuleModel module, String url) {
        ConsumerConfig consumer = new ConsumerConfig(module);
        consumer.refresh();
        ReferenceConfig<EchoService> reference = new ReferenceConfig<>(module);
        reference.setInterface(EchoService.class);
        reference.setConsumer(consumer);
        reference.setUrl(url);
        return reference.get();
    }

    @Test
    void onlyTriplesSnippetWarnsOfAFullConnection() {
        assertThat(snippets("server=triple threads=virtual").get(0)).contains("64 KB of replies");
        assertThat(snippets("server=dubbo").get(0)).doesNotContain("64 KB of replies");
    }

    @Test
    void dubboReadsItsApplicationYmlAsTheCellHadIt() {
        ModuleModel module =
                configuredBy("server=dubbo dubbo-dispatcher=message dubbo-pool=eager retries=1 workers=7 queue=9"
                        + " selectors=3 serialization=fastjson2 timeout=2s connections=4");
        try {
            ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel());
            ConsumerConfig consumer = new ConsumerConfig(module);
            protocol.refresh();
            consumer.refresh();

            assertThat(List.of(
                            protocol.getDispatcher(),
                            protocol.getThreadpool(),
                            protocol.getThreads(),
                            protocol.getQueues(),
                            protocol.getIothreads(),
                            protocol.getPreferSerialization()))
                    .containsExactly("message", "eager", 7, 9, 3, "fastjson2");
            assertThat(List.of(consumer.getTimeout(), consumer.getRetries(), consumer.getConnections()))
                    .containsExactly(2000, 1, 4);
        } finally {
            DubboSetup.destroy(module);
        }
    }

    /** Each caller keeps its thread, and so its connection, until all have been answered. */
    private static void allAreAnswered(Client client) throws Exception {
        CountDownLatch answered = new CountDownLatch(CALLERS);
        List<String> payloads =
                IntStream.range(0, CALLERS).mapToObj(caller -> "call " + caller).toList();
        List<Future<String>> replies = payloads.stream()
                .map(payload -> THREADS.submit(() -> {
                    try {
                        return client.echo(payload);
                    } finally {
                        answered.countDown();
                        answered.await();
                    }
                }))
                .toList();
        for (int caller = 0; caller < CALLERS; caller++) {
            assertThat(replies.get(caller).get()).isEqualTo(payloads.get(caller));
        }
    }

    private static ModuleModel configuredBy(String keys) {
        ModuleModel module = DubboSetup.newModule("pasted");
        JsonNode yaml = Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build())
                .loadFromString(snippets(keys).get(0)));
        Map<String, String> properties =
                module.getApplicationModel().modelEnvironment().getAppConfigMap();
        yaml.path("dubbo")
                .forEachEntry((section, values) -> values.forEachEntry(
                        (name, value) -> properties.put("dubbo." + section + "." + name, value.asString())));
        return module;
    }

    private Server server(String keys) throws ReflectiveOperationException {
        return pasted.server(snippets(keys).get(0), new Bench.Processor<>(handler));
    }

    private static Client client(String keys, Server server) throws ReflectiveOperationException {
        return pasted.client(snippets(keys).get(1), server.port());
    }

    private static List<String> snippets(String keys) {
        return List.copyOf(Snippets.of(cell(keys)).values());
    }

    /** The limits on time are long unless the keys set them, since the machine may be busy. */
    private static Settings cell(String keys) {
        return Settings.of(Stream.of(("timeout=1m pool-wait=1m " + keys).split(" "))
                        .map(pair -> pair.split("=", 2))
                        .collect(toMap(pair -> pair[0], pair -> pair[1], (earlier, later) -> later)))
                .resolved();
    }
}
