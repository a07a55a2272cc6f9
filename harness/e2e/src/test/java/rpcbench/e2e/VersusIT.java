package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The two builds are the bundled provider, started by its own command line. */
@Tag("slow")
class VersusIT extends EndToEnd {
    private static final String PROVIDER =
            Product.HOME.resolve("rpcbench") + " provider --provider-jvm brisk --port {{port}} --workload ";

    @Test
    void aBuildThatTakesFourTimesAsLongFailsTheGateInEveryFormat() throws IOException {
        Product.Result result =
                versus(PROVIDER + "sleep:10ms", PROVIDER + "sleep:40ms").expect(1);

        assertThat(result.out()).contains("REGRESSION: throughput changed by -");
        assertThat(product.json("versus.json").get("verdict").asString()).isEqualTo("regression");
        assertThat(product.json("versus.json").at("/interval/1").asDouble()).isLessThan(0.95);
        assertThat(product.path("versus.md")).content().startsWith("**rpcbench versus: failed.**");
        assertThat(product.json("versus.json").at("/causes/0/figure").asString())
                .isEqualTo("wait");
        assertThat(product.json("versus.json").at("/causes/0/method").asString())
                .startsWith("rpcbench.");
        assertThat(product.path("versus.md")).content().contains("The likely cause: ");
        assertThat(product.path("out/report.html")).content().contains("Differential flame graph of waiting");
        assertThat(product.path("versus.xml")).content().contains("failures=\"1\"");
        assertThat(product.path("out/report.md")).content().contains("Is the new build slower?");
    }

    @Test
    void aNewBuildThatExitsIsARegression() throws IOException {
        Product.Result result =
                versus(PROVIDER + "none", "echo cannot start; exit 3").expect(1);

        assertThat(result.out()).contains("REGRESSION: the new build failed");
        assertThat(product.json("versus.json").at("/summary").asString()).endsWith("exited with code 3.");
        assertThat(product.json("versus.json").at("/new/failure").asString()).contains("cannot start");
    }

    @Test
    void anEmptiedAnswerIsDifferentAndItsValuesReachNoFile() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String owner = exchange.getRequestURI().getPath().equals("/old") ? "someone private" : "";
            byte[] body = "{\"at\": %d, \"id\": \"%s\", \"owner\": \"%s\"}"
                    .formatted(System.nanoTime(), exchange.getRequestURI().getQuery(), owner)
                    .getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort();
            Product.Result result = product.run(
                            "versus",
                            url + "/old?{{id}}",
                            url + "/new?{{id}}",
                            "--var",
                            "id=random:1..99999",
                            "--out",
                            "out",
                            "--json",
                            "versus.json")
                    .expect(1);

            assertThat(result.err()).contains("someone private");
            assertThat(product.json("versus.json").get("verdict").asString()).isEqualTo("different");
            assertThat(product.json("versus.json").get("differences").findValuesAsString("field"))
                    .containsExactly("/owner");
            try (Stream<Path> files = Files.walk(product.path("out"))) {
                assertThat(files.filter(Files::isRegularFile))
                        .allSatisfy(file -> assertThat(file).content().doesNotContain("someone private"));
            }
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aCommandAndAUrlTogetherAreRefused() throws IOException {
        assertThat(versus("true", "thrift://127.0.0.1:1").expect(2).err()).contains("two commands or two URLs");
    }

    private Product.Result versus(String old, String next) throws IOException {
        String flags = "--url thrift://127.0.0.1:{{port}} -c 2 -d 300ms --warmup 300ms --budget 30s --out out"
                + " --json versus.json --markdown versus.md --junit versus.xml";
        return product.run(Stream.concat(Stream.of("versus", old, next), Stream.of(flags.split(" ", -1)))
                .toArray(String[]::new));
    }
}
