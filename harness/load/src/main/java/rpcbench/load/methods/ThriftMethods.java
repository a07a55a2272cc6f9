package rpcbench.load.methods;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import rpcbench.core.Words;
import rpcbench.model.service.TargetKey;
import rpcbench.schema.Idl;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.Type;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The methods of a Thrift IDL. */
final class ThriftMethods {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final SampleBudget budget = new SampleBudget();

    private ThriftMethods() {}

    static List<ServiceMethod> of(Idl idl) {
        return idl.methods().stream()
                .map(method -> describe(method.service() + "." + method.name(), method))
                .toList();
    }

    private static ServiceMethod describe(String name, ThriftMethod method) {
        String returns = method.result().fields().get().stream()
                .filter(field -> field.id() == 0)
                .map(field -> spelling(field.type()))
                .findFirst()
                .orElse(method.oneway() ? "oneway" : "void");
        return new ServiceMethod(
                name,
                method.arguments().fields().get().stream()
                        .map(field -> spelling(field.type()) + " " + field.name())
                        .collect(Collectors.joining(", ", "(", "): " + returns)),
                () -> Map.of(
                        TargetKey.METHOD,
                        List.of(name),
                        TargetKey.DATA,
                        List.of(new ThriftMethods().fields(method.arguments()).toString())));
    }

    private static String spelling(Type type) {
        if (type instanceof Type.Many many) {
            return (many.unique() ? "set<" : "list<") + spelling(many.item()) + ">";
        } else if (type instanceof Type.Pairs pairs) {
            return "map<" + spelling(pairs.key()) + ", " + spelling(pairs.value()) + ">";
        } else if (type instanceof Type.Choice choice) {
            return choice.name();
        }
        return type instanceof Type.Struct struct ? struct.name() : Words.of((Type.Base) type);
    }

    private Optional<JsonNode> sample(Type type) {
        if (type instanceof Type.Struct struct) {
            return budget.within(struct.name(), () -> fields(struct));
        } else if (type instanceof Type.Many many) {
            return Optional.of(
                    NODES.arrayNode().addAll(sample(many.item()).stream().toList()));
        } else if (type instanceof Type.Pairs pairs) {
            return Optional.of(sample(pairs.key())
                    .flatMap(key -> sample(pairs.value())
                            .<JsonNode>map(value -> key.isValueNode()
                                    ? NODES.objectNode().set(key.asString(), value)
                                    : NODES.arrayNode()
                                            .add(NODES.arrayNode().add(key).add(value))))
                    .orElseGet(NODES::objectNode));
        } else if (type instanceof Type.Choice choice) {
            return choice.values().keySet().stream().findFirst().map(NODES::stringNode);
        }
        return Optional.of(
                switch ((Type.Base) type) {
                    case BOOL -> NODES.booleanNode(true);
                    case I8, I16, I32, I64 -> NODES.numberNode(1);
                    case DOUBLE -> NODES.numberNode(1.5);
                    case STRING -> NODES.stringNode("text");
                    case BINARY -> NODES.stringNode("dGV4dA==");
                    case UUID -> NODES.stringNode(new UUID(1, 1).toString());
                });
    }

    /** A union gets its first field that fits. */
    private JsonNode fields(Type.Struct struct) {
        ObjectNode object = NODES.objectNode();
        for (Type.Field field : struct.fields().get()) {
            if (!struct.union() || object.isEmpty()) {
                Optional.ofNullable(field.fallback())
                        .or(() -> sample(field.type()))
                        .ifPresent(value -> object.set(field.name(), value));
            }
        }
        return object;
    }
}
