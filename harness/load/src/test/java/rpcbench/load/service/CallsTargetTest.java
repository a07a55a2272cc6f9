package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.model.LoadResult;
import rpcbench.model.calls.CallsFile;
import rpcbench.model.calls.Replay;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Replays calls files against a server that keeps what it is sent. */
class CallsTargetTest extends Targeted {
    private static final String CALLS = """
            {"path": "/orders/17"}
            {"method": "POST", "path": "/orders", "data": {"requestId": "r-1", "price": 19.90, "n": 5}}
            {"path": "/orders/9f1c2a7e-0b1d-4c55-8a11-3f6f0e2d7c41?full=1"}
            {"method": "PUT", "path": "/v2/notes/4", "data": "@/etc/hostname", "headers": {"X-Tenant": "north"}}
            """;

    private RecordingHttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = new RecordingHttpServer(request -> request.line().contains("fail")
                ? RecordingHttpServer.reply("200 OK", "{\"user\": " + request.body() + "}")
                : RecordingHttpServer.reply("200 OK", "{}"));
        servers.add(server);
        planKeys = "concurrency: 1, timeout: 20s";
    }

    private LoadResult replay(String calls, String options, int requests) throws IOException {
        Files.writeString(folder.resolve("calls.jsonl"), calls);
        return replay(options, requests);
    }

    private LoadResult replay(String options, int requests) throws IOException {
        return load(
                "url: '" + server.url() + "', calls: calls.jsonl" + (options.isEmpty() ? "" : ", " + options),
                requests);
    }

    private List<String> sent() {
        return server.requests.stream()
                .map(request -> (request.line().replace(" HTTP/1.1", " ") + request.body()).strip())
                .toList();
    }

    @Test
    void linesAreSentInOrderAsTheyAreWrittenAndPathsThatDifferInAnIdAreOneRow() throws IOException {
        LoadResult result = replay(CALLS, "", 5);

        assertThat(sent())
                .containsExactly(
                        "GET /orders/17",
                        "POST /orders {\"requestId\": \"r-1\", \"price\": 19.90, \"n\": 5}",
                        "GET /orders/9f1c2a7e-0b1d-4c55-8a11-3f6f0e2d7c41?full=1",
                        "PUT /v2/notes/4 @/etc/hostname",
                        "GET /orders/17");
        assertThat(result.detail().methods().entrySet())
                .extracting(Map.Entry::getKey, method -> method.getValue().ok())
                .containsExactly(
                        tuple("GET /orders/{id}", 3L), tuple("POST /orders", 1L), tuple("PUT /v2/notes/{id}", 1L));
        assertThat(result.detail().position().repeated())
                .singleElement()
                .asString()
                .contains("4 recorded calls");
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "'/orders/{id}'", "'GET /orders/{id}'"})
    void onlyLeavesOutTheOtherMethods(String only) throws IOException {
        replay(CALLS, "only: " + only, 4);

        assertThat(sent()).hasSize(4).allMatch(line -> line.startsWith("GET /orders/"));
    }

    @Test
    void replaceChangesOneFieldAndKeepsItsType() throws IOException {
        replay(CALLS, "vars: {id: 'sequence:100'}, replace: ['/n={{id}}', '/requestId={{id}}', '?full={{id}}']", 6);

        assertThat(sent())
                .contains(
                        "POST /orders {\"requestId\": \"101\", \"price\": 19.90, \"n\": 101}",
                        "GET /orders/9f1c2a7e-0b1d-4c55-8a11-3f6f0e2d7c41?full=102",
                        "POST /orders {\"requestId\": \"105\", \"price\": 19.90, \"n\": 105}");
    }

    @Test
    void aHeaderOfTheTargetTakesThePlaceOfARecordedOne() throws IOException {
        replay(CALLS, "only: PUT, headers: 'x-tenant: south'", 1);

        assertThat(server.requests.get(0).headers()).containsEntry("x-tenant", "south");
    }

    @Test
    void aFailureNamesItsLineAndQuotesNoRecordedValue() throws IOException {
        LoadResult result = replay("""
                {"path": "/fail", "data": "\\"ok\\""}

                {"path": "/fail", "data": "\\"zhang.wei@qq.com\\""}
                """, "expect: /user=ok", 2);

        assertThat(result.detail().replies().failureSamples().values())
                .singleElement()
                .asString()
                .endsWith("(calls.jsonl:3)");
        assertThat(Json.MAPPER.writeValueAsString(result)).doesNotContain("zhang", "qq.com");
    }

    @Test
    void manyNamesAfterOnePathAreOneRow() throws IOException {
        String calls = IntStream.range(0, 26)
                .mapToObj(letter -> "{\"path\": \"/users/%s/cart\"}\n"
                        .formatted(Character.toString('a' + letter).repeat(4)))
                .collect(Collectors.joining());

        LoadResult result = replay(calls + "{\"path\": \"/health\"}", "", 27);

        assertThat(result.detail().methods()).containsOnlyKeys("GET /users/{id}/cart", "GET /health");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsAnEditorSavesItGivesTheSameCalls(String charset) throws IOException {
        String calls =
                "\ufeff# Monday\r\n\r\n  {\"Path\": \"/a\", \"DATA\": [\"\u00e9\"]},\r\n{\"path\": \"/b\"}\r\n\r\n";
        Files.write(folder.resolve("calls.jsonl"), calls.getBytes(charset));

        replay("", 3);

        assertThat(sent()).containsExactly("POST /a [\"\u00e9\"]", "GET /b", "POST /a [\"\u00e9\"]");
    }

    @Test
    void aLastLineThatIsCutAnywhereIsLeftOut() throws IOException {
        byte[] whole = "{\"path\": \"/a\"}\n{\"path\": \"/b\", \"data\": {\"name\": \"\u5f20}\", \"n\": [true]}}"
                .getBytes(UTF_8);
        Target target = Target.of(server.url()).with(TargetKey.CALLS, List.of("calls"));
        for (int length = "{\"path\": \"/a\"}\n{".length(); length < whole.length; length++) {
            TargetFiles files = TargetFiles.of(Map.of("calls", Arrays.copyOf(whole, length)));

            assertThat(new Replay(target, files).size()).isEqualTo(1);
            assertThat(CallsFile.warning(target, files)).contains("calls:2: the last line is cut off, and is left out");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"path": "/a"}~{"path": /b}~{"path": "/c"} | | calls.jsonl:2: this is not JSON
            {"path": "/a"}~{"pth": "/b"} | | calls.jsonl:2: the key "pth" is unknown; did you mean "path"
            {"path": "/a"}~{"path": "/a b"} | | calls.jsonl:2: the URL is not valid
            {"path": "/a"} {"path": "/b"} | | calls.jsonl:1: there is more after the call
            {"method": "find", "types": ["long"]} | | calls.jsonl:1: a call with types cannot go to a http:// URL
            {"path": "/a", "headers": ["Cookie: {{secret_cookie}}"]} | | give one with --var secret_cookie=env:RPCBENCH_COOKIE
            {"path": "/a"} | only: place | has no call named "place"; it has: GET /a
            {"path": "/a", "data": [1]} | replace: /0/id=7 | no call in
            {"path": "/a", "data": [1]} | replace: '/0={{id}}' | {{id}} in replace is no variable
            {"path": "/a"} | method: GET | method does not go with calls
            ~ | | the file holds no call
            """)
    void whatCannotBeSentAsItWasMeantIsRefusedBeforeAnyLoad(String calls, String options, String message) {
        assertThatThrownBy(() -> replay(calls.replace('~', '\n'), Objects.requireNonNullElse(options, ""), 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        assertThat(server.requests).isEmpty();
    }
}
