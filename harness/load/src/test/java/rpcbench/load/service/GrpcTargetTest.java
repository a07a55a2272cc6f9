package rpcbench.load.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.Any;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Option;
import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.health.v1.HealthProto;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.stub.StreamObserver;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.load.methods.MethodCatalog;
import rpcbench.load.protocol.ReplyFields;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import tools.jackson.core.JsonPointer;

/** Against grpc-java, with the generated stubs of its health service. */
class GrpcTargetTest extends Targeted {
    private static final String CHECK = "method: grpc.health.v1.Health/Check, ";

    private final Set<Long> deadlinesMillis = ConcurrentHashMap.newKeySet();
    private final Set<SocketAddress> callers = ConcurrentHashMap.newKeySet();
    private final Set<Boolean> compressed = ConcurrentHashMap.newKeySet();
    private final Set<String> tokens = ConcurrentHashMap.newKeySet();

    @ParameterizedTest
    @CsvSource({"v1, false", "v1alpha, true", "file, false"})
    @SuppressWarnings("deprecation")
    void theServiceGetsItsMessagesAndAStatusIsNamed(String described, boolean tls) throws Exception {
        Files.write(
                folder.resolve("health.pb"),
                FileDescriptorSet.newBuilder()
                        .addFile(HealthProto.getDescriptor().toProto())
                        .build()
                        .toByteArray());
        Files.writeString(folder.resolve("names.jsonl"), "{\"service\": \"shop\"}\n{\"service\": \"secret-token\"}\n");
        String url = serve(
                tls,
                described.equals("file")
                        ? List.of()
                        : List.of(
                                described.equals("v1")
                                        ? ProtoReflectionServiceV1.newInstance()
                                        : ProtoReflectionService.newInstance()));

        LoadResult result = load(
                url + CHECK + (described.equals("file") ? "descriptor-set: health.pb, " : "")
                        + "headers: 'Token: secret-token', data: '@names.jsonl', expect: /status=SERVING",
                40,
                "pipeline=4");

        assertThat(received).hasSize(40).containsOnly("shop", "secret-token");
        assertThat(tokens).containsOnly("secret-token");
        assertThat(compressed).contains(true);
        assertThat(result.ok()).isEqualTo(20);
        assertThat(result.detail().exceptions()).containsOnly(entry("NOT_FOUND", 20L));
        assertThat(result.detail().examples()).containsOnly(entry(FailureKind.EXCEPTION, "NOT_FOUND: no REDACTED"));
    }

    @Test
    void callersShareOneConnectionThatOutlivesTimeOuts() throws Exception {
        String call = serve(false, List.of(ProtoReflectionServiceV1.newInstance())) + CHECK + "data: {service: hang}";

        LoadResult result = load(call, 12, "concurrency=4", "driver-threads=1", "timeout=300ms");

        assertThat(result.failed()).isEqualTo(12);
        assertThat(callers).hasSize(1);
        load(call.replace("hang", "shop") + ", shared-connections: 3", 12, "concurrency=6");
        assertThat(callers).hasSize(1 + 3);
    }

    @Test
    void theTypeInsideAnAnyIsLookedUpAndAFieldMayHaveItsProtoName() throws Exception {
        Descriptor option = Option.getDescriptor();
        ProtoJson json = new ProtoJson(
                List.of(option.getFile()),
                name -> name.startsWith("grpc.reflection")
                        ? List.of(ServerReflectionRequest.getDescriptor()
                                .getFile()
                                .toProto())
                        : List.of());
        Option known = Option.newBuilder()
                .setValue(Any.pack(ServerReflectionRequest.newBuilder()
                        .setFileByFilename("a")
                        .build()))
                .build();
        Option unknown = Option.newBuilder()
                .setName("n")
                .setValue(
                        Any.pack(HealthCheckRequest.newBuilder().setService("s").build()))
                .build();

        ReplyFields reply = json.reply(option, known.toByteArray());

        assertThat(reply.at(JsonPointer.compile("/value/file_by_filename")).asString())
                .isEqualTo("a");
        assertThat(json.reply(option, unknown.toByteArray())
                        .at(JsonPointer.compile("/name"))
                        .asString())
                .isEqualTo("n");
        assertThat(new ProtoJson(
                                List.of(),
                                name -> List.of(ServerReflectionRequest.getDescriptor()
                                        .getFile()
                                        .toProto()))
                        .request(option, reply.at(JsonPointer.empty())))
                .isEqualTo(known.toByteArray());
    }

