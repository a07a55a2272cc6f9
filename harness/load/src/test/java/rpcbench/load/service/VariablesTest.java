package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static rpcbench.load.service.RecordingHttpServer.reply;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.load.service.RecordingHttpServer.Request;
import rpcbench.model.LoadResult;
import rpcbench.model.ReplyBreakdown;
import rpcbench.model.RequestCounts;
import rpcbench.model.plan.PlanReader;
import rpcbench.model.plan.PlanWriter;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.model.service.TargetWarnings;

/** Variables, a login and outcomes, as an HTTP server sees them. */
class VariablesTest extends Targeted {
    /** Text that would break out of any place in which it was not escaped. */
    static final String AWKWARD = "a,\"b\" & c=<d>/\\?#%+\r\n\u84dd\u978b {{id}}";

    static final String CSV = "\ufeffid,Full Name\r\n1,\"" + AWKWARD.replace("\"", "\"\"") + "\"\r\n\r\n,\r\n2,007\r\n";

    private RecordingHttpServer server;
    private volatile Function<Request, String> replies = request -> reply("200", request.body());

    @BeforeEach
    void serve() throws IOException {
        server = new RecordingHttpServer(request -> replies.apply(request));
        servers.add(server);
        Files.writeString(folder.resolve("users.csv"), CSV);
    }

