package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.core.Endpoint;
import rpcbench.wire.ThriftWire;
import tools.jackson.databind.JsonNode;

/** A provider, a consumer and the generator, each started as the README says. */
class ByHandIT extends EndToEnd {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Tag("slow")
    @Test
    void aConsumerStartedFirstServesOnceItsProviderIsUp() throws Exception {
        product.with("JAVA_OPTS", Product.BRISK);
        int port = Product.freePort();
        Product.Running consumer =
                product.start("consumer", "--provider", "thrift://127.0.0.1:" + port, "--port", "0", "--timeout", "1s");
        List<String> consumerUrls = urls(consumer);
        String route = consumerUrls.get(0) + "/consumer/stressTest/string";
        assertThat(get(route + "1k")).isEqualTo("502 refused\n");

        Product.Running provider = product.start("provider", "--server", "hsha", "--port", String.valueOf(port));
        String providerAdmin = urls(provider).get(1);
        assertThat(List.of(get(route + "1k"), get(route + "100k"), get(route + "7k")))
                .containsOnly("200 true");
        assertThat(get(route + "9999k")).startsWith("400 ").contains("allowed: 1b to 4m");
        assertThat(List.of(
                        get(providerAdmin + "/actuator/health/readiness"),
                        get(consumerUrls.get(1) + "/actuator/health/readiness")))
                .containsOnly("200 {\"status\":\"UP\"}");
        assertThat(get(providerAdmin + "/actuator/prometheus"))
                .contains("rpcbench_provider_calls_seconds_count 3", "jvm_memory_used_bytes");
        assertThat(get(consumerUrls.get(1) + "/actuator/prometheus"))
                .contains("rpcbench_consumer_failures_total{kind=\"refused\"} 1.0");
        assertThat(get(consumerUrls.get(0) + "/actuator/prometheus")).startsWith("404");
        assertThat(product.run("provider", "--port", String.valueOf(port))
                        .expect(1)
                        .err())
                .contains("Address already in use");

        signal("STOP", provider.process().toHandle());
        assertThat(get(route + "1k")).isEqualTo("504 timeout\n");
        assertThat(consumer.errFile()).content().hasLineCount(1);
    }

    @Test
    void theAdminPortStaysOnLoopbackWhenTheServicePortIsToldAnotherAddress() throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "only Linux has further loopback addresses");
        List<String> urls =
                urls(product.with("JAVA_OPTS", Product.BRISK).start("provider", "--bind", "127.0.0.2", "--port", "0"));
        assertThat(urls.get(0)).startsWith("thrift://127.0.0.2:");
        assertThat(get(urls.get(1) + "/actuator/health/readiness")).startsWith("200");
        assertThatThrownBy(() -> get(urls.get(1).replace("127.0.0.1", "127.0.0.2")))
                .isInstanceOf(ConnectException.class);
    }

    @Tag("slow")
    @Test
    void loadPrintsEachSecondAndStillSummarisesWhenStopped() throws Exception {
        Product.Running provider =
                product.with("JAVA_OPTS", Product.BRISK).start("provider", "--server", "netty", "--port", "0");
        List<String> urls = urls(provider);
        Product.Running load = product.start("load", urls.get(0), "--rate", "200", "-d", "60s", "--json", "load.json");
        load.awaitOutput(" 1.0s ");
        signal("TERM", load.process().toHandle());

        assertThat(load.finish().expect(0).out()).contains("open loop at 200/s", "0 failed", "from send");
        JsonNode result = product.json("load.json");
        assertThat(result.get("format").asInt()).isEqualTo(1);
        assertThat(result.at("/requests/ok").asDouble())
                .isCloseTo(200 * result.get("seconds").asDouble(), within(20.0));
        assertThat(get(urls.get(1) + "/actuator/prometheus"))
                .contains("rpcbench_provider_calls_seconds_count " + result.at("/requests/ok") + "\n");

        provider.process().destroyForcibly().onExit().join();
        assertThat(product.run("load", urls.get(0), "-n", "20").expect(1).out())
                .contains("20 refused", "provider-down");
    }

    @Test
    void aNameWithSeveralAddressesGetsConnectionsToAllOfThem() throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "only Linux has further loopback addresses");
        int port = Product.freePort();
        try (ScriptedServer first = new ScriptedServer("127.0.0.1", port, request -> ScriptedServer.TRUE);
                ScriptedServer second = new ScriptedServer("127.0.0.2", port, request -> ScriptedServer.TRUE)) {
            Files.writeString(product.path("hosts"), "127.0.0.1 twin.test\n127.0.0.2 twin.test\n");
            product.with("JAVA_OPTS", "-Djdk.net.hosts.file=hosts")
                    .run("load", "http://twin.test:" + port, "-n", "200", "--json", "load.json")
                    .expect(0);

            JsonNode result = product.json("load.json");
            assertThat(result.get("addresses")
                            .valueStream()
                            .map(address -> address.get("ok").asInt()))
                    .containsExactly(first.requests(), second.requests())
                    .doesNotContain(0);
            assertThat(result.at("/statuses/200").asInt()).isEqualTo(200);
            assertThat(Product.findings(result)).contains("keep-alive-lost");
        }
    }

    @Tag("slow")
    @Test
    void aThousandStalledLargeFramesDoNotTakeDownNetty() throws Exception {
        String url = urls(product.with("JAVA_OPTS", "-Xmx256m").start("provider", "--server", "netty", "--port", "0"))
                .get(0);
        // The first size is past the frame limit. The second is within it, and half a gigabyte of it is really sent.
        for (int[] frame : new int[][] {{16_000_000, 16}, {ThriftWire.MAX_FRAME_BYTES, 512 << 10}}) {
            List<Socket> stalled = stall(Endpoint.parse(url), 1000, frame[0], frame[1]);
            assertThat(product.run("load", url, "-n", "200", "--payload", "100k")
                            .expect(0)
                            .out())
                    .contains("200 ok, 0 failed");
            close(stalled);
        }
    }

    @Test
    void aStockServerThatRunsOutOfMemoryExitsInsteadOfLingering() throws Exception {
        Product.Running provider = product.with("JAVA_OPTS", "-Xmx64m").start("provider", "--port", "0");
        List<Socket> stalled = stall(Endpoint.parse(urls(provider).get(0)), 100, ThriftWire.MAX_FRAME_BYTES, 16);
        assertThat(provider.finish().exit()).isNotZero();
        close(stalled);
    }

    private static List<Socket> stall(Endpoint target, int clients, int announced, int sent) {
        byte[] start = ByteBuffer.allocate(sent).putInt(announced).array();
        List<Socket> sockets = new ArrayList<>();
        for (int i = 0; i < clients; i++) {
            try {
                sockets.add(new Socket(target.host(), target.port()));
                sockets.get(sockets.size() - 1).getOutputStream().write(start);
            } catch (IOException dropped) {
                assertThat(sockets).as("the first client gets in").isNotEmpty();
            }
        }
        return sockets;
    }

    private static void close(List<Socket> sockets) throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** The service's URL and the admin's, from the line that it prints when it is ready. */
    private static List<String> urls(Product.Running service) throws IOException {
        return Pattern.compile("\\w+://[\\d.:]+")
                .matcher(service.awaitOutput("admin on"))
                .results()
                .map(url -> url.group())
                .toList();
    }

    private String get(String url) throws IOException, InterruptedException {
        HttpResponse<String> response =
                http.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
