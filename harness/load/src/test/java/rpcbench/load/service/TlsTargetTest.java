package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.Threads;
import rpcbench.load.protocol.ClientCertificate;

/** Against the JDK's TLS server. */
class TlsTargetTest extends Targeted {
    @Test
    void aNameWithoutADotIsSentAsSniAndAnAddressIsNot() throws Exception {
        int port = serve(false);

        assertThat(load(
                                "url: 'https://localhost:" + port + "/', insecure: true",
                                1,
                                "concurrency=1",
                                "driver-threads=1")
                        .ok())
                .isOne();
        assertThat(load(
                                "url: 'https://127.0.0.1:" + port + "/', insecure: true",
                                1,
                                "concurrency=1",
                                "driver-threads=1")
                        .ok())
                .isOne();

        assertThat(received).containsExactly("localhost");
    }

    @Test
    void aServerThatNeedsAClientCertificateGetsIt() throws Exception {
        String url = "url: 'https://127.0.0.1:" + serve(true) + "/', cacert: " + CERTIFICATE;
        String key = pem(
                "PRIVATE KEY",
                ((X509KeyManager) keys().getKeyManagers()[0]).getPrivateKey("a").getEncoded());
        Files.writeString(folder.resolve("key.pem"), key);
        Files.writeString(folder.resolve("both.pem"), key + Files.readString(CERTIFICATE));

        for (String identity : List.of(", cert: " + CERTIFICATE + ", key: key.pem", ", cert: both.pem")) {
            assertThat(load(url + identity, 1, "concurrency=1", "driver-threads=1")
                            .ok())
                    .isOne();
        }
        assertThat(load(url, 1, "concurrency=1", "driver-threads=1").ok()).isZero();
        assertThatThrownBy(() -> load(url + ", cert: " + CERTIFICATE, 1)).hasMessageContaining("no PEM private key");
        assertThatThrownBy(() -> load(url + ", key: key.pem", 1)).hasMessageContaining("cert is missing");
        assertThatThrownBy(() -> load(url.replace("https", "http") + ", cert: both.pem", 1))
                .hasMessageContaining("need tls");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-256"})
    void openSslsOlderKeyFormatsAreReadAndAWrongOrEncryptedKeyIsNamed(String kind) throws Exception {
        Process openssl = new ProcessBuilder("sh", "-ec", """
                        openssl req -x509 -newkey %s -nodes -subj /CN=a -keyout new.key -out cert.pem
                        openssl pkey -in new.key -traditional -out old.key
                        openssl pkey -in new.key -aes128 -passout pass:secret -out encrypted.key
                        openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out other.key
                        """.formatted(kind))
                .directory(folder.toFile())
                .start();
        assumeTrue(openssl.waitFor() == 0 || "true".equals(System.getenv("CI")), "openssl is not installed");

        assertThatNoException().isThrownBy(() -> identity("old.key"));
        Files.writeString(
                folder.resolve("pasted.key"),
                "\ufeff" + Files.readString(folder.resolve("new.key")).indent(2).replace("\n", "\r\n"));
        assertThatNoException().isThrownBy(() -> identity("pasted.key"));
        Files.writeString(
                folder.resolve("cut.key"),
                Files.readString(folder.resolve("new.key")).replaceFirst("\n.{7}", "\n"));
        assertThatThrownBy(() -> identity("cut.key")).hasMessageContaining("is damaged");
        assertThatThrownBy(() -> identity("encrypted.key")).hasMessageContaining("is encrypted");
        assertThatThrownBy(() -> identity("other.key")).hasMessageContaining("not that of the first certificate");
    }

    private ClientCertificate identity(String key) throws IOException {
        return new ClientCertificate(
                Files.readAllBytes(folder.resolve("cert.pem")), Files.readAllBytes(folder.resolve(key)));
    }

    private int serve(boolean needsCertificate) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        KeyManagerFactory own = keys();
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(KeyStore.getInstance(KEY_STORE.toFile(), PASSWORD.toCharArray()));
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        SSLServerSocket listener = (SSLServerSocket)
                context.getServerSocketFactory().createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        listener.setNeedClientAuth(needsCertificate);
        servers.add(listener);
        Threads.start("tls", () -> {
            while (!listener.isClosed()) {
                try (SSLSocket client = (SSLSocket) listener.accept()) {
                    if (client.getInputStream().read(new byte[4096]) > 0) {
                        ((ExtendedSSLSession) client.getSession())
                                .getRequestedServerNames()
                                .forEach(name -> received.add(new String(name.getEncoded(), US_ASCII)));
                        client.getOutputStream()
                                .write("HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n".getBytes(US_ASCII));
                    }
                } catch (IOException ended) {
                    // The test has ended, or the handshake failed.
                }
            }
        });
        return listener.getLocalPort();
    }
}
