package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plants a secret in every input, and searches every output. Each secret has "hid3n" in it. */
@Tag("slow")
class SecretsIT extends EndToEnd {
    /** It logs all that it is given, names its threads for their requests, and quotes every other request in an error. */
    private static final String SERVICE = """
            import com.sun.net.httpserver.*;
            import java.net.InetSocketAddress;
            import java.nio.file.*;
            import java.util.concurrent.Executors;
            import java.util.concurrent.atomic.AtomicInteger;

            class Talker {
                public static void main(String[] arguments) throws Exception {
                    String given = String.join(" ", arguments) + " " + System.getenv("DB_PASSWORD") + " "
                            + System.getenv("SETTING") + " " + System.getenv("INHERITED_TOKEN");
                    System.out.println("started with " + given);
                    Files.writeString(Path.of("given"), given);
                    System.setProperty("sun.net.httpserver.nodelay", "true");
                    var server = HttpServer.create(
                            new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 64);
                    var calls = new AtomicInteger();
                    server.setExecutor(Executors.newFixedThreadPool(2));
                    server.createContext("/", exchange -> {
                        String request = exchange.getRequestURI() + " " + exchange.getRequestHeaders().values() + " "
                                + new String(exchange.getRequestBody().readAllBytes());
                        System.out.println("request " + request);
                        Thread.currentThread().setName(request);
                        java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
                        boolean fails = calls.incrementAndGet() % 10 == 0;
                        byte[] reply = (fails ? request : "{\\"session\\": \\"hid3n-captured\\"}").getBytes();
                        exchange.sendResponseHeaders(fails ? 500 : 200, reply.length);
                        exchange.getResponseBody().write(reply);
                        exchange.close();
                    });
                    server.start();
                    System.err.println("ready");
                }
            }
            """;

    private static final String START =
            Path.of(System.getProperty("java.home"), "bin", "java") + " " + Product.BRISK + " -cp . Talker";

    @BeforeEach
    void compileTheService() throws IOException {
        Path source = Files.writeString(product.path("Talker.java"), SERVICE);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
    }

    @Test
    void aPlansSecretsAreInNoOutputAndItsRunResumesFromTheEnvironment() throws IOException {
        int loginPort = Product.freePort();
        product.exec("sh", "-c", "PORT=" + loginPort + " exec " + START + " >/dev/null")
                .awaitOutput("ready");
        Files.writeString(product.path("login.curl"), "curl http://127.0.0.1:" + loginPort + "/ -u me:hid3n-login");
        Files.writeString(product.path("users.csv"), "card\nhid3n-cell-1\nhid3n cell&2\n");
        Files.writeString(product.path("headers.txt"), "X-Tenant: hid3n-file\n");
        product.with("CODE", "hid3n-variable").with("INHERITED_TOKEN", "hid3n-inherited");
        String[] plan = product.plan("""
                launch:
                  command: >-
                    %s --db.password 'hid3n $flag' -p {{secret}} --max-tokens 100
                    'jdbc:mysql://db/shop?password=hid3n-jdbc&ssl=true' redis://:hid3n-redis@cache
                  options: {secret: [hid3n-option]}
                  env: {DB_PASSWORD: 'hid3n@p9:7&2', SETTING: -Dapi.key=hid3n-nested}
                target:
                  url: 'http://me:hid3n-user@127.0.0.1:{{port}}/find?q=hid3n%%2Fquery'
                  headers: ['X-Key: hid3n-header', 'X-Session: {{session}}', '@headers.txt']
                  data: {password: hid3n-data, card: '{{card}}', code: '{{code}}'}
                  vars: {code: 'env:CODE'}
                  csv: users.csv
                  setup: login.curl
                  capture: {session: /session}
                matrix: {concurrency: 2}
                rounds: 1
                duration: 500ms
                """.formatted(START));
        Product.Result first = product.run(plan).expect(0);
        String given = Files.readString(product.path("given"));
        assertThat(given).contains("--db.password hid3n $flag -p hid3n-option --max-tokens 100");
        assertThat(product.path("out/logs/service-1-1.log")).content().contains("started with", "request /find");

        String[] resume = {"run", "--resume", "out", "--set", "rounds=2"};
        Product.Result refused = product.run(resume).expect(2);
        assertThat(refused.err()).contains("RPCBENCH_DB_PASSWORD is not set", "RPCBENCH_X_KEY is not set");

        Files.delete(product.path("given"));
        Map.of(
                        "DB_PASSWORD", "hid3n $flag",
                        "DB_PASSWORD_2", "hid3n@p9:7&2",
                        "SECRET", "hid3n-option",
                        "PASSWORD", "hid3n-jdbc",
                        "PASSWORD_2", "hid3n-redis",
                        "PASSWORD_3", "hid3n-data",
                        "SETTING", "-Dapi.key=hid3n-nested",
                        "USER", "me:hid3n-user",
                        "Q", "hid3n%2Fquery",
                        "X_KEY", "hid3n-header")
                .forEach((name, value) -> product.with("RPCBENCH_" + name, value));
        Product.Result resumed = product.run(resume).expect(0);
        assertThat(product.path("given")).hasContent(given);
        assertNoSecretIn(first, refused, resumed);
    }

