package rpcbench.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.Endpoint;
import rpcbench.core.Json;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.core.Words;
import rpcbench.core.settings.ServerKind;

/**
 * The rows that compare the generator and the clients with other programs that make calls.
 *
 * @param nginxPort where nginx speaks HTTP/1.1; it speaks HTTP/2 on the next port
 */
record ClientRows(Programs programs, int nginxPort) {
    private static final String OURS = "ours";
    private static final int PAGES = 100;
    private static final String FIXED = Payloads.of(1024, 0);
    private static final AtomicLong STATUS_REQUESTS = new AtomicLong();

    List<Comparison> http() throws IOException {
        String url = "http://127.0.0.1:" + nginxPort + "/";
        try (ClientRivals rivals = new ClientRivals(this::nginxRequests, () -> 0, programs.scratch())) {
            Samples samples = rivals.add(OURS, programs.generator(url, "-c", "64"))
                    .add("wrk", List.of("wrk", "-t1", "-c64", "-d10m", "--timeout", "1m", url))
                    .add("h2load", List.of("h2load", "--h1", "-c64", "-D600", url))
                    .measure();
            String title = "generator, HTTP/1.1 against nginx, 64 connections";
            return List.of(samples.compare(title, OURS, "wrk", 1.1), samples.compare(title, OURS, "h2load", 1.1));
        }
    }

    List<Comparison> http2() throws IOException {
        String url = "http://127.0.0.1:" + (nginxPort + 1) + "/";
        try (ClientRivals rivals = new ClientRivals(this::nginxRequests, () -> 0, programs.scratch())) {
            return List.of(rivals.add(OURS, programs.generator(url, "--http2", "-c", "4", "--pipeline", "16"))
                    .add("h2load", List.of("h2load", "-c4", "-m16", "-D600", url))
                    .measure()
                    .compare("generator, HTTP/2 against nginx, 4 connections x 16 streams", OURS, "h2load", 1));
        }
    }

    List<Comparison> thrift() throws IOException {
        String url = nettyUrl();
        return List.of(pair(
                "generator, Thrift, 1k, 32 connections",
                netty(),
                programs.generator(url, "-c", "32"),
                "threads on stock clients",
                Programs.java(StockClients.class, url, "32"),
                1.5));
    }

    /** Pipelined, so that the system calls do not hide what the generator itself does. */
    List<Comparison> idl() throws IOException {
        String url = nettyUrl();
        List<String> builtIn = programs.generator(url, "-c", "4", "--pipeline", "16");
        return List.of(pair(
                "generator, echo from its IDL, 1k, 4 connections x 16 pipelined",
                netty(),
                withData(withIdl(builtIn), FIXED),
                "the built-in echo",
                builtIn,
                0.9));
    }

    List<Comparison> variables() throws IOException {
        List<String> thrift = withIdl(programs.generator(nettyUrl(), "-c", "32"));
        Comparison overThrift = pair(
                "generator with a sequence, Thrift, 1k, 32 connections",
                netty(),
                withSequence(thrift),
                "a fixed request",
                withData(thrift, FIXED),
                0.8);
        List<String> http = programs.generator("http://127.0.0.1:" + nginxPort + "/", "-c", "32");
        try (ClientRivals rivals = new ClientRivals(this::nginxRequests, () -> 0, programs.scratch())) {
            return List.of(
                    overThrift,
                    rivals.add(OURS, withSequence(http))
                            .add("a fixed request", withData(http, FIXED))
                            .measure()
                            .compare(
                                    "generator with a sequence, HTTP, 1k, 32 connections",
                                    OURS,
                                    "a fixed request",
                                    0.8));
        }
    }

    /** The field is the reply's last. A check of the whole reply has to build all of it as a tree. */
    List<Comparison> expect() throws IOException {
        String item =
                "{\"id\":%d,\"name\":\"product %1$d\",\"price\":19.90,\"tags\":[\"new\",\"sale\"],\"inStock\":true}";
        for (int page = 1; page <= PAGES; page++) {
            Files.writeString(
                    programs.scratch().resolve("large-" + page + ".json"),
                    IntStream.range(1000 + page, 3500 + page)
                            .mapToObj(item::formatted)
                            .collect(Collectors.joining(",", "{\"data\":[", "],\"code\":0}")));
        }
        String url = "http://127.0.0.1:" + nginxPort + "/large-%s.json";
        List<String> same = programs.generator(url.formatted(1), "-c", "8");
        List<String> changing =
                programs.generator(url.formatted("{{page}}"), "-c", "8", "--var", "page=random:1.." + PAGES);
        String title = "generator with --expect on 200 KB of JSON that %s, 8 connections";
        String repeated = "the same reply each time";
        String tree = "the reply read as a tree";
        try (ClientRivals rivals = new ClientRivals(this::nginxRequests, () -> 0, programs.scratch())) {
            // The slowest warms first, so that the others do not time out while they wait for it.
            var measured = rivals.add(tree, with(changing, "--expect", "!=null"))
                    .add(OURS, with(changing, "--expect", "/code=0"))
                    .add(repeated, with(same, "--expect", "/code=0"))
                    .measure();
            return List.of(
                    measured.compare(title.formatted("changes"), OURS, tree, 3),
                    measured.compare(title.formatted("stays the same"), repeated, tree, 3));
        }
    }

