package rpcbench.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.Preparation;
import rpcbench.provider.Provider;

/** The real web server and real providers, in this JVM. */
@Timeout(120)
class ConsumerTest {
    private static final Upstream UPSTREAM = new Upstream();
    private static final WebServer WEB = new WebServer(new InetSocketAddress(Endpoint.LOOPBACK, 0), 4, UPSTREAM);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ConsumerControl control = new ConsumerControl(WEB, UPSTREAM);
    private final List<Provider> providers = new ArrayList<>();

    @AfterEach
    void stop() {
        control.settle(Duration.ofSeconds(5));
        providers.forEach(Provider::close);
    }

    @Test
    void theRouteEchoesThroughThePreparedClientWhateverItsQuery() throws Exception {
        control.prepare(newProvider(Map.of()));

        assertThat(get(Endpoint.consumer(WEB.port(), 100 << 10).toString()).body())
                .isEqualTo("true");
        assertThat(get(Endpoint.consumer(WEB.port(), 1024) + "?rival=7&t=1").body())
                .isEqualTo("true");
        assertThat(calls()).containsExactly(2L);
    }

    @Test
    void eachRivalsUrlUsesThatRivalsClient() throws Exception {
        control.prepareRivals(Map.of(
                0, newProvider(Map.of("client", "per-call", "protocol", "compact")),
                12, newProvider(Map.of("client", "multiplexed", "shape", "records"))));

        for (int rival : List.of(12, 0, 12, 12, 0)) {
            assertThat(get(Endpoint.consumer(WEB.port(), 1024, rival).toString())
                            .body())
                    .isEqualTo("true");
        }
        assertThat(calls()).containsExactly(2L, 3L);
        assertThat(get(Endpoint.consumer(WEB.port(), 1024, 1).toString()).statusCode())
                .isEqualTo(502);
    }

    @Test
    void settlingClosesTheClientsOfAllRivals() throws Exception {
        control.prepareRivals(Map.of(0, newProvider(Map.of())));
        control.settle(Duration.ofSeconds(5));

        HttpResponse<String> reply = get(Endpoint.consumer(WEB.port(), 1024, 0).toString());
        assertThat(reply.statusCode()).isEqualTo(502);
        assertThat(reply.headers().firstValue(FailureKind.HEADER)).contains("refused");
        assertThat(calls()).containsExactly(0L);
    }

    @Test
    void aTimeOutIsA504AndIsCounted() throws Exception {
        long before = control.sample().calls().failures().getOrDefault(FailureKind.TIMEOUT, 0L);
        Preparation slow = newProvider(Map.of("workload", "sleep:500ms"));
        control.prepare(new Preparation(slow.settings().withText(Keys.TIMEOUT, "100ms"), slow.providers(), 0, true));

        assertThat(get(Endpoint.consumer(WEB.port(), 1024).toString()).statusCode())
                .isEqualTo(504);
        assertThat(control.sample().calls().failures()).containsEntry(FailureKind.TIMEOUT, before + 1);
    }

    @Test
    void aSizeThatIsNoSizeIsA400() throws Exception {
        HttpResponse<String> reply = get("http://127.0.0.1:" + WEB.port() + "/consumer/stressTest/stringhuge");

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).startsWith("payload ").contains("huge");
    }

    private Preparation newProvider(Map<String, Object> keys) {
        Settings settings = Settings.of(keys).withText(Keys.TIMEOUT, "20s");
        Provider provider = new Provider(settings, new InetSocketAddress(Endpoint.LOOPBACK, 0), reason -> {});
        providers.add(provider);
        return new Preparation(
                settings, List.of(new Endpoint(Endpoint.Scheme.THRIFT, Endpoint.LOOPBACK, provider.port())), 0, true);
    }

    private List<Long> calls() {
        return providers.stream()
                .map(provider -> provider.sample().calls().count())
                .toList();
    }

    private static HttpResponse<String> get(String url) throws IOException, InterruptedException {
        return HTTP.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }
}
