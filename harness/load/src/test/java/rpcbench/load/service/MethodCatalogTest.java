package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import com.google.protobuf.Api;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.SourceContext;
import com.google.protobuf.Struct;
import com.google.protobuf.Type;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import rpcbench.core.settings.Settings;
import rpcbench.load.methods.MethodCatalog;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Each sample is one that a load accepts as it is. */
public class MethodCatalogTest extends Targeted {
    /** A user's interface. */
    public interface Orders {
        int place(Order<Date> order, byte[] photo);

        int count(long shop);

        int count(String name);
    }

    /** It holds itself. */
    public static class Order<T> implements Serializable {
        private static final long serialVersionUID = 1L;
        public T due;
        public LocalDateTime at;
        public Map<Long, List<BigDecimal>> prices;
        public List<Order<T>> parts;
        public Thread.State state;
        public DubboValuesTest.Shop.Shape shape;
    }

    @Test
    void aThriftSampleFillsEveryFieldAndEndsWhereAStructHoldsItself() throws IOException {
        Path idl = Files.writeString(folder.resolve("a.thrift"), """
                enum Kind { A = 3, B }
                union Choice { 1: i16 n, 2: string s }
                struct Node { 1: required uuid id, 2: optional Node next, 3: list<Node> all, 4: map<Kind, binary> m, 5: map<Choice, bool> p, 6: i32 size = 20 }
                service Tree { Node put(1: Node node), oneway void ping() }
                """);
        Target given = with(TargetKey.IDL, idl);

        assertThat(catalog(given).listing()).containsExactly("Tree.put(Node node): Node", "Tree.ping(): oneway");
        assertThat(acceptedSamples(given, "put"))
                .containsExactly(
                        "{'node':{'id':'00000000-0000-0001-0000-000000000001','all':[],'m':{'A':'dGV4dA=='},'p':[[{'n':1},true]],'size':20}}");
        assertThatThrownBy(() -> acceptedSamples(given, "pit")).hasMessageContaining("did you mean");
        assertThatThrownBy(() -> load("url: 'thrift://127.0.0.1:1', idl: a.thrift, method: put, data: [1]", 1))
                .hasMessageContaining("rpcbench methods");
    }

    @Test
    void aJavaSampleFollowsTypeVariablesAndEachOverloadGetsItsTypes() throws IOException {
        Path file = folder.resolve("api.jar");
        // The classes come from the class path. The jar only lists them.
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
            for (Class<?> type : List.of(Orders.class, Order.class, DubboValuesTest.Shop.Circle.class)) {
                jar.putNextEntry(new ZipEntry(type.getName().replace('.', '/') + ".class"));
            }
        }
        Target given = with(TargetKey.API_JAR, file);

        assertThat(catalog(given).listing())
                .hasSize(3)
                .endsWith(Orders.class.getName() + ".place(Order<Date>, byte[]): int");
        assertThat(acceptedSamples(given, "Orders.place"))
                .singleElement()
                .asString()
                .startsWith(
                        "[{'due':'2024-02-29T10:15:30','at':'2024-02-29T10:15:30','prices':{'1':[1.5]},'parts':[],'state':'NEW','shape':{'class':");
        assertThat(acceptedSamples(given, "count")).containsExactly("['text']", "[1]");
        assertThat(acceptedSamples(given.with(TargetKey.TYPES, List.of("long")), "count"))
                .containsExactly("[1]");
    }

    @Test
    void aProtobufSampleMayHoldWellKnownTypes() throws IOException {
        ServiceDescriptorProto.Builder service =
                ServiceDescriptorProto.newBuilder().setName("S");
        FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
        FileDescriptorProto.Builder own =
                FileDescriptorProto.newBuilder().setName("s.proto").setPackage("p");
        for (var type : List.of(
                Any.getDescriptor(),
                SourceContext.getDescriptor(),
                Type.getDescriptor(),
                Struct.getDescriptor(),
                Api.getDescriptor())) {
            set.addFile(type.getFile().toProto());
            own.addDependency(type.getFile().getName());
            service.addMethod(MethodDescriptorProto.newBuilder()
                    .setName(type.getName())
                    .setInputType("." + type.getFullName())
                    .setOutputType(".google.protobuf.Any"));
        }
        Target given = with(
                TargetKey.DESCRIPTOR_SET,
                Files.write(
                        folder.resolve("s.pb"),
                        set.addFile(own.addService(service)).build().toByteArray()));

        assertThat(catalog(given).listing()).contains("p.S/Api(Api): Any");
        assertThat(acceptedSamples(given, "Struct")).containsExactly("{'text':null}");
        assertThat(acceptedSamples(given, "p.S/Api"))
                .singleElement()
                .asString()
                .contains("'source_context':{'file_name':'text'}", "'request_streaming':true");
    }

    private static Target with(TargetKey key, Path file) {
        return new Target(Map.of(key, List.of(file.toString())), List.of());
    }

    private static MethodCatalog catalog(Target given) {
        return new MethodCatalog(given, TargetFiles.onDisk());
    }

    private List<String> acceptedSamples(Target given, String method) {
        MethodCatalog catalog = catalog(given.with(TargetKey.METHOD, List.of(method)));
        List<String> samples = new ArrayList<>();
        for (Map<TargetKey, List<String>> call : catalog.calls()) {
            Target target = given.with(TargetKey.URL, List.of(catalog.url()));
            for (var option : call.entrySet()) {
                target = target.with(option.getKey(), option.getValue());
            }
            new TargetPreparer(TargetFiles.onDisk(), folder, null).check(target, Settings.DEFAULTS);
            samples.add(target.get(TargetKey.DATA).replace('"', '\''));
        }
        return samples;
    }
}
