package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import rpcbench.wire.Threads;

/** Against the JDK's TLS server. */
class TlsTargetTest extends Targeted {
    @Test
    void aNameWithoutADotIsSentAsSniAndAnAddressIsNot() throws Exception {
        int port = serve();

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

    private int serve() throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys().getKeyManagers(), null, null);
        SSLServerSocket listener = (SSLServerSocket)
                context.getServerSocketFactory().createServerSocket(0, 10, InetAddress.getLoopbackAddress());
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
