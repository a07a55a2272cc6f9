package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rpcbench.load.service.RecordingHttpServer.reply;

import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import rpcbench.load.service.RecordingHttpServer.Request;

/** Logins that answer with cookies and redirects, and forms from a saved command. */
class LoginTest extends Targeted {
    private RecordingHttpServer server;

    @Test
    void theLoadCarriesTheCookiesOfEveryStepOfTheLogin() throws IOException {
        String target = serve(request -> switch (request.line().split(" ", -1)[1]) {
            case "/login" ->
                reply(
                        "302\r\nSet-Cookie: SESSION=first-value; Max-Age=60; Secure; HttpOnly\r\nLocation: next\r\nX-Token: t-12345",
                        "");
            case "/next" -> reply("303\r\nset-cookie: XSRF=second-value; Path=/\r\nLocation: /gone", "");
            case "/gone" -> reply("404", "");
            default -> reply("200", request.headers().get("cookie"));
        });

        once(
                target
                        + "capture: {x: 'cookie:XSRF', t: 'header:x-token'}, headers: ['Cookie: SESSION=stale; theme=dark', 'X-Both: {{x}} {{t}}']");

        assertThat(server.requests)
                .extracting(request -> request.line() + " " + request.headers().get("cookie"))
                .containsExactly(
                        "POST /login HTTP/1.1 null",
                        "GET /next HTTP/1.1 SESSION=first-value",
                        "GET /gone HTTP/1.1 SESSION=first-value; XSRF=second-value",
                        "GET /account HTTP/1.1 theme=dark; SESSION=first-value; XSRF=second-value");
        assertThat(server.requests.get(3).headers()).containsEntry("x-both", "second-value t-12345");
        assertThat(printed).singleElement().asString().doesNotContain("first-value", "second-value");
    }

    @Test
    void aRedirectToAnotherHostIsNotFollowedAndWithNoCookieIsAFailure() throws IOException {
        String target = serve(
                request -> reply("302\r\nLocation: " + server.url().replace("127.0.0.1", "localhost") + "/sso", ""));

        assertThatThrownBy(() -> load(target, 1)).hasMessageContaining("redirected");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aFormIsSentAsCurlSendsIt() throws IOException {
        serve(request -> reply("200", ""));
        Files.write(folder.resolve("a.png"), new byte[] {(byte) 0x89, 0});
        Files.writeString(
                folder.resolve("up.curl"),
                "curl " + server.url()
                        + " -H 'content-type: multipart/form-data' --form 'note=\"a;\\\"{{id}}\\\"\"' -F 'f=@\"a.png\"' -F'j={};type=application/json; charset=utf-8' --form-string 's=@x'");

        once("curl: up.curl, vars: id=sequence:7");

        Request request = server.requests.get(0);
        String boundary = request.headers().get("content-type").replace("multipart/form-data; boundary=", "");
        assertThat(request.line()).startsWith("POST");
        assertThat(request.bytes()
                        .replace("--" + boundary, "|")
                        .replace("\r\n", "/")
                        .replace("Content-Disposition: form-data; ", ""))
                .isEqualTo(
                        "|/name=\"note\"//a;\"7\"/|/name=\"f\"; filename=\"a.png\"/Content-Type: image/png//\u0089\0/"
                                + "|/name=\"j\"/Content-Type: application/json; charset=utf-8//{}/|/name=\"s\"//@x/|--/");
    }

    private String serve(Function<Request, String> replies) throws IOException {
        server = new RecordingHttpServer(replies);
        servers.add(server);
        Files.writeString(folder.resolve("login.curl"), "curl -L -c jar.txt " + server.url() + "/login -d user=u");
        return "url: '" + server.url() + "/account', setup: login.curl, ";
    }
}
