package rpcbench.load.service;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.load.protocol.GrpcAdapter;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Unary gRPC calls, described by a descriptor set or by the server itself. */
final class GrpcEncoder implements RequestEncoder {
    private final Target target;
    private final Duration timeout;
    private final List<RequestSpec> requests;
    private Requests<GrpcAdapter.Unary> calls = Requests.of();

    GrpcEncoder(Target target, List<RequestSpec> requests, TargetFiles sources, Duration timeout) {
        this.target = target;
        this.timeout = timeout;
        this.requests = requests;
        for (RequestSpec request : requests) {
            // Only to refuse them before a server is asked for anything.
            var unused = List.of(
                    service(request), request.pairs(TargetKey.HEADERS, ":"), request.fromJson("{}", json -> json));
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
        return new GrpcAdapter(endpoint, TargetPreparer.isSecure(target), timeout, calls);
    }

    @Override
    public RequestEncoder completedBy(Endpoint server, UnaryOperator<ProtocolAdapter> secured) {
        if (calls.samples().isEmpty()) {
            GrpcReflection reflection =
                    new GrpcReflection(server, target, requests.get(0).pairs(TargetKey.HEADERS, ":"), secured);
            encode(reflection.describe(
                    requests.stream().map(GrpcEncoder::service).distinct().toList()));
        }
        return this;
    }

    private static String service(RequestSpec request) {
        String method = request.method().get(TargetKey.METHOD);
        if (!method.matches("/?[\\w.]+[./]\\w+")) {
            throw new BadInputException("method " + Words.quote(method) + " is not package.Service/Method");
        }
        return method.replaceAll("^/|[./]\\w+$", "");
    }

    private void encode(Collection<FileDescriptorProto> protos) {
        ProtoFiles files = new ProtoFiles(protos);
        JsonFormat.TypeRegistry.Builder builder = JsonFormat.TypeRegistry.newBuilder();
        Map<String, MethodDescriptor> methods = new TreeMap<>();
        for (FileDescriptor file : files.linked()) {
            builder.add(file.getMessageTypes());
            file.getServices()
                    .forEach(service -> service.getMethods()
                            .forEach(method -> methods.put(service.getFullName() + "/" + method.getName(), method)));
        }
        JsonFormat.TypeRegistry types = builder.build();
        calls = RequestEncoding.of(requests, request -> {
            String name = service(request) + "/"
                    + request.method().get(TargetKey.METHOD).replaceFirst(".*[./]", "");
            MethodDescriptor method = methods.get(name);
            if (method == null || method.isClientStreaming() || method.isServerStreaming()) {
                throw new BadInputException("method "
                        + (method == null
                                ? Words.unknown(name, methods.keySet())
                                : name + " streams, and only unary calls are supported"));
            }
            files.requireTypesOf(method);
            JsonFormat.Printer printer =
                    JsonFormat.printer().usingTypeRegistry(types).alwaysPrintFieldsWithNoPresence();
            return GrpcAdapter.Unary.of(
                    "/" + name,
                    request.pairs(TargetKey.HEADERS, ":"),
                    request.fromJson("{}", json -> message(method, json, types)),
                    GrpcAdapter.Reader.checked(
                            request.check(),
                            reply -> Json.MAPPER.readTree(
                                    printer.print(DynamicMessage.parseFrom(method.getOutputType(), reply)))));
        });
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
}
