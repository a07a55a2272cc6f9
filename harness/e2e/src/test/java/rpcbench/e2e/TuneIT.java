package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("slow")
class TuneIT extends EndToEnd {
    private static final String SHOP = """
            public class Shop {
                public static void main(String[] arguments) throws Exception {
                    var address = new java.net.InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0]));
                    var server = com.sun.net.httpserver.HttpServer.create(address, 100);
                    server.setExecutor(java.util.concurrent.Executors.newFixedThreadPool(Integer.getInteger("shop.threads", 1)));
                    server.createContext("/", exchange -> {
                        java.util.concurrent.locks.LockSupport.parkNanos(15_000_000);
                        exchange.getRequestBody().close();
                        exchange.sendResponseHeaders(200, -1);
                        exchange.close();
                    });
                    server.start();
                }
            }
            """;

    /** How much it gains is left to the tests on a fake clock. */
    @Test
    void aPropertyReachesTheJvmOfAScriptAndTheReportIsRebuiltFromTheFolder() throws IOException {
        Files.writeString(product.path("Shop.java"), SHOP);
        Files.writeString(product.path("body.txt"), "every candidate needs this file");
        Files.writeString(product.path("start.sh"), "exec java -Dshop.threads=1 Shop.java \"$PORT\"\n");

        product.run(
                        "tune",
                        "sh start.sh",
                        "--url",
                        "http://127.0.0.1:{{port}}/",
                        "--try",
                        "shop.threads=8",
                        "--data",
                        "@body.txt",
                        "-c",
                        "8",
                        "--warmup",
                        "300ms",
                        "--budget",
                        "90s",
                        "--out",
                        "out",
                        "--json",
                        "tune.json")
                .expect(0);
        product.run("report", "out", "--json", "again.json").expect(0);

        JsonNode result = product.json("tune.json");
        assertThat(result.at("/tried/0/outcome").asString()).isIn("gain", "undecided");
        assertThat(result.get("command").asString().contains("-Dshop.threads=8"))
                .isEqualTo(result.get("best").has("shop.threads"));
        assertThat(product.json("again.json")).isEqualTo(result);
        assertThat(product.path("out/report.md")).content().contains("What should I change?");
    }
}
