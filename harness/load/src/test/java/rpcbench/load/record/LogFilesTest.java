package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Json;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

class LogFilesTest {
    private static final String DUBBO_3 =
            "[2026-02-28 10:15:30.51000] -> [2026-02-28 10:15:30.63900] 10.0.0.7:52238 -> 10.0.0.9:20880 - blue/shop.Orders:1.0 find(long,java.lang.String) [42,\"a] b\"]";
    private static final String FIND =
            "{\"method\":\"find\",\"data\":[42,\"a] b\"],\"interface\":\"shop.Orders\",\"types\":[\"long\",\"java.lang.String\"],\"group\":\"blue\",\"version\":\"1.0\"}";

    @TempDir
    Path folder;

    private Recording recording;
    private List<Path> jars = List.of();

    /** An interface of a user's. */
    public interface Carts {
        void add(List<Line> lines);
    }

    /** A logger shows its total, which is no field. */
    public static class Line {
        public int quantity;

        public int getTotal() {
            return 2 * quantity;
        }
    }

    private List<String> record(String text) throws IOException {
        return record(Files.writeString(folder.resolve("log"), text), 1000, 1 << 20);
    }

    private List<String> record(Path log, int maxCalls, int maxBytes) throws IOException {
        Path calls = folder.resolve("calls.jsonl");
        try (Recording open = new Recording(calls, maxCalls, maxBytes)) {
            recording = open;
            new LogFiles(open, new RecordedApi(jars), null).read(log);
        }
        return Files.exists(calls) ? Files.readAllLines(calls) : List.of();
    }

    private List<String> leftOut() {
        return recording.leftOut().stream()
                .map(each -> each.count() + " " + each.reason())
                .toList();
    }

