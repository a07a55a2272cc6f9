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
import java.time.Duration;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.jar.JarOutputStream;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.GracefulShutdown;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.wire.DubboSetup;

/** Typed calls against Dubbo's own server. Here the interface is on the class path, and so the jar is empty. */
public class TypedTargetTest extends Targeted {
    private static final String API = "api-jar: api.jar, interface: '" + Orders.class.getName() + "', ";

    private ModuleModel module;

    /** A generic interface that a user's extends. */
    public interface Store<T> {
        CompletableFuture<Page<T>> save(List<T> all, long shop);
    }

    /** A user's interface. */
    public interface Orders extends Store<Order> {
        default int count(long shop) {
            throw new IllegalStateException("closed");
        }

        default int count(String name) {
            return 7;
        }
    }

    /** Its names differ from what it prints. */
    public enum State {
        NEW,
        PAID;

        @Override
        public String toString() {
            return "state " + ordinal();
        }
    }

    /** A generic reply. */
    public static class Page<T> implements Serializable {
        private static final long serialVersionUID = 1L;
        private List<T> items;
    }

    /** It has only a constructor that takes its fields. */
    public static class Item implements Serializable {
        private static final long serialVersionUID = 1L;
        private final BigDecimal price;
        private final short count;

        public Item(BigDecimal price, short count) {
            this.price = price;
            this.count = count;
        }

        @Override
        public String toString() {
            return count + " at " + price;
        }
    }

    /** A record, as newer services have them. */
    public record Buyer(String name, int age) implements Serializable {}

    /** Its fields are private, and it has no setters. */
    public static class Order implements Serializable {
        private static final long serialVersionUID = 1L;
        private State state;
        private LocalDate day;
        private OffsetDateTime paid;
        private Buyer buyer;
        private Map<Long, List<Item>> items;

        @Override
        public String toString() {
            return state.name() + " " + day + " " + paid + " " + buyer + " " + items + " "
                    + items.get(5L).size();
        }
    }

    @BeforeEach
    void writeJar() throws IOException {
        new JarOutputStream(Files.newOutputStream(folder.resolve("api.jar"))).close();
    }

    @ParameterizedTest
    @CsvSource({"dubbo, hessian2", "tri, hessian2", "dubbo, fastjson2"})
    void objectsArriveAsGivenAndTheReplyReadsTheSameWay(String protocol, String serialization) throws IOException {
        Files.writeString(folder.resolve("save.json"), """
                [[{"state": "PAID", "day": "2024-02-29", "paid": "2024-03-01T10:15:30.123456789+08:00",
                   "buyer": {"name": "\u84dd", "age": 3}, "items": {"5": [{"price": 19.90, "count": 2}]}}], 5000000000]
                """);

        LoadResult result = load(
                export(protocol, serialization) + API + "mix: [{method: save, data: '@save.json', expect: "
                        + "[/items/0/state=PAID, /items/0/day=2024-02-29, /items/0/items/5/0/price=19.90]}, "
                        + "{method: count, types: String, data: [a], expect: '=7'}, {method: count, types: long, data: [1]}]",
                3,
                "serialization=" + serialization);

        assertThat(received)
                .containsExactly("save [PAID 2024-02-29 2024-03-01T10:15:30.123456789+08:00 Buyer[name=\u84dd, age=3] "
                        + "{5=[2 at 19.90]} 1] 5000000000 generic=null");
        assertThat(result.detail().exceptions()).containsOnly(entry("IllegalStateException", 1L));
        assertThat(result.ok()).as("%s", result.detail().examples()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "save | [[{stat: NEW}], 1] | at /0/0/stat: Unrecognized property",
                "save | [[{state: OLD}], 1] | at /0/0/state: Cannot deserialize",
                "save | [[{day: 2023-02-29}], 1] | at /0/0/day: Cannot deserialize",
                "save | [[], 1.5] | at /1: Cannot",
                "save | [[]] | one value for each parameter of save(java.util.List,long)",
                "count | [1] | give types, to choose one of count(java.lang.String) or count(long)",
                "sav | [] | did you mean"
            })
    void whatDoesNotFitIsRefusedBeforeAnyCall(String method, String data, String message) {
        assertThatThrownBy(
                        () -> load("url: 'dubbo://127.0.0.1:1', " + API + "method: " + method + ", data: " + data, 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aReplyCanLoadOnlyTheClassesThatTheMethodDeclares() throws ClassNotFoundException {
        ApiJar api = new ApiJar(List.of(), Orders.class.getName());
        ClassLoader declared = api.declaredBy(api.method("save", 2, List.of()));

        assertThat(declared.loadClass(Item.class.getName())).isEqualTo(Item.class);
        for (Class<?> other : List.of(Targeted.class, ProcessBuilder.class)) {
            assertThatThrownBy(() -> declared.loadClass(other.getName())).isInstanceOf(ClassNotFoundException.class);
        }
    }

    @Test
    void heldConnectionsLeaveAProviderThatTurnsReadOnly() throws IOException {
        String call = export("dubbo", "hessian2") + API + "method: count, types: String, data: [a]";

        IdleConnectionCounts held = hold(call, 3, Duration.ofMinutes(5), state -> {
            GracefulShutdown.getGracefulShutdowns(module.getApplicationModel().getFrameworkModel())
                    .forEach(GracefulShutdown::readonly);
            return state.open() == 0;
        });

        assertThat(held.examples().values()).singleElement(STRING).contains("no more requests");
    }

    /** Under a context path. */
    private String export(String scheme, String serialization) throws IOException {
        module = DubboSetup.newModule("orders");
        servers.add(() -> DubboSetup.destroy(module));
        ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel(), scheme, freePort());
        protocol.setHost(DubboSetup.host(InetAddress.getLoopbackAddress()));
        protocol.setPreferSerialization(serialization);
        protocol.setContextpath("shop");
        ServiceConfig<Orders> service = new ServiceConfig<>(module);
        service.setInterface(Orders.class);
        service.setProtocol(protocol);
        service.setRef((all, shop) -> {
            received.add("%s %s %d generic=%s"
                    .formatted(
                            RpcContext.getServiceContext().getMethodName(),
                            all,
                            shop,
                            RpcContext.getServerAttachment().getAttachment("generic")));
            Page<Order> page = new Page<>();
            page.items = all;
            return CompletableFuture.completedFuture(page);
        });
        service.export();
        return "url: '%s://127.0.0.1:%d/shop/%s', ".formatted(scheme, protocol.getPort(), Orders.class.getName());
    }
}