    @Test
    void aSequenceIsUniqueAndTheSameInEveryPlaceOfARequest() throws IOException {
        LoadResult result = load(
                at("/o/{{id}}?n={{id}}")
                        + "vars: {id: 'sequence:5'}, headers: 'X-Id: r-{{id}}', data: {id: {{id}}, s: '{{id}}', other: '{{x}}'}, expect: '/id={{id}}'",
                200);

        assertThat(result.ok()).isEqualTo(200);
        assertThat(server.requests.stream()
                        .map(request -> request.line() + request.headers().get("x-id") + request.body()))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(5, 205)
                        .mapToObj(id ->
                                "POST /o/%1$d?n=%1$d HTTP/1.1r-%1$d{\"id\":%1$d,\"s\":\"%1$d\",\"other\":\"{{x}}\"}"
                                        .formatted(id))
                        .toList());
    }

    @Test
    void thePlansSeedReproducesRandomValues() throws IOException {
        String target = at("/{{a}}/{{b}}/{{c}}") + "vars: ['a=uuid', 'b=random:1..1000000', 'c=zipf:1..1000']";

        List<List<String>> runs = new ArrayList<>();
        for (String seed : List.of("seed=1", "seed=1", "seed=2")) {
            load(target, 20, seed);
            runs.add(server.requests.stream().map(Request::line).sorted().toList());
            server.requests.clear();
        }

        assertThat(runs.get(0)).doesNotHaveDuplicates().isEqualTo(runs.get(1)).doesNotContainAnyElementsOf(runs.get(2));
    }

    @Test
    void aCellArrivesUnchangedInEveryPlace() throws IOException {
        String csv = "csv: users.csv, ";

        assertThat(load(
                                at("/{{full name}}?q={{ Full Name }}") + csv
                                        + "data: {a: 'to {{Full Name}}', b: {{Full Name}}}, expect: '/b={{Full Name}}'",
                                2,
                                "concurrency=1",
                                "driver-threads=1")
                        .ok())
                .isEqualTo(2);
        once(at("/") + csv + "data: 'a={{Full Name}}&b=1'");
        once(at("/") + csv + "data: '<a>{{Full Name}}</a>'");

        assertThat(server.requests.get(0).line().split("[ /?=]"))
                .extracting(part -> URLDecoder.decode(part, UTF_8))
                .containsExactly("POST", "", AWKWARD, "q", AWKWARD, "HTTP", "1.1");
        assertThat(Json.MAPPER.readTree(server.requests.get(0).body()))
                .isEqualTo(
                        Json.MAPPER.createObjectNode().put("a", "to " + AWKWARD).put("b", AWKWARD));
        assertThat(server.requests.get(1).body()).isEqualTo("{\"a\":\"to 007\",\"b\":\"007\"}");
        assertThat(server.requests.get(2).body().split("[&=]"))
                .extracting(part -> URLDecoder.decode(part, UTF_8))
                .containsExactly("a", AWKWARD, "b", "1");
        assertThat(server.requests.get(3).body()).contains("&amp; c=&lt;d&gt;");
    }

    @Test
    void rowsThatMayNotBeReusedEndTheLoad() throws IOException {
        LoadResult result = load(at("/{{id}}") + "csv: users.csv, csv-once: true", 10);

        assertThat(server.requests)
                .extracting(Request::line)
                .containsExactlyInAnyOrder("GET /1 HTTP/1.1", "GET /2 HTTP/1.1");
        assertThat(result.stoppedBecause().orElseThrow()).contains("2 rows", "run out");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "csv: users.csv, headers: 'X: {{Full Name}}' | users.csv: row 2, column Full Name: {{Full Name}} holds a line break",
                "csv: users.csv, headers: '{{id}}: x' | is not NAME:VALUE",
                "csv: users.csv | no request uses any of its columns",
                "csv: users.csv, vars: id=uuid | {{id}} is defined twice",
                "vars: id=random:9..1 | var id: the range must start at its lower end",
                "vars: id=guid | write one of sequence",
                "vars: id=env:RPCBENCH_NOT_SET | is not set",
                "vars: t=now, expect: '/t={{t}}' | expect cannot use {{t}}",
                "capture: token=/token | need setup"
            })
    void whatCannotBeSentIsRefusedBeforeAnyLoad(String options, String message) {
        assertThatThrownBy(() -> load(at("/") + options, 5))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\u84dd");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aLoginIsMadeOnceAndItsValuesAreNeitherStoredNorShown() throws IOException {
        String password = System.getenv("PATH");
        String target = login() + "vars: password=env:PATH, data: {t: '{{token}}', p: '{{password}}'}";

        assertThat(load(target, 10).ok()).isEqualTo(10);
        once(target);

        assertThat(URLDecoder.decode(server.requests.get(0).body(), UTF_8)).isEqualTo("password=" + password);
        assertThat(server.requests.subList(1, 11))
                .allMatch(request -> "Bearer secret-1".equals(request.headers().get("authorization")));
        assertThat(printed).containsExactly("{\"t\":\"{{token}}\",\"p\":\"{{password}}\"}");
        assertThat(PlanWriter.yaml(PlanReader.of(folder.resolve("plan.yaml"), List.of(), null)
                        .plan()))
                .contains("Bearer {{token}}")
                .doesNotContain("secret-", password, "REDACTED");
    }

    @Test
    void aLoginIsRepeatedAtItsInterval() throws IOException {
        String target = login() + "setup-every: 1s, vars: password=uuid";
        Function<Request, String> prompt = replies;
        replies = request -> {
            // Only the first token is served slowly, so the load lasts until it has been renewed.
            Threads.sleep(
                    Duration.ofMillis("Bearer secret-1".equals(request.headers().get("authorization")) ? 200 : 0));
            return prompt.apply(request);
        };

        assertThat(load(target, 200).ok()).isEqualTo(200);

        assertThat(server.requests)
                .extracting(request -> request.headers().get("authorization"))
                .contains("Bearer secret-2");
    }

    @Test
    void aLoginThatFailsStopsEverything() throws IOException {
        String target = login() + "vars: password=uuid";

        replies = request -> reply("401", "");
        assertThatThrownBy(() -> load(target, 5)).hasMessageContainingAll("setup", "HTTP status 401");
        replies = request -> reply("200", "{\"data\": null}");
        assertThatThrownBy(() -> load(target, 5)).hasMessageContaining("no single value at /data/token");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void repliesAreCountedAndTimedByAFieldAndEachFailureHasASampleWithItsLine() throws IOException {
        Files.writeString(folder.resolve("calls.jsonl"), "{\"code\": 0}\n{\"code\": 1001}\n\n{\"code\": 2002}\n{}\n");

        LoadResult result = load(at("/") + "data: '@calls.jsonl', count-by: /code, expect: '/code in 0,1001'", 40);

        ReplyBreakdown seen = result.detail().replies();
        assertThat(result.ok()).isEqualTo(20);
        assertThat(seen.outcomes())
                .containsOnlyKeys("0", "1001", "2002", "(missing)")
                .allSatisfy((code, outcome) -> assertThat(
                                outcome.latency().histogram().getTotalCount())
                        .isEqualTo(10));
        assertThat(seen.outcomes().get("2002").requests()).isEqualTo(new RequestCounts(0, 10));
        assertThat(seen.failureSamples())
                .hasSize(2)
                .contains(entry(
                        "bad-reply 2002", "/code is not one of 0,1001; see the reply with --once (calls.jsonl:4)"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "[1, {\"a\": 2.50}] # [1, {\"a\": 2.50}]",
                "TRUE # true",
                "` 42` # 42",
                "NULL # null",
                "[urgent] # \"[urgent]\"",
                "1], \"b\": [2 # \"1], \\\"b\\\": [2\""
            })
    void aCellWithoutQuotesIsTheJsonThatItSpells(String cell, String sent) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "v\n\"" + cell.replace("\"", "\"\"") + "\"");

        once(at("/") + "csv: a.csv, data: {a: {{v}}}");

        assertThat(server.requests.get(0).body()).isEqualTo("{\"a\":" + sent + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,200.50", "19,90", "$5", "12%", "Total", "\uff11\uff12", "{\"a\": 1"})
    void aCellThatIsNearlyANumberOrJsonIsRefused(String cell) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "v;w\n1;\n" + cell + ";\n2;");

        assertThatThrownBy(() -> once(at("/") + "csv: a.csv, data: {a: {{v}}}"))
                .hasMessageContainingAll("row 3, column v", "put quotes around");
    }

    @Test
    void aCellMayHoldTheWholePathAndTheWholeBody() throws IOException {
        Files.writeString(folder.resolve("a.csv"), "path\tbody\n/a b/1?x=%2F\t{\"n\": 1}");

        once(at("/{{path}}") + "csv: a.csv, data: '{{body}}'");

        assertThat(server.requests.get(0).line()).isEqualTo("POST /a%20b/1?x=%2F HTTP/1.1");
        assertThat(server.requests.get(0).body()).isEqualTo("{\"n\": 1}");
        assertThat(server.requests.get(0).headers()).containsEntry("content-type", "application/json");
    }

    @Test
    void aVariableBesideBinaryDataIsFilledAndEveryOtherByteIsKept() throws IOException {
        Files.writeString(folder.resolve("up.bin"), "\u00ff\u0000{{id}}\u00d8{{\u00e9}}", ISO_8859_1);

        once(at("/") + "vars: id=sequence:7, data: '@up.bin'");

        assertThat(server.requests.get(0).bytes()).isEqualTo("\u00ff\u00007\u00d8{{\u00e9}}");
    }

    @Test
    void dataIsNotCalledRepeatedWhenAVariableMakesEachRequestNew() throws IOException {
        String target = "csv: users.csv, vars: n=uuid, ";

        assertThat(load(at("/{{id}}?n={{n}}") + target, 5).detail().position().repeated())
                .isEmpty();
        assertThat(load(at("/a/{{id}}") + target + "headers: 'Trace: {{n}}'", 5)
                        .detail()
                        .position()
                        .repeated())
                .hasSize(1);
    }

    @Test
    void thePortOfAStartedServiceIsNoUnknownVariable() {
        Target started = Target.of("http://127.0.0.1:{{port}}/{{id}}/{{other}}")
                .with(TargetKey.COMMAND, List.of("serve"))
                .with(TargetKey.VARS, List.of("id=uuid"));

        assertThat(TargetWarnings.of(started, TargetFiles.onDisk()))
                .singleElement()
                .asString()
                .startsWith("{{other}}");
    }

    private String login() throws IOException {
        AtomicInteger logins = new AtomicInteger();
        replies = request -> reply(
                "200",
                request.line().contains("/login")
                        ? "{\"data\": {\"token\": \"secret-" + logins.incrementAndGet() + "\"}}"
                        : request.body());
        Files.writeString(
                folder.resolve("login.curl"),
                "curl " + server.url() + "/login --data-urlencode 'password={{password}}'");
        return at("/")
                + "setup: login.curl, capture: {token: /data/token}, headers: 'Authorization: Bearer {{token}}', ";
    }

    private String at(String path) {
        return "url: '" + server.url() + path + "', ";
    }
}
