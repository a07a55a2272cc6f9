package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.model.LoadResult;

/** The bytes of HTTP requests, beside those that real curl sends, and the checks of their replies. */
class HttpRequestTest extends Targeted {
    private RecordingHttpServer server;
    private volatile String reply = RecordingHttpServer.reply("200", "{\"code\": 1001, \"state\": \"a,b\"}");

    @BeforeEach
    void serve() throws IOException {
        server = new RecordingHttpServer(request -> reply);
        servers.add(server);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "URL/a --data-binary $'\\x08\\x96\\1\\xff\\e\\cA\\u84dd\\q' -H 'Content-Type: application/octet-stream'",
                "URL/a --data-raw '@team' -A '@me'",
                "'URL/sale?off=50%&a=b^c|d\"e`f#top'",
                "-g 'URL/a?f[x]={\"k\":[1]}'",
                "'URL/a?f\\[x\\]=\\{1\\}&ids[]=2'",
                "URL/a/../b/./c//d/..",
                "--path-as-is URL/a/../b",
                "'URL?x=1' -H 'Accept:' -H 'User-Agent:' -H 'X-Empty;' -H 'X-None:'",
                "URL/a -d ''",
                "URL/a -d a=1 -d b=2 --data-urlencode 'c=x y&z' -H 'Content-Type:'",
                "URL/a --json '{\"a\":' --json '1}' -u me:pw"
            })
    void aSavedCommandSendsWhatCurlSends(String arguments) throws Exception {
        assumeTrue(
                Files.exists(Path.of("/usr/bin/curl")) || "true".equals(System.getenv("CI")), "curl is not installed");
        Path saved =
                Files.writeString(folder.resolve("saved.sh"), "curl -sS " + arguments.replace("URL", server.url()));
        ProcessBuilder curl = new ProcessBuilder("bash", saved.toString()).redirectErrorStream(true);
        curl.environment().put("LC_ALL", "C.UTF-8");
        curl.environment().put("no_proxy", "127.0.0.1");
        String output = new String(curl.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(once("curl: saved.sh").ok()).isOne();

        assertThat(server.requests).as(output).hasSize(2);
        server.requests
                .get(0)
                .headers()
                .computeIfPresent("user-agent", (name, value) -> value.replaceFirst("curl/.*", "rpcbench"));
        assertThat(server.requests.get(1)).isEqualTo(server.requests.get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void jsonWithAByteOrderMarkIsSentAsJsonInUtf8(String encoding) throws IOException {
        Files.writeString(folder.resolve("a.json"), "\ufeff{\"n\": \"\u978b\"}", Charset.forName(encoding));

        once("url: '" + server.url() + "/\u978b', data: '@a.json'");

        assertThat(server.requests.get(0).line()).isEqualTo("POST /%E9%9E%8B HTTP/1.1");
        assertThat(server.requests.get(0).body()).isEqualTo("{\"n\": \"\u978b\"}");
        assertThat(server.requests.get(0).headers()).containsEntry("content-type", "application/json");
    }

    @Test
    void theFilesNameSaysWhetherItIsJsonAndItsLineEndsStay() throws IOException {
        String json = "{\r\n\"n\": 1}\r\n";
        Files.writeString(folder.resolve("a.JSON"), "\ufeff" + json);
        Files.writeString(folder.resolve("a.bin"), "\ufeff" + json);
        Files.write(folder.resolve("latin.json"), "\"\u00e9\"".getBytes(Charset.forName("ISO-8859-1")));

        once("url: '" + server.url() + "', data: '@a.JSON'");
        once("url: '" + server.url() + "', data: '@a.bin', headers: 'Content-Type: application/octet-stream'");

        assertThat(server.requests).extracting(request -> request.body()).containsExactly(json, "\ufeff" + json);
        assertThatThrownBy(() -> once("url: '" + server.url() + "', data: '@latin.json'"))
                .hasMessageContaining("not text in UTF-8 or UTF-16");
    }

    @Test
    void aFormInAFileLosesItsLineEndAndBinaryDataStaysWhole() throws IOException {
        Files.writeString(folder.resolve("form.txt"), "a=1&b=2\r\n");
        Files.write(folder.resolve("blob"), new byte[] {-1, -2, 0, '=', '\n'});

        once("url: '" + server.url() + "', data: '@form.txt'");
        once("url: '" + server.url() + "', data: '@blob'");

        assertThat(server.requests)
                .extracting(RecordingHttpServer.Request::bytes)
                .containsExactly("a=1&b=2", "\u00ff\u00fe\0=\n");
    }

    @Test
    void aReplyThatCannotBeDecodedIsNamedByItsEncoding() throws IOException {
        reply = RecordingHttpServer.reply("200\r\nContent-Encoding: br", "\u000b\u0005");

        LoadResult result = load("url: '" + server.url() + "', expect: /code=0", 1);

        assertThat(result.detail().examples().toString()).contains("Content-Encoding is br");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/code!=2002 | 1", "/code != 1001 | 0", "/coed!=2002 | 0", "/code in 0, 1001 | 1",
                        "/code in 0,2002 | 0",
                "/code not in [0, 1001] | 0", "/state in [\"a,b\"] | 1", "/state=a,b | 1", "/state in a,b | 0",
                        "!=error | 1"
            })
    void expectTakesNotEqualAndSets(String expect, long ok) throws IOException {
        assertThat(once("url: '" + server.url() + "', expect: '" + expect + "'").ok())
                .isEqualTo(ok);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/code>=1", "/code<=1", "/code==1"})
    void anotherOperatorIsNotTakenForPartOfTheName(String expect) {
        assertThatThrownBy(() -> once("url: '" + server.url() + "', expect: '" + expect + "'"))
                .hasMessageContaining("operator");
    }
}
