package rpcbench.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import org.antlr.v4.runtime.ParserRuleContext;
import rpcbench.core.Words;
import rpcbench.schema.generated.ThriftParser.ConstantContext;
import rpcbench.schema.generated.ThriftParser.DecimalContext;
import rpcbench.schema.generated.ThriftParser.EnumerationContext;
import rpcbench.schema.generated.ThriftParser.IntegerContext;
import rpcbench.schema.generated.ThriftParser.ListContext;
import rpcbench.schema.generated.ThriftParser.MapContext;
import rpcbench.schema.generated.ThriftParser.ReferenceContext;
import rpcbench.schema.generated.ThriftParser.TextContext;
import rpcbench.schema.generated.ThriftParser.ValueContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns the IDL's constant values into the JSON that a user would write for them. */
final class Constants {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Constants() {}

    static long integer(IdlFile file, ParserRuleContext where, String digits) {
        try {
            return digits.matches("(?i).?0x.*") ? Long.decode(digits) : Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw file.problem(where, "the number " + Words.quote(digits) + " is too large");
        }
    }

    static JsonNode json(IdlFile file, ValueContext value, Type type) {
        if (value instanceof IntegerContext) {
            return whole(integer(file, value, value.getText()), type);
        } else if (value instanceof DecimalContext) {
            return NODES.numberNode(Double.parseDouble(value.getText()));
        } else if (value instanceof TextContext) {
            String text = IdlFile.unquote(value.getText());
            return NODES.stringNode(
                    type == Type.Base.BINARY ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) : text);
        } else if (value instanceof ReferenceContext) {
            return reference(file, value, type);
        } else if (value.getChildCount() == 2 && (type instanceof Type.Many || type instanceof Type.Pairs)) {
            return NODES.arrayNode();
        } else if (value instanceof ListContext list && type instanceof Type.Many many) {
            return NODES.arrayNode()
                    .addAll(list.value().stream()
                            .map(item -> json(file, item, many.item()))
                            .toList());
        } else if (value instanceof MapContext map && type instanceof Type.Pairs pairs) {
            ArrayNode entries = NODES.arrayNode();
            for (int i = 0; i < map.value().size(); i += 2) {
                entries.addArray()
                        .add(json(file, map.value(i), pairs.key()))
                        .add(json(file, map.value(i + 1), pairs.value()));
            }
            return entries;
        } else if (value instanceof MapContext map && type instanceof Type.Struct struct) {
            return struct(file, map, struct);
        }
        throw file.problem(value, "this value does not fit its type");
    }

    private static JsonNode whole(long number, Type type) {
        return type == Type.Base.BOOL ? NODES.booleanNode(number != 0) : NODES.numberNode(number);
    }

    private static JsonNode struct(IdlFile file, MapContext map, Type.Struct struct) {
        ObjectNode fields = NODES.objectNode();
        for (int i = 0; i < map.value().size(); i += 2) {
            String name = map.value(i).getText().replaceAll("[\"']", "");
            Type.Field field = struct.fields().get().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> file.problem(map, struct.name() + " has no field " + name));
            fields.set(name, json(file, map.value(i + 1), field.type()));
        }
        return fields;
    }

    private static JsonNode reference(IdlFile file, ValueContext value, Type type) {
        String name = value.getText();
        if (name.equals("true") || name.equals("false")) {
            return whole(name.equals("true") ? 1 : 0, type);
        }
        IdlFile.Found found = file.find(IdlFile.Namespace.CONSTANTS, name).orElse(null);
        if (found != null && found.definition() instanceof ConstantContext constant) {
            return json(found.file(), constant.value(), type);
        }
        int dot = name.lastIndexOf('.');
        IdlFile.Found owner = dot < 0
                ? null
                : file.find(IdlFile.Namespace.TYPES, name.substring(0, dot)).orElse(null);
        Type named = owner != null && owner.definition() instanceof EnumerationContext enumeration
                ? Types.choice(owner.file(), enumeration)
                : type;
        Integer number = named instanceof Type.Choice choice ? choice.values().get(name.substring(dot + 1)) : null;
        if (number == null) {
            throw file.problem(value, "constant " + name + " is not defined");
        }
        return whole(number, type);
    }
}
