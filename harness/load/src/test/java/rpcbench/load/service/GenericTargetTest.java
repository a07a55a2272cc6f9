package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.X509KeyManager;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.SslConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.model.LoadResult;
import rpcbench.wire.DubboSetup;

/** Against Dubbo's own server. */
public class GenericTargetTest extends Targeted {
    private static final String CALL = "interface: '" + Depot.class.getName()
            + "', group: north, version: 1.2.0, method: store, types: ['long, List<String>', '"
            + Parcel.class.getName() + "'], ";

    private volatile Map<String, Object> attachments = Map.of();

    /** A user's interface. */
    public interface Depot {
        Parcel store(long shelf, List<String> marks, Parcel parcel) throws Full;
    }

    /** A user's class, which the generator never sees. */
    public static class Parcel implements Serializable {
        private static final long serialVersionUID = 1L;
        public String label;
        public int grams;
        public BigDecimal worth;
    }

    /** A user's exception. */
    public static class Full extends Exception {
        private static final long serialVersionUID = 1L;

        Full(String message) {
            super(message);
        }
    }

    @ParameterizedTest
    @CsvSource({"dubbo, hessian2", "dubbo, fastjson2", "tri, hessian2", "tri, fastjson2"})
    void theServiceGetsTypedArgumentsAndItsExceptionIsNamed(String protocol, String serialization) throws IOException {
        Files.writeString(
                folder.resolve("calls.jsonl"),
                "[5000000000, [\"a\"], {\"label\": \"x\", \"grams\": 3, \"worth\": 12345678901234567.891}]\n[0, [], {}]");
        String url = "url: '" + protocol + "://127.0.0.1:" + export(protocol, serialization, null) + "', ";

        LoadResult result = load(
                url + CALL + "attachments: {tenant: secret-tenant}, data: '@calls.jsonl', expect: [/grams=3, /label=x]",
                20,
                "serialization=" + serialization,
                "pipeline=2");

        assertThat(received)
                .hasSize(20)
                .containsOnly(
                        "5000000000 [a] x 3 12345678901234567.891 secret-tenant", "0 [] null 0 null secret-tenant");
        assertThat(result.ok()).isEqualTo(10);
        assertThat(result.detail().exceptions()).containsOnly(entry("Full", 10L));
        assertThat(Json.pretty(result)).doesNotContain("secret-tenant");
        assertThat(load(url + CALL.replace("north", "south") + "data: [1, [], {}]", 2, "serialization=" + serialization)
                        .errors())
                .containsOnly(entry(FailureKind.EXCEPTION, 2L));
    }

    @ParameterizedTest
    @CsvSource({"'{tenant: north}', rpcbench", "'{remote.application: checkout}', checkout"})
    void aCallNamesItsApplication(String given, String name) throws IOException {
        load(
                "url: 'dubbo://127.0.0.1:" + export("dubbo", "hessian2", null) + "', " + CALL + "attachments: " + given
                        + ", data: [1, [], {}]",
                1);

        assertThat(attachments).containsEntry("remote.application", name);
    }

    @ParameterizedTest
    @CsvSource({"dubbo, hessian2", "tri, fastjson2"})
    void aDecimalKeepsItsScaleAndAnAttachmentItsCase(String protocol, String serialization) throws IOException {
        LoadResult result = load(
                "url: '" + protocol + "://127.0.0.1:" + export(protocol, serialization, null) + "', " + CALL
                        + "attachments: {traceId: Ab}, data: '[1, [], {\"worth\": 19.90}]'",
                1,
                "serialization=" + serialization);

        assertThat(result.ok()).isOne();
        assertThat(received).containsExactly("1 [] null 0 19.90 null");
        assertThat(attachments).containsEntry("traceId", "Ab");
    }

    /** Triple falls back on another group of the same interface by itself. */
    @ParameterizedTest
    @CsvSource({"dubbo, Depot", "tri, Other"})
    void aMissingGroupOrVersionIsHintedAt(String protocol, String name) throws IOException {
        LoadResult result = load(
                "url: '" + protocol + "://127.0.0.1:" + export(protocol, "hessian2", null) + "', "
                        + CALL.replace("group: north, ", "").replace("Depot", name) + "data: [1, [], {}]",
                1);

        assertThat(result.detail().examples().values())
                .singleElement(STRING)
                .contains("--group (not given) and --version (1.2.0)");
    }

