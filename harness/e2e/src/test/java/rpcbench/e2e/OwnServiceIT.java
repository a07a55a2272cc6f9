package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rpcbench.core.Endpoint;

/** A user's own service, through the commands of its page in the manual and through plans. */
@Tag("slow")
class OwnServiceIT extends EndToEnd {
    /** The page's ports become free ones, and its runs short ones. */
    @Test
    void everyCommandOfThePageWorks() throws IOException {
        Files.createSymbolicLink(product.path("rpcbench"), Product.HOME.resolve("rpcbench"));
        Files.createDirectory(product.path("example"));
        for (String name : List.of("src", "target", "plan.yaml", "ids.jsonl")) {
            Files.createSymbolicLink(product.path("example/" + name), Product.CHECKOUT.resolve("example/" + name));
        }
        String curl = Files.readString(Product.CHECKOUT.resolve("example/health.curl"));
        String page = Files.readString(Product.CHECKOUT.resolve("docs/test-my-service/own-service.md"));
        for (String port : List.of("9090", "9091", "20880")) {
            String free = String.valueOf(Product.freePort());
            page = page.replaceAll("\\b" + port + "\\b", free);
            curl = curl.replaceAll("\\b" + port + "\\b", free);
        }
        Files.writeString(product.path("example/health.curl"), curl);
        List<String> commands = new ManualPage(page).commands();
        assertThat(page).contains(Files.readString(Product.CHECKOUT.resolve("example/plan.yaml")));
        assertThat(commands).hasSizeGreaterThan(8).first().asString().startsWith("mvn ");

        StringBuilder printed = new StringBuilder();
        for (String command : commands.subList(1, commands.size())) {
            if (command.endsWith("&")) {
                product.exec("sh", "-c", "exec " + command.replaceFirst("&$", "--provider-jvm brisk"))
                        .awaitOutput("ready on");
            } else {
                String brief = command.startsWith("./rpcbench run")
                        ? " --set rounds=1 --set duration=300ms --set warmup=0s --set provider-jvm=brisk"
                        : command.startsWith("./rpcbench capacity") ? " --step 1s --confirm 1s --set warmup=1s" : "";
                printed.append(product.exec("sh", "-c", "exec " + command.replace("-d 5s", "-d 1s") + brief)
                        .finish()
                        .expect(0)
                        .out());
            }
        }

        assertThat(printed.toString()).contains("\"name\" : \"product 42\"", "calls/s under p99", "Generic calls cost");
        assertThat(product.json("shop-run/summary.json").get("cells"))
                .hasSize(4)
                .allSatisfy(cell -> {
                    assertThat(cell.at("/requests/failed").asLong()).isZero();
                    assertThat(cell.at("/requests/ok")).isEqualTo(cell.at("/provider/calls"));
                    assertThat(cell.at("/methods/Shop.find/requests/ok").asLong()
                                    + cell.at("/methods/Shop.search/requests/ok")
                                            .asLong())
                            .isEqualTo(cell.at("/requests/ok").asLong());
                });
    }

    /** The example's HTTP shop stands in for every build, and the runs are made short: too short for a gate to pass. */
    @Test
    void everyCommandOfTheReadmeForYourOwnServiceWorks() throws IOException {
        Files.createSymbolicLink(product.path("rpcbench"), Product.HOME.resolve("rpcbench"));
        for (String jar : List.of("old.jar", "new.jar", "shop.jar")) {
            Files.copy(Product.CHECKOUT.resolve("example/target/shop.jar"), product.path(jar));
        }
        int port = Product.freePort();
        Product.Running shop = product.exec("java", "-Dserver.port=" + port, "-jar", "old.jar");
        shop.awaitOutput("shop ready");
        Map<String, String> brief = Map.of(
                "versus", " --warmup 500ms -d 300ms --budget 2s -c 4 --max-regression 50% --no-fail-on-undecided",
                "rehearse", " --dry-run",
                "load", " -d 2s",
                "tune", " --warmup 500ms --budget 1s -c 2",
                "capacity", " --step 1s --confirm 1s --set warmup=1s -c 4");
        List<String> commands = ManualPage.read("README.md").commands().stream()
                .filter(command -> command.contains("/find") || command.startsWith("./rpcbench size"))
                .toList();

        StringBuilder printed = new StringBuilder();
        for (String command : commands) {
            String local = command.replace(":8080", ":" + port)
                    .replace("4711", String.valueOf(shop.process().pid()));
            printed.append(product.exec("sh", "-c", "exec " + local + brief.getOrDefault(command.split(" ")[1], ""))
                    .finish()
                    .expect(0)
                    .out());
        }

        assertThat(commands).map(command -> command.split(" ")[1]).containsAll(brief.keySet());
        assertThat(printed.toString())
                .contains(
                        "Is the new build slower?",
                        "rehearsed in about",
                        "its JVM",
                        "pool-1-thread",
                        "What should I change?",
                        "calls/s under p99",
                        "Machines: ");
    }

