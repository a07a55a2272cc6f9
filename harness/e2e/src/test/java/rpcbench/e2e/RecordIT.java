package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** From a running service to its replay, by the commands that the manual shows and that {@code record} prints. */
@Tag("slow")
class RecordIT extends EndToEnd {
    private static final String EXAMPLE =
            Product.CHECKOUT.resolve("example/orders/start").toString();

    @Test
    void theReadmesCommandsReplayTheExamplesAccessLogWithItsMixAndStoreOneOrderForEachPlace() throws IOException {
        String address = "127.0.0.1:" + Product.freePort();
        Files.createSymbolicLink(product.path("example"), Product.CHECKOUT.resolve("example"));
        product.with("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Product.Running orders = product.exec(
                "sh",
                "-c",
                "exec \"$0\" orders --orders.port=$1 --orders.access-log=access.log >&2",
                EXAMPLE,
                address.split(":", 2)[1]);
        orders.awaitOutput("orders ready");
        List<String> commands =
                ManualPage.read("README.md").section("Real traffic").commands();
        shell(commands.get(0) + " --driver.orders=" + address + " --driver.rate=50 --driver.duration=2s");
        long before = storedOrders(address);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Files.readString(product.path("access.log")).contains(" count("));
        List<String> log = Files.readAllLines(product.path("access.log"));

        String printed = shell(commands.get(1));
        shell(commands.get(2).replace("127.0.0.1:20881", address) + " -n " + 3 * log.size()
                + " --timeout 30s --json load.json");

        assertThat(commands).hasSize(3);
        assertThat(printed)
                .contains(commands.get(2).replace("127.0.0.1:20881", address).replaceAll(" +", " "));
        JsonNode methods = product.json("load.json").path("methods");
        for (String method : List.of("find", "list", "place")) {
            assertThat(methods.at("/" + method + "/requests/ok").asLong())
                    .isPositive()
                    .isEqualTo(3
                            * log.stream()
                                    .filter(line -> line.contains(" " + method + "("))
                                    .count());
        }
        assertThat(storedOrders(address) - before)
                .isEqualTo(methods.at("/place/requests/ok").asLong());
    }

    @Test
    void curlsRequestsReachNginxAgainAndNoneOfTheirDataIsInTheRunFolder() throws IOException {
        Product.requireThat(Files.isExecutable(Path.of("/usr/sbin/nginx")), "nginx is not installed");
        Product.require("curl");
        int port = Product.freePort();
        Files.writeString(product.path("nginx.conf"), """
                daemon off; master_process off; pid nginx.pid;
                events {}
                http {
                  log_format seen '$request $http_authorization $content_type $http_x_tenant $request_body';
                  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
                  server {
                    listen 127.0.0.1:%1$d;
                    location / { access_log seen.log seen; proxy_pass http://127.0.0.1:%1$d/answer/; }
                    location /answer/ { access_log off; return 200 true; }
                  }
                }
                """.formatted(port));
        product.exec(
                        "/usr/sbin/nginx",
                        "-e",
                        "stderr",
                        "-g",
                        "error_log stderr notice;",
                        "-p",
                        product.path("").toString(),
                        "-c",
                        "nginx.conf")
                .awaitOutput("getrlimit");
        Product.Running record = product.start("record", "http://127.0.0.1:" + port, "--listen", "0", "-n", "3");
        String relay = record.awaitOutput("ready on").replaceFirst("(?s).*ready on (\\S+).*", "$1");

        assertThat(shell(
                        "curl -sS -H 'Authorization: Bearer tok-5f2c9e' '%1$s/users/4711?name=wei%%20zhang' --next -H 'X-Tenant: north' --json '{\"price\": 19.90}' %1$s/orders --next -X PUT -d 'note=a+b' %1$s/notes/7"
                                .formatted(relay)))
                .isEqualTo("truetruetrue");
        String replay = record.finish()
                .expect(0)
                .out()
                .lines()
                .reduce((first, last) -> last)
                .orElseThrow();
        product.with("RPCBENCH_AUTHORIZATION", "Bearer tok-5f2c9e");
        shell(replay.strip() + " -n 3 -c 1 --out run");

        await().until(() -> Files.readAllLines(product.path("seen.log")).size() >= 6);
        List<String> seen = Files.readAllLines(product.path("seen.log"));
        assertThat(seen.subList(3, seen.size())).isEqualTo(seen.subList(0, 3));
        assertThat(product.path("calls.jsonl")).content().contains("zhang").doesNotContain("tok-5f2c9e");
        try (Stream<Path> files = Files.walk(product.path("run"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file ->
                            assertThat(file).content(ISO_8859_1).doesNotContain("zhang", "users/4711", "tok-5f2c9e"));
        }
    }

    private String shell(String command) throws IOException {
        return product.exec(
                        "sh",
                        "-c",
                        "exec "
                                + command.replace(
                                        "./rpcbench",
                                        Product.HOME.resolve("rpcbench").toString()))
                .finish()
                .expect(0)
                .out();
    }

    private long storedOrders(String address) throws IOException {
        String reply = shell("./rpcbench load dubbo://" + address
                + "/rpcbench.example.orders.api.OrderService --method count --once --timeout 30s");
        return Json.MAPPER.readTree(reply).path("data").asLong();
    }
}
