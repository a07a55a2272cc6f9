package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.thrift.server.TServlet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.example.ShopHandler;
import rpcbench.example.generated.Shop;
import rpcbench.model.LoadResult;
import rpcbench.wire.ThriftWire;

/** Against libthrift's servlet in Tomcat. */
class ThriftOverHttpTest extends Targeted {
    private static final String IDL =
            "idl: " + Path.of("../../example/src/main/thrift/shop.thrift").toAbsolutePath() + ", ";

    @ParameterizedTest
    @CsvSource({"binary, false", "compact, true"})
    void repliesAreReadAsThriftThoughAllHaveStatus200(String protocol, boolean http2) throws Exception {
        String call =
                serve(Words.parse(Encoding.class, protocol)) + IDL + "protocol: " + protocol + ", http2: " + http2;

        LoadResult result = load(
                call
                        + ", mix: [{method: find, data: {id: 3}, expect: /price/amount=300}, {method: find, data: {id: 0}}, "
                        + "{method: track, data: {event: seen}}, {method: ping, path: /gone}]",
                8);

        assertThat(result.ok()).isEqualTo(4);
        assertThat(received).containsExactly("seen", "seen");
        assertThat(result.detail().exceptions()).containsOnly(entry("NotFound", 2L));
        assertThat(result.errors()).containsOnly(entry(FailureKind.EXCEPTION, 2L), entry(FailureKind.STATUS, 2L));
    }

    @Test
    void thriftOptionsWithoutAnIdlAreRefused() {
        assertThatThrownBy(() -> load("url: 'http://127.0.0.1:1/', multiplex: shop", 1))
                .hasMessageContaining("needs an idl");
    }

    private String serve(Encoding encoding) throws LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(folder.toString());
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", Endpoint.LOOPBACK);
        connector.addUpgradeProtocol(new Http2Protocol());
        tomcat.setConnector(connector);
        Context context = tomcat.addContext("", null);
        ShopHandler handler = new ShopHandler() {
            @Override
            public void track(String event) {
                received.add(event);
            }
        };
        Tomcat.addServlet(context, "shop", new TServlet(new Shop.Processor<>(handler), ThriftWire.protocols(encoding)))
                .addMapping("/shop");
        tomcat.start();
        servers.add(() -> {
            tomcat.stop();
            tomcat.destroy();
        });
        return "url: 'http://127.0.0.1:" + connector.getLocalPort() + "/shop', ";
    }
}
