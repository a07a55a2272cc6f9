package rpcbench.load.record;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.load.protocol.ThriftCalls;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.netty.ByteBufTransport;
import rpcbench.schema.Idl;
import rpcbench.schema.JsonToThrift;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.ThriftToJson;
import rpcbench.schema.Type;
import tools.jackson.databind.JsonNode;

/** Turns the Thrift messages of all a relay's connections into lines of a calls file. */
public final class RecordedIdl {
    /** By the name that a message has, which is without the service's. */
    private final Map<String, List<ThriftMethod>> methods;

    private volatile List<String> flags = List.of();

    public RecordedIdl(Idl idl) {
        methods = idl.methods().stream().collect(Collectors.groupingBy(ThriftMethod::name));
    }

    /** Those that make a replay speak as the clients did. */
    public List<String> flags() {
        return flags;
    }

    static TProtocol protocol(Encoding encoding, ByteBuf bytes) {
        return ThriftCalls.protocol(encoding, new ByteBufTransport().over(bytes));
    }

    void saw(Encoding encoding, boolean framed) {
        flags = encoding == Encoding.BINARY
                ? framed ? List.of() : List.of("--transport", "buffered")
                : framed
                        ? List.of("--protocol", "compact")
                        : List.of("--transport", "buffered", "--protocol", "compact");
    }

    boolean isOneway(String name) {
        return named(name).stream().anyMatch(ThriftMethod::oneway);
    }

    /** Where several services have a method of that name, it takes the first whose arguments these are. */
    Target call(String name, ByteBuf arguments, Encoding encoding) {
        String prefix = name.substring(0, Math.max(0, name.indexOf(':')));
        List<ThriftMethod> candidates = named(name).stream()
                .sorted(Comparator.comparing(method -> !method.service().equalsIgnoreCase(prefix)))
                .toList();
        for (ThriftMethod method : candidates) {
            Optional<JsonNode> data = whole(method, arguments, encoding);
            if (data.isPresent()) {
                return new Target(
                                Map.of(
                                        TargetKey.METHOD,
                                        List.of(method.service() + "." + method.name()),
                                        TargetKey.DATA,
                                        List.of(data.get().toString())),
                                List.of())
                        .with(TargetKey.MULTIPLEX, prefix.isEmpty() ? List.of() : List.of(prefix));
            }
        }
        throw new NotReplayable(Words.quote(name)
                + (candidates.isEmpty() ? ": the IDL has no such method" : ": its arguments are not those of the IDL"));
    }

    /** A declared exception that the real caller got is no failure when it comes again. */
    Target answered(Target call, ByteBuf result, Encoding encoding) {
        String name = call.get(TargetKey.METHOD);
        ThriftMethod method = named(name.substring(name.lastIndexOf('.') + 1)).stream()
                .filter(each -> name.startsWith(each.service() + "."))
                .findFirst()
                .orElseThrow();
        try {
            JsonNode reply = ThriftToJson.read(method.result(), protocol(encoding, result));
            for (Type.Field field : method.result().fields().get()) {
                if (field.id() != 0 && reply.has(field.name()) && field.type() instanceof Type.Struct exception) {
                    return call.with(TargetKey.EXPECT_EXCEPTION, List.of(exception.name()));
                }
            }
            return Outcomes.noted(call, reply.path("success"));
        } catch (TException e) {
            return call;
        }
    }

    private List<ThriftMethod> named(String name) {
        return methods.getOrDefault(name.substring(name.indexOf(':') + 1), List.of());
    }

    /** Empty if a replay could not send the same, as with a field that the IDL lacks. */
    private static Optional<JsonNode> whole(ThriftMethod method, ByteBuf arguments, Encoding encoding) {
        try {
            JsonNode data = ThriftToJson.readExactly(method.arguments(), protocol(encoding, arguments.slice()));
            JsonToThrift.write(method.arguments(), data, protocol(encoding, Unpooled.buffer()));
            return Optional.of(data);
        } catch (TException | BadInputException e) {
            return Optional.empty();
        }
    }
}
