package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;
import org.apache.tomcat.websocket.server.WsSci;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.model.LoadResult;

/** Against Tomcat. */
public class WebTargetTest extends Targeted {
    private static final List<String> MESSAGES = new CopyOnWriteArrayList<>();

    private final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();

    /** Answers each message with itself. Given a query, it greets first. */
    public static class Echo extends jakarta.websocket.Endpoint {
        @Override
        public void onOpen(jakarta.websocket.Session session, EndpointConfig config) {
            if (session.getQueryString() != null) {

                send(session, "welcome");
            }
            session.addMessageHandler(byte[].class, bytes -> send(session, "binary"));
            session.addMessageHandler(String.class, text -> {
                MESSAGES.add(text);
                send(session, text);
            });
        }

        private static void send(jakarta.websocket.Session session, String text) {
            try {
                session.getBasicRemote().sendText(text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"http, false, HTTP/1.1", "https, false, HTTP/1.1", "http, true, HTTP/2.0", "https, true, HTTP/2.0"})
    void theServletGetsEachRequestAsItWasGiven(String scheme, boolean http2, String version) throws Exception {
        Files.writeString(folder.resolve("bodies.jsonl"), "{\"n\": \"\u00e9\"}\n{\"n\": 2}\n");
        String url = "url: '%s://me:pw@127.0.0.1:%d/a?q=1', http2: %s, cacert: %s, headers: 'X-Key: k', "
                .formatted(scheme, serve(scheme.equals("https")), http2, CERTIFICATE);

        LoadResult result = load(
                url
                        + "mix: [{method: put, data: '@bodies.jsonl', weight: 2, expect: /n=2}, {method: HEAD}, {path: /gone, expect-status: '404, 3xx'}, {path: /gone}]",
                20,
                "pipeline=2");

        String common = " " + version + " k Basic bWU6cHc= ";
        assertThat(received)
                .hasSize(20)
                .containsOnly(
                        "PUT /a q=1" + common + "application/json {\"n\": \"\u00e9\"}",
                        "PUT /a q=1" + common + "application/json {\"n\": 2}",
                        "HEAD /a q=1" + common + "null ",
                        "GET /gone null" + common + "null ");
        assertThat(result.ok()).isEqualTo(12);
        assertThat(result.errors()).containsOnly(entry(FailureKind.BAD_REPLY, 4L), entry(FailureKind.STATUS, 4L));
        assertThat(result.detail().statuses()).containsOnly(entry(200, 12L), entry(404, 8L));
        assertThat(clientPorts).hasSize(2);
    }

    @Test
    void aSavedCurlCommandIsSentAndItsCompressedReplyIsRead() throws Exception {
        String body = "{\"text\":\"" + "a".repeat(5000) + "\"}";
        Files.writeString(
                folder.resolve("saved.sh"),
                "curl 'http://127.0.0.1:" + serve(false) + "/a' -H 'X-Key: k' --compressed --json '" + body + "'");

        assertThat(once("curl: saved.sh").ok()).isOne();
        assertThat(printed).containsExactly(body);
        assertThat(received).containsExactly("POST /a null HTTP/1.1 k null application/json " + body);
        assertThat(load("curl: saved.sh", 6, "keep-alive=false").ok()).isEqualTo(6);
        assertThat(clientPorts).hasSize(7);
    }

    @Test
    void aCertificateIsVerifiedUnlessThatIsTurnedOff() throws Exception {
        int port = serve(true);

        assertThat(load("url: 'https://127.0.0.1:" + port + "/'", 2).errors()).containsOnly(entry(FailureKind.TLS, 2L));
        assertThat(load("url: 'https://localhost:" + port + "/', cacert: " + CERTIFICATE, 2)
                        .errors())
                .as("another name")
                .containsOnly(entry(FailureKind.TLS, 2L));
        assertThat(received).isEmpty();
        assertThat(load("url: 'https://localhost:" + port + "/', insecure: true", 2)
                        .ok())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws", "wss"})
    void webSocketMessagesAreAnsweredAndConnectionsHeld(String scheme) throws Exception {
        MESSAGES.clear();
        String url = "url: '%s://127.0.0.1:%d/echo', cacert: %s, data: {say: hi}, "
                .formatted(scheme, serve(scheme.equals("wss")), CERTIFICATE);

        LoadResult result = load(url + "expect: /say=hi", 500);

        assertThat(result.detail().examples()).isEmpty();
        assertThat(result.ok()).isEqualTo(500);
        assertThat(MESSAGES).hasSize(500).containsOnly("{\"say\":\"hi\"}");
        assertThat(hold(
                                url,
                                25,
                                Duration.ofMillis(100),
                                held -> held.heartbeats().ok() >= 50)
                        .open())
                .isEqualTo(25);
        assertThat(load(url.replace("/echo", "/gone"), 2).errors()).containsOnly(entry(FailureKind.STATUS, 2L));
    }

    @Test
    void aBinaryMessageGoesAsBinaryThoughItIsValidUtf8() throws Exception {
        Files.write(folder.resolve("message.pb"), new byte[] {8, 1, 18, 2, 'h', 'i'});
        String url = "url: 'ws://127.0.0.1:" + serve(false) + "/echo', ";

        once(url + "data: '@message.pb'");
        once(url + "data: hi, message-type: binary");
        once(url + "data: '@message.pb', message-type: text");

        assertThat(printed).containsExactly("binary", "binary", "\010\001\022\002hi");
    }

    @Test
    void aGreetingIsNotTakenForTheReplyAndPlainTextCanBeExpected() throws Exception {
        String url = "url: 'ws://127.0.0.1:" + serve(false) + "/echo?greet', data: hi, ";
        // The first handshake loads Tomcat's classes, which can take longer than a greeting is listened for.
        once(url);

        assertThat(load(url + "expect: '=hi'", 10, "keep-alive=false").ok()).isEqualTo(10);
        assertThat(load(url + "expect: '=ho'", 2).errors()).containsOnly(entry(FailureKind.BAD_REPLY, 2L));
    }

    @Test
    void variablesFillHttp2RequestsAndWebSocketMessages() throws Exception {
        int port = serve(false);
        String data = "vars: n=sequence:9, data: {n: {{n}}}, expect: '/n={{n}}', ";

        assertThat(load(data + "url: 'http://127.0.0.1:" + port + "/{{n}}', headers: 'X-Key: {{n}}', http2: true", 2)
                        .ok())
                .isEqualTo(2);
        assertThat(load(data + "url: 'ws://127.0.0.1:" + port + "/echo'", 20).ok())
                .isEqualTo(20);

        assertThat(received)
                .containsExactlyInAnyOrder(
                        "POST /9 null HTTP/2.0 9 null application/json {\"n\":9}",
                        "POST /10 null HTTP/2.0 10 null application/json {\"n\":10}");
        assertThat(MESSAGES).contains("{\"n\":9}", "{\"n\":28}");
    }

    private int serve(boolean tls) throws Exception {
        var unused = keys();
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(folder.toString());
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", Endpoint.LOOPBACK);
        connector.setProperty("compression", "on");
        connector.addUpgradeProtocol(new Http2Protocol());
        if (tls) {
            SSLHostConfig host = new SSLHostConfig();
            SSLHostConfigCertificate certificate = new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.EC);
            certificate.setCertificateKeystoreFile(KEY_STORE.toString());
            certificate.setCertificateKeystorePassword(PASSWORD);
            host.addCertificate(certificate);
            connector.addSslHostConfig(host);
            connector.setProperty("SSLEnabled", "true");
        }
        tomcat.setConnector(connector);
        Context context = tomcat.addContext("", null);
        context.addServletContainerInitializer(new WsSci(), null);
        Tomcat.addServlet(context, "echo", new HttpServlet() {
                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws IOException {
                        byte[] body = request.getInputStream().readAllBytes();
                        clientPorts.add(request.getRemotePort());
                        received.add(String.join(
                                " ",
                                request.getMethod(),
                                request.getRequestURI(),
                                request.getQueryString(),
                                request.getProtocol(),
                                request.getHeader("X-Key"),
                                request.getHeader("Authorization"),
                                request.getContentType(),
                                new String(body, UTF_8)));
                        response.setStatus(request.getRequestURI().equals("/gone") ? 404 : 200);
                        response.setContentType("application/json");
                        response.getOutputStream().write(body.length == 0 ? "{}".getBytes(UTF_8) : body);
                    }
                })
                .addMapping("/");
        tomcat.start();
        ((ServerContainer) context.getServletContext().getAttribute(ServerContainer.class.getName()))
                .addEndpoint(
                        ServerEndpointConfig.Builder.create(Echo.class, "/echo").build());
        servers.add(() -> {
            tomcat.stop();
            tomcat.destroy();
        });
        return connector.getLocalPort();
    }
}