    /** Only a process of its own shows this: in a test's, the jar's classes are on the class path. */
    @Test
    void aHandlerGetsEveryKindOfValueUnderDubboAndTheSameExpectationsHold() throws IOException {
        String plan = """
        handler:
          jar: %1$s/target/shop.jar
          service: rpcbench.example.generated.Shop
          class: rpcbench.example.ShopHandler
          idl: %1$s/src/main/thrift/shop.thrift
          mix:
            - {method: find, name: missing, data: {id: 0}}
            - {method: search, data: {words: product 7}, expect: /1/price/currency=EUR}
            - %2$s
        matrix:
          server: [dubbo, triple]
        rounds: 1
        requests: 30
        """;
        String order =
                "{method: place, data: {order: {signature: AQI=, accepted: [JPY], payment: {voucher: {amount: 5}}}}, expect: [/signature=AQI=, /accepted/0=JPY, /payment/voucher/amount=5]}";
        Path example = Product.CHECKOUT.resolve("example");

        assertThat(product.run(product.plan(plan.formatted(example, order), "--set", "serialization=fastjson2"))
                        .expect(2)
                        .err())
                .contains("fastjson2 cannot carry the argument order of place");
        product.run(product.plan(plan.formatted(example, order))).expect(0);
        product.plan(plan.formatted(example, "{method: ping}"));
        product.run("run", "plan.yaml", "--out", "json", "--set", "serialization=fastjson2")
                .expect(0);

        for (String run : List.of("out", "json")) {
            assertThat(product.json(run + "/summary.json").get("cells"))
                    .hasSize(2)
                    .allSatisfy(cell -> {
                        assertThat(cell.get("errors")).hasToString("{\"NotFound\":10}");
                        assertThat(cell.at("/provider/calls").asInt()).isEqualTo(30);
                    });
        }
    }

    @Test
    void credentialsReachTheServerAndNoFileOrReport() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        com.sun.net.httpserver.HttpServer server =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(Endpoint.LOOPBACK, 0), 0);
        server.createContext("/", exchange -> {
            seen.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().get("Authorization")
                    + exchange.getRequestHeaders().get("Cookie"));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            String url = "http://me:SECRET1@127.0.0.1:" + server.getAddress().getPort() + "/?key=SECRET2";
            Product.Result result = product.run(product.plan(
                            "target: {url: '" + url + "', headers: 'Cookie: id=SECRET3'}\nrounds: 2\nrequests: 20\n"))
                    .expect(0);

            assertThat(seen).hasSize(40).containsOnly("/?key=SECRET2 [Basic bWU6U0VDUkVUMQ==][id=SECRET3]");
            assertThat(product.cells().get(0).has("provider")).isFalse();
            assertThat(result.out() + result.err()).doesNotContain("SECRET");
            try (Stream<Path> files = Files.walk(product.path("out"))) {
                assertThat(files.filter(Files::isRegularFile))
                        .isNotEmpty()
                        .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("SECRET", "bWU6"));
            }
            assertThat(product.run("run", "out/plan.yaml").expect(2).err()).contains("stores no credential");
        } finally {
            server.stop(0);
        }
    }
}