    @Test
    void aLargeTripleReplyArrivesAndARequestPastTheProvidersWindowIsExplained() throws IOException {
        Files.writeString(folder.resolve("large.json"), "[1, [], {\"label\": \"" + "a".repeat(9 << 20) + "\"}]");
        String call = "url: 'tri://127.0.0.1:" + export("tri", "hessian2", null) + "', " + CALL;

        LoadResult largeReply = load(call + "data: [-" + (7 << 20) + ", [], {}]", 1);
        LoadResult largeRequest = load(call + "data: '@large.json'", 1, "timeout=500ms");

        assertThat(largeReply.detail().examples()).isEmpty();
        assertThat(largeReply.ok()).isOne();
        assertThat(largeRequest.detail().diagnosis()).contains("initial-window-size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dubbo", "tri"})
    void aCertificateIsVerifiedUnderEitherProtocol(String protocol) throws Exception {
        String call = "url: '" + protocol + "://127.0.0.1:" + export(protocol, "hessian2", keyFile()) + "', tls: true, "
                + CALL + "data: [1, [], {}]";

        assertThat(load(call, 2).errors()).containsOnly(entry(FailureKind.TLS, 2L));
        assertThat(load(call + ", cacert: " + CERTIFICATE, 6).ok()).isEqualTo(6);
        assertThat(received).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({"dubbo", "tri"})
    void variablesFillArgumentsAndAttachmentsAndAnExceptionCanBeAGoodAnswer(String protocol) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "shelf,label,worth\n7,\"a,\"\"\u978b\",19.90\n0,007,1\n");
        String target = "url: '" + protocol + "://127.0.0.1:" + export(protocol, "hessian2", null) + "', " + CALL
                + "csv: a.csv, vars: n=sequence:1, attachments: {tenant: 't{{n}}'}, data: ['{{shelf}}', ['{{n}}'], {label: '{{label}}', grams: {{n}}, worth: {{worth}}}], expect-exception: Full";

        assertThat(load(target, 3).ok()).isEqualTo(3);

        assertThat(received)
                .containsExactlyInAnyOrder(
                        "7 [1] a,\"\u978b 1 19.90 t1", "0 [2] 007 2 1 t2", "7 [3] a,\"\u978b 3 19.90 t3");
        Files.writeString(folder.resolve("a.csv"), "shelf,label,worth\n7,a,1\ntop,b,1\n");
        assertThatThrownBy(() -> load(target, 1)).hasMessageContainingAll("row 3, column shelf", "long");
    }

    private Path keyFile() throws Exception {
        var manager = (X509KeyManager) keys().getKeyManagers()[0];
        return Files.writeString(
                folder.resolve("key.pem"),
                pem("PRIVATE KEY", manager.getPrivateKey("a").getEncoded()));
    }

    private int export(String scheme, String serialization, @Nullable Path key) throws IOException {
        ModuleModel module = DubboSetup.newModule("depot");
        servers.add(() -> DubboSetup.destroy(module));
        ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel(), scheme, freePort());
        protocol.setHost(DubboSetup.host(InetAddress.getLoopbackAddress()));
        protocol.setPreferSerialization(serialization);
        if (key != null) {
            SslConfig tls = new SslConfig(module.getApplicationModel());
            tls.setServerKeyCertChainPath(CERTIFICATE.toString());
            tls.setServerPrivateKeyPath(key.toString());
            module.getApplicationModel().getApplicationConfigManager().setSsl(tls);
            protocol.setSslEnabled(true);
            // Dubbo reads the key files for each new connection through shared streams, so two threads can collide.
            protocol.setIothreads(1);
        }
        ServiceConfig<Depot> service = service(module, protocol, "north");
        service.setRef((shelf, marks, parcel) -> {
            attachments = Map.copyOf(RpcContext.getServerAttachment().getObjectAttachments());
            String tenant = RpcContext.getServerAttachment().getAttachment("tenant");
            received.add("%d %s %s %d %s %s".formatted(shelf, marks, parcel.label, parcel.grams, parcel.worth, tenant));
            if (shelf == 0) {
                throw new Full("no room for " + tenant);
            }
            parcel.label = shelf < 0 ? "a".repeat((int) -shelf) : parcel.label;
            return parcel;
        });
        service.export();
        ServiceConfig<Depot> closed = service(module, protocol, "south");
        closed.setRef((shelf, marks, parcel) -> {
            throw new Full("closed");
        });
        closed.export();
        return protocol.getPort();
    }

    private static ServiceConfig<Depot> service(ModuleModel module, ProtocolConfig protocol, String group) {
        ServiceConfig<Depot> service = new ServiceConfig<>(module);
        service.setInterface(Depot.class);
        service.setGroup(group);
        service.setVersion("1.2.0");
        service.setProtocol(protocol);
        return service;
    }
}
