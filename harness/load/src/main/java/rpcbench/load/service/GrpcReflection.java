package rpcbench.load.service;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.load.protocol.GrpcAdapter;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.process.control.PeerException;

/** Asks a gRPC server for the descriptors of its services. One question on a stream of its own is a unary call. */
final class GrpcReflection {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MAX_FILES = 1000;

    // The numbers of the few fields that are needed from reflection.proto.
    private static final int FILE_BY_NAME = 3;
    private static final int FILE_WITH_SYMBOL = 4;
    private static final int FILES_FOUND = 4;
    private static final int LIST_SERVICES = 7;
    private static final int SERVICES_FOUND = 6;

    /** Each file or service in an answer, and the name of a service. */
    private static final int FIRST_FIELD = 1;

    private final Endpoint server;
    private final Target target;
    private final List<Map.Entry<String, String>> headers;
    private final UnaryOperator<ProtocolAdapter> secured;
    private final Map<String, FileDescriptorProto> files = new LinkedHashMap<>();

    GrpcReflection(
            Endpoint server,
            Target target,
            List<Map.Entry<String, String>> headers,
            UnaryOperator<ProtocolAdapter> secured) {
        this.server = server;
        this.target = target;
        this.headers = headers;
        this.secured = secured;
    }

    /** The files that define the services, and those of their imports that the server has. Many lack those of options. */
    Collection<FileDescriptorProto> describe(List<String> services) {
        services.forEach(service -> ask(FILE_WITH_SYMBOL, service));
        Set<String> asked = new HashSet<>();
        while (asked.size() < MAX_FILES) {
            Optional<String> missing = files.values().stream()
                    .flatMap(file -> file.getDependencyList().stream())
                    .filter(name -> !files.containsKey(name) && asked.add(name))
                    .findFirst();
            if (missing.isEmpty()) {
                break;
            }
            ask(FILE_BY_NAME, missing.get());
        }
        return files.values();
    }

    /** The same for all its services but reflection itself. */
    Collection<FileDescriptorProto> describeAll() {
        List<String> services = new ArrayList<>();
        ask(
                LIST_SERVICES,
                "*",
                SERVICES_FOUND,
                service -> UnknownFieldSet.parseFrom(service)
                        .getField(FIRST_FIELD)
                        .getLengthDelimitedList()
                        .forEach(name -> services.add(name.toStringUtf8())));
        return describe(services.stream()
                .filter(name -> !name.startsWith("grpc.reflection."))
                .toList());
    }

    /** The same for one type. Empty if the server does not know it, or cannot be asked. */
    Collection<FileDescriptorProto> describeType(String name) {
        try {
            return describe(List.of(name));
        } catch (BadInputException | PeerException unknown) {
            return List.of();
        }
    }

    private interface ItemReader {
        void read(ByteString item) throws IOException;
    }

    private void ask(int field, String name) {
        ask(field, name, FILES_FOUND, bytes -> {
            FileDescriptorProto file = FileDescriptorProto.parseFrom(bytes);
            files.put(file.getName(), file);
        });
    }

    private void ask(int field, String name, int answerField, ItemReader items) {
        byte[] question = UnknownFieldSet.newBuilder()
                .addField(
                        field,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(ByteString.copyFromUtf8(name))
                                .build())
                .build()
                .toByteArray();
        AtomicBoolean found = new AtomicBoolean();
        GrpcAdapter.Reader reader = (replies, id, message) -> {
            for (ByteString answer :
                    UnknownFieldSet.parseFrom(message).getField(answerField).getLengthDelimitedList()) {
                for (ByteString bytes :
                        UnknownFieldSet.parseFrom(answer).getField(FIRST_FIELD).getLengthDelimitedList()) {
                    items.read(bytes);
                    found.set(true);
                }
            }
            replies.succeeded(id, message.length);
        };
        String failure = "";
        for (String version : List.of("v1", "v1alpha")) {
            GrpcAdapter.Unary call = GrpcAdapter.Unary.of(
                    "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo",
                    headers,
                    question,
                    reader);
            LoadResult result = Probe.once(
                    server,
                    secured.apply(
                            new GrpcAdapter(server, TargetPreparer.isSecure(target), PATIENCE, Requests.of(call))),
                    PATIENCE);
            if (found.get() || (field == FILE_BY_NAME && (result.ok() > 0 || version.equals("v1alpha")))) {
                return;
            } else if (result.ok() > 0) {
                throw new BadInputException("the server does not know " + Words.quote(name)
                        + "; give a service's full name, with its package");
            }
            failure =
                    String.join("; ", requireNonNull(result.detail()).examples().values());
        }
        throw new PeerException("server reflection at " + server.authority() + " failed: "
                + Credentials.scrubber(target).apply(failure) + ". Without it, give a descriptor-set");
    }
}
