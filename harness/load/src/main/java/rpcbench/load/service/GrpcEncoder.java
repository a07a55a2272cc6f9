package rpcbench.load.service;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.load.protocol.GrpcAdapter;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Unary gRPC calls, described by a descriptor set or by the server itself. */
final class GrpcEncoder implements RequestEncoder {
    private static final Map.Entry<String, String> ACCEPT_GZIP = Map.entry("grpc-accept-encoding", "gzip");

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
        target.find(TargetKey.DESCRIPTOR_SET)
                .ifPresent(file -> encode(descriptorSet(file, sources), type -> List.of()));
    }

    static Collection<FileDescriptorProto> descriptorSet(String file, TargetFiles sources) {
        try {
            return FileDescriptorSet.parseFrom(sources.bytes(file)).getFileList();
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException(file
                    + ": this is not a descriptor set; make one with protoc --include_imports --descriptor_set_out");
        }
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
            encode(
                    reflection.describe(requests.stream()
                            .map(GrpcEncoder::service)
                            .distinct()
                            .toList()),
                    reflection::describeType);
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

    private void encode(
            Collection<FileDescriptorProto> protos, Function<String, Collection<FileDescriptorProto>> lookUp) {
        ProtoFiles files = new ProtoFiles(protos);
        Map<String, MethodDescriptor> methods = files.methods();
        ProtoJson json = new ProtoJson(files.linked(), lookUp);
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
            return GrpcAdapter.Unary.of(
                    "/" + name,
                    headers(request),
                    request.fromJson("{}", data -> json.request(method.getInputType(), data)),
                    GrpcAdapter.Reader.checked(request.check(), json.decoder(method.getOutputType())));
        });
    }

    /** Like gRPC's own clients, it tells the server that replies may be compressed. */
    private static List<Map.Entry<String, String>> headers(RequestSpec request) {
        List<Map.Entry<String, String>> headers = new ArrayList<>(request.pairs(TargetKey.HEADERS, ":"));
        if (headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase(ACCEPT_GZIP.getKey()))) {
            headers.add(ACCEPT_GZIP);
        }
        return headers;
    }
}