    @Test
    void reflectionListsEveryServiceButItself() throws Exception {
        String url =
                serve(false, List.of(ProtoReflectionServiceV1.newInstance())).split("'", -1)[1];

        assertThat(new MethodCatalog(Target.of(url), TargetFiles.onDisk()).listing())
                .contains("grpc.health.v1.Health/Check(HealthCheckRequest): HealthCheckResponse")
                .noneMatch(line -> line.contains("Reflection"));
    }

    @Test
    void streamsPastTheServersLimitWaitAndDoNotFail() throws Exception {
        LoadResult result = load(
                serve(false, List.of(ProtoReflectionServiceV1.newInstance())) + CHECK + "data: {service: shop}",
                200,
                "pipeline=50");

        assertThat(result.detail().examples()).isEmpty();
        assertThat(received).hasSize(200);
    }

    @Test
    void aCallThatTimesOutCarriesItsDeadline() throws Exception {
        String call = serve(false, List.of(ProtoReflectionServiceV1.newInstance())) + CHECK;

        LoadResult result = load(call + "data: {service: hang}", 2, "timeout=1s");

        assertThat(result.errors()).containsOnly(entry(FailureKind.TIMEOUT, 2L));
        assertThat(deadlinesMillis).isNotEmpty().allMatch(left -> left <= 1000);
    }

    @Test
    void reflectionMayLackAnImportThatNoCallNeeds() throws Exception {
        FileDescriptorProto importing = HealthProto.getDescriptor().toProto().toBuilder()
                .addDependency("gogoproto/gogo.proto")
                .build();
        FileDescriptorProto needing = importing.toBuilder()
                .setMessageType(
                        0,
                        importing.getMessageType(0).toBuilder()
                                .addField(FieldDescriptorProto.newBuilder()
                                        .setName("more")
                                        .setNumber(9)
                                        .setTypeName(".gogoproto.More")))
                .build();

        assertThat(load(serve(false, List.of(reflecting(importing))) + CHECK + "data: {service: shop}", 2)
                        .ok())
                .isEqualTo(2);
        assertThatThrownBy(() -> load(serve(false, List.of(reflecting(needing))) + CHECK, 1))
                .hasMessageContaining("lack gogoproto/gogo.proto")
                .hasMessageContaining("More is not defined");
    }

    /** Knows this one file, and none that it imports. */
    @Test
    void variablesFillMessagesAndHeadersAndNoCellIsStored() throws Exception {
        Files.writeString(folder.resolve("a.csv"), "name,token\nshop,first\n42,second\n");
        String target = serve(false, List.of(ProtoReflectionServiceV1.newInstance())) + CHECK
                + "csv: a.csv, headers: 'Token: {{token}}', data: {service: {{name}}}";

        LoadResult result = load(target, 10);

        assertThat(received).hasSize(10).containsOnly("shop", "42");
        assertThat(tokens).containsOnly("first", "second");
        assertThat(result.detail().examples()).containsOnly(entry(FailureKind.EXCEPTION, "NOT_FOUND: no {{name}}"));
        assertThat(result.detail().replies().failureSamples())
                .containsOnly(entry("NOT_FOUND", "NOT_FOUND: no {{name}} (a.csv: row 3)"));
        assertThat(load(target + ", expect-exception: NOT_FOUND", 10).ok()).isEqualTo(10);
    }

