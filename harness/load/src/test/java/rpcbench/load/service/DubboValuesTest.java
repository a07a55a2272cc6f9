package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.model.LoadResult;
import rpcbench.model.ReportedFailures;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.DubboSetup;

/** Typed and generic calls take the same JSON and the same type names. Against Dubbo's own server. */
public class DubboValuesTest extends Targeted {
    private static final String SERVICE = "interface: '" + Shop.class.getName() + "', ";
    private static final String TYPED = "api-jar: api.jar, ";
    private static final String PUT =
            "method: put, types: ['Date, LocalDateTime, java.time.ZonedDateTime, [B, Map<String, List<Long>>, float, "
                    + Shop.class.getCanonicalName() + ".Shape...'], ";

    private final TimeZone zone = TimeZone.getDefault();

    /** A user's interface. */
    public interface Shop {
        String put(
                Date on,
                LocalDateTime at,
                ZonedDateTime paid,
                byte[] photo,
                Map<String, List<Long>> ids,
                float share,
                Shape[] shapes);

        default Result<?> find(Class<?> type) {
            Result<Circle> result = new Result<>();
            result.data = new Circle();
            result.data.owner = result;
            result.data.name = type.getSimpleName();
            return result;
        }

        /** An open type. */
        interface Shape extends Serializable {}

        /** Its only implementation. */
        class Circle implements Shape {
            private static final long serialVersionUID = 1L;
            public String name;
            public Kind kind = Kind.ROUND;
            public Result<?> owner;
        }

        /** Not named by any signature. */
        enum Kind {
            FLAT,
            ROUND
        }

        /** The usual wrapper. */
        class Result<T> implements Serializable {
            private static final long serialVersionUID = 1L;
            public T data;
            public boolean success;
            public int code;
        }
    }

    @BeforeEach
    void moveToShanghai() throws IOException {
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
        servers.add(() -> TimeZone.setDefault(zone));
        // The classes come from the class path. The jar only lists one.
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("api.jar")))) {
            jar.putNextEntry(new ZipEntry(Shop.Circle.class.getName().replace('.', '/') + ".class"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hessian2", "fastjson2"})
    void bothKindsOfCallDeliverTheSameValuesAndReadObjectsThatReferToEachOther(String serialization)
            throws IOException {
        String url = export(serialization) + SERVICE;
        Files.writeString(folder.resolve("a.csv"), "ids\n\"[5000000000]\"");
        String put = PUT
                + "csv: a.csv, data: ['2024-02-29 10:15:30', '2024-02-29 10:15:30.5', '2024-02-29T10:15:30', AQI=, {a: {{ids}}}, 0.5, [{class: '"
                + Shop.Circle.class.getName() + "', name: c}]]";
        String find = "method: find, types: Class, data: [java.util.UUID], expect: [/data/kind=ROUND, /data/name=UUID]";

        for (String style : List.of(TYPED, "")) {
            for (String call : List.of(put, find)) {
                LoadResult result = load(url + style + call, 1, "serialization=" + serialization);
                assertThat(result.detail().examples()).as(style + call).isEmpty();
            }
            LoadResult unchecked =
                    load(url + style + find.replaceFirst(", expect.*", ""), 2, "serialization=" + serialization);
            assertThat(unchecked.detail().replies().reported()).isEqualTo(new ReportedFailures("/code", 2, 0, 0));
        }

        assertThat(received)
                .hasSize(2)
                .containsOnly(
                        "2024-02-29T02:15:30Z 2024-02-29T10:15:30.500 2024-02-29T10:15:30+08:00 [1, 2] 5000000000 0.5 c");
    }

    @Test
    void anInterfaceWithOneImplementationNeedsNoClassName() throws IOException {
        load(
                export("hessian2") + SERVICE + TYPED
                        + "method: put, data: [0, 2024/2/29 1:02, '2024-02-29T10:15Z', '', {a: [1]}, 1, [{name: d}]]",
                1);

        assertThat(received).containsExactly("1970-01-01T00:00:00Z 2024-02-29T01:02 2024-02-29T10:15Z [] 1 1.0 d");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "int | 3000000000 | at /0",
                "byte | 200 | at /0",
                "Short | 40000 | at /0",
                "long | 1.5 | at /0",
                "long | null | at /0",
                "float | 1e40 | at /0",
                "List<Integer> | [1, 3000000000] | at /0/1",
                "int[] | [x] | at /0/0",
                "Date | '2023-02-29' | write a time",
                "LocalDate | '2024-02-29 10:00' | write a date"
            })
    void aGenericValueThatDoesNotFitIsRefused(String type, String value, String message) {
        assertThatThrownBy(() -> load(
                        "url: 'dubbo://127.0.0.1:1', " + SERVICE + "method: m, types: '" + type + "', data: [" + value
                                + "]",
                        1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anErrorKeepsItsCauseAndLosesTheQueryOfTheProvidersUrl() {
        assertThat(DubboHints.of(Target.of("dubbo://a").with(TargetKey.INTERFACE, List.of("a.B")))
                        .apply("Failed in provider dubbo://h:1/a.B?methods=a,b&token=t, cause: executes=1"))
                .isEqualTo("Failed in provider dubbo://h:1/a.B, cause: executes=1");
    }

    private String export(String serialization) throws IOException {
        ModuleModel module = DubboSetup.newModule("shop");
        servers.add(() -> DubboSetup.destroy(module));
        ProtocolConfig protocol = new ProtocolConfig(module.getApplicationModel(), "dubbo", freePort());
        protocol.setHost(DubboSetup.host(InetAddress.getLoopbackAddress()));
        protocol.setPreferSerialization(serialization);
        ServiceConfig<Shop> service = new ServiceConfig<>(module);
        service.setInterface(Shop.class);
        service.setProtocol(protocol);
        service.setRef((on, at, paid, photo, ids, share, shapes) -> {
            long id = ids.get("a").get(0);
            received.add("%s %s %s %s %d %s %s"
                    .formatted(
                            on.toInstant(),
                            at,
                            paid.toOffsetDateTime(),
                            Arrays.toString(photo),
                            id,
                            share,
                            ((Shop.Circle) shapes[0]).name));
            return "";
        });
        service.export();
        return "url: 'dubbo://127.0.0.1:" + protocol.getPort() + "', ";
    }
}