    private static String web(int second, String request, int status) {
        return "10.0.0.7 - - [28/Feb/2026:10:15:%02d +0800] \"%s HTTP/1.1\" %d 12\n".formatted(second, request, status);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                DUBBO_3,
                "2026-02-28 10:15:35,795 INFO [scheduler-1] dubbo.accesslog.shop.Orders -  [DUBBO] " + DUBBO_3
                        + ", dubbo version: 3.3.7, current host: 10.0.0.9",
                "\u001b[32mINFO\u001b[0m [2026-02-28 10:15:35] [a,b] " + DUBBO_3 + "\u001b[0m\r\n",
                "[2026-02-28 10:15:30] 10.0.0.7:52238 -> 10.0.0.9:20880 - blue/shop.Orders:1.0 find(long,java.lang.String) [42,\"a] b\"]",
                "[2026-02-28 10:15:30] 10.0.0.7:1 -> 10.0.0.9:2 - blue/shop.Orders:1.0 $invoke(java.lang.String,[Ljava.lang.String;,[Ljava.lang.Object;) [\"find\",[\"long\",\"java.lang.String\"],[42,\"a] b\"]]"
            })
    void dubbosLogIsReadBehindAnyPrefix(String line) throws IOException {
        assertThat(record(line)).containsExactly(FIND);
        assertThat(record(Json.MAPPER.writeValueAsString(Map.of("level", "INFO", "message", line))))
                .containsExactly(FIND);
    }

    @Test
    void aLastLineThatIsCutAnywhereIsCountedAndNeverGuessed() throws IOException {
        byte[] log = (DUBBO_3 + "\n" + DUBBO_3.replace("a] b", "\u5f20")).getBytes(UTF_8);
        for (int length = DUBBO_3.length() + 2; length < log.length; length++) {
            assertThat(record(Files.write(folder.resolve("log"), Arrays.copyOf(log, length)), 10, 1000))
                    .containsExactly(FIND);
            assertThat(recording.leftOut())
                    .singleElement()
                    .extracting(Recording.LeftOut::first)
                    .asString()
                    .endsWith("log:2");
        }
    }

    @Test
    void whatAGetterComputesIsDroppedWhenTheJarShowsThatItIsNoField() throws IOException {
        new ZipOutputStream(Files.newOutputStream(folder.resolve("api.jar"))).close();
        jars = List.of(folder.resolve("api.jar"));
        String line = "[2026-02-28 10:15:30] a:1 -> b:2 - %s add(java.util.List) [[{\"quantity\":2,\"total\":4}]]\n";

        assertThat(record(line.formatted(Carts.class.getName()) + line.formatted("shop.Other")))
                .singleElement()
                .asString()
                .contains("\"data\":[[{\"quantity\":2}]]");
        assertThat(leftOut())
                .containsExactly("1 shop.Other.add: the API jars do not have this method, or one of its types");
    }

    @Test
    void aWebLogGivesItsReadsAndNamesWhatHasNoBody() throws IOException {
        List<String> calls = record("Monday's traffic\n"
                + web(0, "GET /orders/1?q=\\xE4\\xB8\\xAD&access_token=abcdef123", 200)
                + web(1, "POST /orders/7/pay", 200)
                + web(1, "POST /orders/8/pay", 200)
                + web(4, "GET /orders/2", 404).replace("12\n", "12 \"-\" \"curl/8 \\\"x\\\"\"\r\n"));

        assertThat(calls)
                .containsExactly(
                        "{\"method\":\"GET\",\"path\":\"/orders/1?q=%E4%B8%AD&access_token={{secret_access_token}}\"}",
                        "{\"method\":\"GET\",\"path\":\"/orders/2\",\"expect-status\":[\"2xx\",\"404\"]}");
        assertThat(leftOut())
                .containsExactly(
                        "2 POST /orders/{id}/pay: the log does not have its body",
                        "1 not a whole line of an access log");
        assertThat(recording.statistics().length()).contains(Duration.ofSeconds(4));
        assertThat(recording.statistics().methods())
                .extracting(CallStatistics.Method::name)
                .containsExactly("GET /orders/{id}");
    }

    @Test
    void aHarFileGivesTheRequestsToItsMainHostWithoutTheirCredentials() throws IOException {
        List<String> calls = record("""
                {"log": {"version": "1.2", "entries": [
                  {"request": {"method": "GET", "url": "https://ads.test/pixel"}},
                  {"request": {"method": "POST", "url": "https://shop.test/login",
                    "headers": [{"name": ":path", "value": "/login"}, {"name": "cookie", "value": "sid=abc123"}],
                    "postData": {"mimeType": "application/json", "text": "{\\"user\\": \\"wei\\", \\"password\\": \\"hunter2\\"}"}},
                   "response": {"status": 200}},
                  {"request": {"method": "POST", "url": "https://shop.test/upload", "bodySize": 9000,
                    "postData": {"mimeType": "multipart/form-data", "text": "--x--"}}},
                  {"request": {"method": "GET", "url": "https://shop.te""");

        assertThat(calls)
                .containsExactly(
                        "{\"method\":\"POST\",\"path\":\"/login\",\"data\":{\"user\": \"wei\", \"password\": \"{{secret_password}}\"},"
                                + "\"headers\":[\"cookie: {{secret_cookie}}\",\"Content-Type: application/json\"]}");
        assertThat(recording.credentials()).containsEntry("secret_cookie", "RPCBENCH_COOKIE");
        assertThat(leftOut())
                .containsExactlyInAnyOrder(
                        "1 went to https://ads.test; choose that host with --host",
                        "1 POST /upload: the file does not have its whole body",
                        "1 the rest of the file is cut off, or is not JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user=wei&password=hunter2&x=1",
                "<login><a:Password type=\"text\">hunter2</a:Password></login>",
                "--x\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nhunter2\r\n--x--",
                "[\"{\\\"apiKey\\\":\\\"hunter2\\\"}\"]",
                "{\"login\": {\"secret\": \"a\\\"hunter2\"}}"
            })
    void aCredentialInAnyKindOfBodyBecomesAVariable(String body) {
        Target call = new Target(Map.of(TargetKey.DATA, List.of(body)), List.of());

        assertThat(new CredentialVariables().replaceIn(call).get(TargetKey.DATA))
                .doesNotContain("hunter2")
                .contains("{{secret_");
    }

    @Test
    void aRequestIdIsToldFromAKeyThatIsOnlyDifferentEachTime() throws IOException {
        String line =
                "[2026-02-28 10:15:30] a:1 -> b:2 - shop.Orders place(shop.Order) [{\"requestId\":\"%s\",\"cart\":\"%s\",\"n\":%d}]\n";
        record(IntStream.range(0, 20)
                .mapToObj(n -> line.formatted(new UUID(1, n), new UUID(2, n), n))
                .collect(Collectors.joining()));

        assertThat(recording.statistics().uniqueFields())
                .containsExactly(
                        new UniqueFields.Field("place", TargetKey.DATA, "/0/requestId", "uuid", true),
                        new UniqueFields.Field("place", TargetKey.DATA, "/0/cart", "uuid", false));
    }

    @Test
    void itStopsAtACountOrASizeAndOnlyTheOwnerCanReadTheFile() throws IOException {
        Path log = folder.resolve("log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(log))) {
            out.write((DUBBO_3 + "\n").repeat(10).getBytes(UTF_8));
        }
        Path calls = Files.writeString(folder.resolve("calls.jsonl"), "older");
        Files.setPosixFilePermissions(calls, PosixFilePermissions.fromString("rw-rw-rw-"));

        assertThat(record(log, 3, 1 << 20)).hasSize(3);
        assertThat(recording.limitReached()).contains("3 calls");
        assertThat(record(log, 100, 3 * FIND.length())).hasSize(2);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(calls)))
                .isEqualTo("rw-------");
    }

    @Test
    void aFileWithNoCallLeavesAnEarlierRecordingAsItIs() throws IOException {
        Files.writeString(folder.resolve("calls.jsonl"), "older");

        assertThat(record("nothing here")).containsExactly("older");
    }
}