    /** Against one call of the same size that is sent again and again. */
    List<Comparison> replay() throws IOException {
        String title = "generator replaying 100,000 calls, %s, 1k, 32 callers";
        String rival = "a fixed request";
        List<String> thrift = withIdl(programs.generator(nettyUrl(), "-c", "32"));
        Comparison overThrift = pair(
                title.formatted("Thrift"),
                netty(),
                withCalls(
                        thrift.subList(0, thrift.indexOf("--method")),
                        "{\"method\": \"Bench.echo\", \"data\": {\"payload\": \"%s\"}}"),
                rival,
                withData(thrift, FIXED),
                0.8);
        ControlledJvm provider = programs.unmeasuredProvider("dubbo selectors=1 workers=1 dubbo-dispatcher=direct");
        List<String> dubbo = programs.generator(
                provider.endpoint(Endpoint.Scheme.DUBBO), "-c", "32", "--interface", "rpcbench.idl.EchoService");
        Comparison overDubbo = pair(
                title.formatted("Dubbo"),
                provider,
                withCalls(dubbo, "{\"method\": \"echo\", \"types\": [\"String\"], \"data\": [\"%s\"]}"),
                rival,
                with(
                        dubbo,
                        "--method",
                        "echo",
                        "--types",
                        "String",
                        "--data",
                        Json.MAPPER.writeValueAsString(List.of(FIXED))),
                0.8);
        List<String> http = programs.generator("http://127.0.0.1:" + nginxPort + "/", "-c", "32");
        try (ClientRivals rivals = new ClientRivals(this::nginxRequests, () -> 0, programs.scratch())) {
            Samples overHttp = rivals.add(OURS, withCalls(http, "{\"path\": \"/\", \"data\": {\"payload\":\"%s\"}}"))
                    .add(rival, withData(http, FIXED))
                    .measure();
            return List.of(overThrift, overDubbo, overHttp.compare(title.formatted("HTTP"), OURS, rival, 0.8));
        }
    }

    List<Comparison> dubbo(ServerKind server, String payload) throws IOException {
        String model = Words.of(server);
        // With workers, the size of each batch of replies would depend on how the threads are scheduled.
        ControlledJvm provider = programs.unmeasuredProvider(
                model + " selectors=1 workers=1" + (server == ServerKind.DUBBO ? " dubbo-dispatcher=direct" : ""));
        String url = provider.endpoint(server.scheme()).toString();
        return List.of(pair(
                "generator, %s, %s, 32 calls on one connection".formatted(model, payload),
                provider,
                programs.generator(url, "-c", "1", "--pipeline", "32", "--payload", payload),
                "Dubbo's client",
                Programs.java(ClientThreads.class, url, "concurrency=32", "timeout=1m", "payload=" + payload),
                2));
    }

    List<Comparison> multiplexed() throws IOException {
        String url = nettyUrl();
        return List.of(pair(
                "multiplexed client, 1k, 64 callers",
                netty(),
                Programs.java(ClientThreads.class, url, "concurrency=64", "timeout=1m", "client=multiplexed"),
                "the pool",
                Programs.java(ClientThreads.class, url, "concurrency=64", "timeout=1m", "client=pooled"),
                1.5));
    }

    private Comparison pair(
            String title, ControlledJvm provider, List<String> ours, String rival, List<String> theirs, double target)
            throws IOException {
        try (ClientRivals rivals =
                new ClientRivals(provider::servedCalls, provider.process()::compilerNanos, programs.scratch())) {
            return rivals.add(OURS, ours).add(rival, theirs).measure().compare(title, OURS, rival, target);
        }
    }

    private List<String> withIdl(List<String> command) {
        Path idl = programs.launcher().resolveSibling("idl/src/main/thrift/bench.thrift");
        return with(command, "--idl", idl.toString(), "--method", "Bench.echo");
    }

    /** @param line a call, with a place for its payload */
    private List<String> withCalls(List<String> command, String line) throws IOException {
        Path file = programs.scratch().resolve("calls.jsonl");
        Files.write(
                file,
                IntStream.range(0, 100_000)
                        .mapToObj(n -> line.formatted("%01024d".formatted(n)))
                        .toList());
        return with(command, "--calls", file.toString());
    }

    private static List<String> withSequence(List<String> command) {
        return withData(with(command, "--var", "id=sequence:1000000000"), FIXED.substring(10) + "{{id}}");
    }

    private static List<String> withData(List<String> command, String payload) {
        return with(command, "--data", Json.MAPPER.writeValueAsString(Map.of("payload", payload)));
    }

    private static List<String> with(List<String> command, String... flags) {
        return Stream.concat(command.stream(), Stream.of(flags)).toList();
    }

    private ControlledJvm netty() {
        return programs.unmeasuredProvider(Programs.NETTY);
    }

    private String nettyUrl() {
        return netty().endpoint(Endpoint.Scheme.THRIFT).toString();
    }

    /** The third line of nginx's status page ends with its total of requests, those for that page included. */
    private long nginxRequests() {
        Threads.sleep(Duration.ofMillis(3));
        try (InputStream page =
                URI.create("http://127.0.0.1:" + nginxPort + "/status").toURL().openStream()) {
            String totals = new String(page.readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .toList()
                    .get(2)
                    .strip();
            return Long.parseLong(totals.substring(totals.lastIndexOf(' ') + 1)) - STATUS_REQUESTS.incrementAndGet();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
