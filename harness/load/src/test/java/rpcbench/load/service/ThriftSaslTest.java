package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TSaslServerTransport;
import org.apache.thrift.transport.TServerSocket;
import org.junit.jupiter.api.Test;
import rpcbench.core.Threads;
import rpcbench.example.ShopHandler;
import rpcbench.example.generated.Shop;

/** Against libthrift's own SASL transport. The JDK has no server for PLAIN, so this test brings one, as Hive does. */
public class ThriftSaslTest extends Targeted {
    private static final String CALL =
            "idl: '" + Path.of("../../example/src/main/thrift/shop.thrift").toAbsolutePath()
                    + "', method: Shop.find, data: {id: 42}, ";
    private static final List<String> LOGINS = new CopyOnWriteArrayList<>();

    /** Accepts one user. */
    public static final class PlainServer implements SaslServerFactory, SaslServer {
        private boolean complete;

        @Override
        public SaslServer createSaslServer(
                String mechanism, String protocol, String server, Map<String, ?> settings, CallbackHandler handler) {
            return new PlainServer();
        }

        @Override
        public String[] getMechanismNames(Map<String, ?> settings) {
            return new String[] {getMechanismName()};
        }

        @Override
        public String getMechanismName() {
            return "PLAIN";
        }

        @Override
        public byte[] evaluateResponse(byte[] response) throws SaslException {
            LOGINS.add(new String(response, UTF_8));
            complete = new String(response, UTF_8).equals("\0hive\0open:sesame");
            if (!complete) {
                throw new SaslException("Error validating the login");
            }
            return new byte[0];
        }

        @Override
        public boolean isComplete() {
            return complete;
        }

        @Override
        public String getAuthorizationID() {
            return "hive";
        }

        @Override
        public byte[] unwrap(byte[] bytes, int offset, int length) {
            throw new IllegalStateException("PLAIN wraps nothing");
        }

        @Override
        public byte[] wrap(byte[] bytes, int offset, int length) {
            return unwrap(bytes, offset, length);
        }

        @Override
        public Object getNegotiatedProperty(String name) {
            return "auth";
        }

        @Override
        public void dispose() {}
    }

    @Test
    void eachConnectionLogsInBeforeItsCalls() throws Exception {
        String url = serve("PLAIN");

        assertThat(load(url + CALL + "sasl: 'hive:open:sesame', expect: /id=42", 20)
                        .ok())
                .isEqualTo(20);
        assertThat(load(url.replace("//", "//hive:open%3Asesame@") + CALL, 2).ok())
                .isEqualTo(2);
        assertThat(load(url + CALL, 1).detail().diagnosis()).contains("--sasl USER:PASSWORD");
    }

    @Test
    void aWrongPasswordIsTriedOnlyOnce() throws Exception {
        String url = serve("PLAIN");
        LOGINS.clear();

        assertThatThrownBy(() -> load(url + CALL + "sasl: 'hive:mistaken'", 20))
                .hasMessageContainingAll("Error validating the login", "password");
        assertThat(LOGINS).hasSize(1);
    }

    @Test
    void anotherMechanismIsNamed() throws Exception {
        String url = serve("DIGEST-MD5");

        assertThat(load(url + CALL, 1).detail().diagnosis()).contains("SASL login with DIGEST-MD5,");
        assertThatThrownBy(() -> load(url + CALL + "sasl: 'hive:mistaken'", 1))
                .hasMessageContaining("SASL login with DIGEST-MD5,");
    }

    private String serve(String mechanism) throws Exception {
        Provider plain = new Provider("plain", "1", "PLAIN for a test") {
            private static final long serialVersionUID = 1L;
        };
        plain.put("SaslServerFactory.PLAIN", PlainServer.class.getName());
        Security.addProvider(plain);
        servers.add(() -> Security.removeProvider("plain"));
        ServerSocket socket = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        TServer server = new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(socket))
                .executorService(Executors.newCachedThreadPool(Threads.daemons("shop")))
                .processor(new Shop.Processor<>(new ShopHandler()))
                .transportFactory(
                        new TSaslServerTransport.Factory(mechanism, "shop", "localhost", Map.of(), callbacks -> {})));
        Threads.start("serve", server::serve);
        servers.add(server::stop);
        return "url: 'thrift://127.0.0.1:" + socket.getLocalPort() + "', ";
    }
}
