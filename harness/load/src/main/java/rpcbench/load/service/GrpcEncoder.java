package rpcbench.load.service;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import rpcbench.load.protocol.GrpcAdapter;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.wire.BadInputException;
import rpcbench.wire.Endpoint;
import rpcbench.wire.Json;
import rpcbench.wire.Words;
import tools.jackson.databind.JsonNode;

/** Unary gRPC calls, described by a descriptor set or by the server itself. */
final class GrpcEncoder implements RequestEncoder {
    private final Target target;
    private final List<RequestSpec> orders;
    private List<GrpcAdapter.Unary> calls = List.of();

    GrpcEncoder(Target target, List<RequestSpec> orders, TargetFiles sources) {
        this.target = target;
        this.orders = orders;
        for (RequestSpec order : orders) {
            // Only to refuse them before a server is asked for anything.
            var unused =
                    List.of(service(order), order.pairs(TargetKey.HEADERS, ":"), order.fromJson("{}", json -> json));
        }
        target.find(TargetKey.DESCRIPTOR_SET).ifPresent(file -> {
            try {
                encode(FileDescriptorSet.parseFrom(sources.bytes(file)).getFileList());
            } catch (InvalidProtocolBufferException e) {
                throw new BadInputException(
                        file
                                + ": this is not a descriptor set; make one with protoc --include_imports --descriptor_set_out");
            }
        });
    }

    @Override
    public ProtocolAdapter adapter(Endpoint endpoint) {
        return new GrpcAdapter(endpoint, TargetPreparer.isSecure(target), calls);
    }

    @Override
    public RequestEncoder completedBy(Endpoint server, UnaryOperator<ProtocolAdapter> secured) {
        if (calls.isEmpty()) {
            GrpcReflection reflection =
                    new GrpcReflection(server, target, orders.get(0).pairs(TargetKey.HEADERS, ":"), secured);
            encode(reflection.describe(
                    orders.stream().map(GrpcEncoder::service).distinct().toList()));
        }
        return this;
    }

    private static String service(RequestSpec order) {
        String method = order.method().get(TargetKey.METHOD);
        if (!method.matches("/?[\\w.]+[./]\\w+")) {
            throw new BadInputException("method " + Words.quote(method) + " is not package.Service/Method");
        }
        return method.replaceAll("^/|[./]\\w+$", "");
    }

    private void encode(Collection<FileDescriptorProto> protos) {
        Map<String, FileDescriptor> files = new HashMap<>();
        protos.forEach(proto -> link(proto.getName(), protos, files, 0));
        JsonFormat.TypeRegistry.Builder builder = JsonFormat.TypeRegistry.newBuilder();
        Map<String, MethodDescriptor> methods = new TreeMap<>();
        for (FileDescriptor file : files.values()) {
            builder.add(file.getMessageTypes());
            file.getServices()
                    .forEach(service -> service.getMethods()
                            .forEach(method -> methods.put(service.getFullName() + "/" + method.getName(), method)));
        }
        JsonFormat.TypeRegistry types = builder.build();
        calls = orders.stream()
                .map(order -> {
                    String name = service(order) + "/"
                            + order.method().get(TargetKey.METHOD).replaceFirst(".*[./]", "");
                    MethodDescriptor method = methods.get(name);
                    if (method == null || method.isClientStreaming() || method.isServerStreaming()) {
                        throw new BadInputException("method "
                                + (method == null
                                        ? Words.unknown(name, methods.keySet())
                                        : name + " streams, and only unary calls are supported"));
                    }
                    JsonFormat.Printer printer =
                            JsonFormat.printer().usingTypeRegistry(types).alwaysPrintFieldsWithNoPresence();
                    return GrpcAdapter.Unary.of(
                            "/" + name,
                            order.pairs(TargetKey.HEADERS, ":"),
                            order.fromJson("{}", json -> message(method, json, types)),
                            GrpcAdapter.Reader.checked(
                                    order.check(),
                                    reply -> Json.MAPPER.readTree(
                                            printer.print(DynamicMessage.parseFrom(method.getOutputType(), reply)))));
                })
                .toList();
    }

    private static byte[] message(MethodDescriptor method, JsonNode json, JsonFormat.TypeRegistry types) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(method.getInputType());
        try {
            JsonFormat.parser().usingTypeRegistry(types).merge(json.toString(), message);
            return message.build().toByteArray();
        } catch (InvalidProtocolBufferException | UninitializedMessageException e) {
            throw new BadInputException(
                    "it does not fit " + method.getInputType().getFullName() + ": " + e.getMessage());
        }
    }

    private static FileDescriptor link(
            String name, Collection<FileDescriptorProto> protos, Map<String, FileDescriptor> linked, int depth) {
        FileDescriptor known = linked.get(name);
        if (known != null) {
            return known;
        }
        FileDescriptorProto proto = protos.stream()
                .filter(each -> each.getName().equals(name) && depth <= protos.size())
                .findFirst()
                .orElseThrow(() ->
                        new BadInputException("the descriptors lack " + name + "; give protoc --include_imports"));
        try {
            FileDescriptor file = FileDescriptor.buildFrom(
                    proto,
                    proto.getDependencyList().stream()
                            .map(needed -> link(needed, protos, linked, depth + 1))
                            .toArray(FileDescriptor[]::new));
            linked.put(name, file);
            return file;
        } catch (DescriptorValidationException e) {
            throw new BadInputException("the descriptors are not valid: " + e.getMessage());
        }
    }
}
