package rpcbench.load.service;

import com.alibaba.nacos.api.grpc.auto.Metadata;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.shaded.com.google.protobuf.Any;
import com.alibaba.nacos.shaded.com.google.protobuf.ByteString;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import rpcbench.core.Endpoint;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;

/** As much of a Nacos 2 server as Dubbo needs, in memory: instances, settings, and a push when instances change. */
final class NacosServer implements AutoCloseable, MethodDescriptor.Marshaller<Payload> {
    /** Clients speak gRPC to the port that is this much above the one in their URL. */
    private static final int GRPC_OFFSET = 1000;

    /** The namespaces in which instances were asked for. */
    final Set<String> namespaces = ConcurrentHashMap.newKeySet();

    private final Map<String, Map<JsonNode, JsonNode>> instances = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private final List<StreamObserver<Payload>> clients = new ArrayList<>();
    private final Server server;

    NacosServer() throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(Endpoint.LOOPBACK, 0))
                .addService(ServerServiceDefinition.builder("Request")
                        .addMethod(
                                method("Request/request", MethodDescriptor.MethodType.UNARY),
                                ServerCalls.asyncUnaryCall((request, reply) -> {
                                    reply.onNext(answer(request));
                                    reply.onCompleted();
                                }))
                        .build())
                .addService(ServerServiceDefinition.builder("BiRequestStream")
                        .addMethod(
                                method("BiRequestStream/requestBiStream", MethodDescriptor.MethodType.BIDI_STREAMING),
                                ServerCalls.asyncBidiStreamingCall(this::connect))
                        .build())
                .build()
                .start();
    }

    String url() {
        return "nacos://127.0.0.1:" + (server.getPort() - GRPC_OFFSET);
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    @Override
    public InputStream stream(Payload payload) {
        return new ByteArrayInputStream(payload.toByteArray());
    }

    @Override
    public Payload parse(InputStream in) {
        try {
            return Payload.parseFrom(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private MethodDescriptor<Payload, Payload> method(String name, MethodDescriptor.MethodType type) {
        return MethodDescriptor.newBuilder(this, this)
                .setFullMethodName(name)
                .setType(type)
                .build();
    }

    private synchronized StreamObserver<Payload> connect(StreamObserver<Payload> client) {
        clients.add(client);
        return new StreamObserver<>() {
            @Override
            public void onNext(Payload acknowledgement) {}

            @Override
            public void onError(Throwable error) {
                onCompleted();
            }

            @Override
            public void onCompleted() {
                synchronized (NacosServer.this) {
                    clients.remove(client);
                }
            }
        };
    }

    private synchronized Payload answer(Payload payload) {
        JsonNode request = Json.MAPPER.readTree(payload.getBody().getValue().toByteArray());
        String setting = request.path("group") + "/" + request.path("dataId");
        String type = payload.getMetadata().getType();
        return switch (type) {
            case "InstanceRequest" -> {
                Map<JsonNode, JsonNode> own =
                        instances.computeIfAbsent(request.get("serviceName").asString(), name -> new HashMap<>());
                own.remove(request.at("/instance/port"));
                if (request.get("type").asString().equals("registerInstance")) {
                    own.put(request.at("/instance/port"), request.get("instance"));
                }
                clients.forEach(client -> client.onNext(message("NotifySubscriberRequest", service(request))));
                yield message("InstanceResponse", Map.of());
            }
            case "SubscribeServiceRequest" -> message("SubscribeServiceResponse", service(request));
            case "ServiceQueryRequest" -> message("QueryServiceResponse", service(request));
            case "ServiceListRequest" ->
                message("ServiceListResponse", Map.of("count", instances.size(), "serviceNames", instances.keySet()));
            case "ConfigPublishRequest" -> {
                settings.put(setting, request.get("content").asString());
                yield message("ConfigPublishResponse", Map.of());
            }
            case "ConfigQueryRequest" ->
                message(
                        "ConfigQueryResponse",
                        settings.containsKey(setting)
                                ? Map.of("content", settings.get(setting))
                                : Map.of("resultCode", 500, "errorCode", 300));
            case "ConfigBatchListenRequest" -> message("ConfigChangeBatchListenResponse", Map.of());
            default -> message(type.replace("Request", "Response"), Map.of("connectionId", "1"));
        };
    }

    private Map<String, ?> service(JsonNode request) {
        namespaces.add(request.path("namespace").asString(""));
        return Map.of(
                "serviceInfo",
                Map.of(
                        "name", request.get("serviceName"),
                        "groupName", request.get("groupName"),
                        "lastRefTime", System.currentTimeMillis(),
                        "hosts",
                                instances
                                        .getOrDefault(request.get("serviceName").asString(), Map.of())
                                        .values()));
    }

    private static Payload message(String type, Map<String, ?> fields) {
        return Payload.newBuilder()
                .setMetadata(Metadata.newBuilder().setType(type))
                .setBody(Any.newBuilder().setValue(ByteString.copyFrom(Json.MAPPER.writeValueAsBytes(fields))))
                .build();
    }
}