    @Test
    void aGateAndItsErrorsShowNoSecretAndItsCommandGivesTheSameWordsAgain() throws IOException {
        String failing = "DB_PASSWORD=hid3n-a; echo \"no login with $DB_PASSWORD\" --token 'hid3n b'; exit 3";
        Files.createDirectory(product.path("out"));
        Product.Result gate = product.run(
                        "versus",
                        failing,
                        failing,
                        "--url",
                        "http://127.0.0.1:{{port}}/?q=hid3n-query",
                        "-H",
                        "Authorization: Bearer hid3n-header",
                        "--data",
                        "{\"pin\": \"hid3n\"}",
                        "--out",
                        "out/run",
                        "--json",
                        "out/gate.json",
                        "--junit",
                        "out/gate.xml",
                        "--markdown",
                        "out/gate.md")
                .expect(1);
        Product.Result badUsage =
                product.run("load", "--passwort", "--password", "hid3n-typo").expect(2);
        assertThat(gate.err()).contains("no login with REDACTED");
        assertNoSecretIn(gate, badUsage);

        String repeat = product.json("out/run/run.json").get("command").asString();
        product.with("RPCBENCH_Q", "q 1")
                .with("RPCBENCH_AUTHORIZATION", "Bearer '2")
                .with("RPCBENCH_PIN", "3");
        assertThat(product.exec("sh", "-c", "printf '%s\\n' " + repeat)
                        .finish()
                        .out()
                        .lines())
                .contains(
                        "DB_PASSWORD=\"${RPCBENCH_DB_PASSWORD}\"; echo \"no login with $DB_PASSWORD\" --token \"${RPCBENCH_TOKEN}\"; exit 3",
                        "http://127.0.0.1:{{port}}/?q=q 1",
                        "Authorization: Bearer '2",
                        "{\"pin\": \"3\"}");
    }

    private void assertNoSecretIn(Product.Result... results) throws IOException {
        Stream.of(results)
                .forEach(result -> assertThat(result.out() + result.err()).doesNotContain("hid3n"));
        try (Stream<Path> all = Files.walk(product.path("out"))) {
            List<Path> files = all.filter(Files::isRegularFile).toList();
            assertThat(files).extracting(file -> file.getFileName().toString()).contains("report.html", "run.json");
            for (Path file : files) {
                // The second is the start of "me:hid3n" in base64.
                assertThat(Files.readString(file).lines().filter(line -> line.matches(".*(hid3n|bWU6aGlkM2).*")))
                        .as(file.toString())
                        .isEmpty();
            }
        }
    }
}