    private static BindableService reflecting(FileDescriptorProto file) {
        return new ServerReflectionGrpc.ServerReflectionImplBase() {
            @Override
            public StreamObserver<ServerReflectionRequest> serverReflectionInfo(
                    StreamObserver<ServerReflectionResponse> replies) {
                return new StreamObserver<>() {
                    @Override
                    public void onNext(ServerReflectionRequest request) {
                        ServerReflectionResponse.Builder reply = ServerReflectionResponse.newBuilder();
                        if (request.hasFileContainingSymbol()) {
                            reply.getFileDescriptorResponseBuilder().addFileDescriptorProto(file.toByteString());
                        } else {
                            reply.getErrorResponseBuilder().setErrorCode(Status.Code.NOT_FOUND.value());
                        }
                        replies.onNext(reply.build());
                    }

                    @Override
                    public void onError(Throwable error) {}

                    @Override
                    public void onCompleted() {
                        replies.onCompleted();
                    }
                };
            }
        };
    }

    @Test
    void whatCannotBeCalledIsRefusedBeforeAnyLoad() throws Exception {
        String url = serve(false, List.of(ProtoReflectionServiceV1.newInstance()));

        assertThatThrownBy(() -> load(url + CHECK + "data: {servce: x}", 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("servce");
        assertThatThrownBy(() -> load(url + "method: grpc.health.v1.Health/Watch", 1))
                .hasMessageContaining("only unary");
        assertThatThrownBy(() -> load(url + "method: Health.Check", 1))
                .hasMessageContaining("does not know \"Health\"");
        assertThatThrownBy(() -> load(serve(false, List.of()) + CHECK, 1))
                .hasMessageContaining("UNIMPLEMENTED")
                .hasMessageContaining("descriptor-set");
        assertThat(received).isEmpty();
    }

    private String serve(boolean tls, List<BindableService> more) throws Exception {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(new InetSocketAddress(Endpoint.LOOPBACK, 0))
                .addService(new HealthGrpc.HealthImplBase() {
                    @Override
                    public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> reply) {
                        received.add(request.getService());
                        if (request.getService().equals("hang")) {
                            deadlinesMillis.add(Context.current().getDeadline().timeRemaining(TimeUnit.MILLISECONDS));
                        } else if (request.getService().equals("shop")) {
                            reply.onNext(HealthCheckResponse.newBuilder()
                                    .setStatus(HealthCheckResponse.ServingStatus.SERVING)
                                    .build());
                            reply.onCompleted();
                        } else {
                            reply.onError(Status.NOT_FOUND
                                    .withDescription("no " + request.getService())
                                    .asException());
                        }
                    }
                })
                .intercept(new ServerInterceptor() {
                    @Override
                    public <Q, A> ServerCall.Listener<Q> interceptCall(
                            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                        tokens.add(String.valueOf(
                                headers.get(Metadata.Key.of("token", Metadata.ASCII_STRING_MARSHALLER))));
                        if (call.getMethodDescriptor().getFullMethodName().endsWith("/Check")) {
                            callers.add(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
                        }
                        // It compresses every reply, if the client allows that.
                        call.setCompression("gzip");
                        compressed.add(headers.containsKey(
                                Metadata.Key.of("grpc-accept-encoding", Metadata.ASCII_STRING_MARSHALLER)));
                        return next.startCall(call, headers);
                    }
                });
        more.forEach(builder.maxConcurrentCallsPerConnection(8)::addService);
        if (tls) {
            builder.sslContext(GrpcSslContexts.configure(SslContextBuilder.forServer(keys()))
                    .build());
        }
        Server server = builder.build().start();
        servers.add(server::shutdownNow);
        return "url: 'grpc://127.0.0.1:" + server.getPort() + "', "
                + (tls ? "tls: true, cacert: " + CERTIFICATE + ", " : "");
    }
}
