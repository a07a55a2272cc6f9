package rpcbench.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.UUID;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads a Thrift value as the JSON that would give it. Like generated code, it skips the fields that it does not know. */
public final class ThriftToJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final TProtocol in;
    private final boolean exact;
    private int depth;

    private ThriftToJson(TProtocol in, boolean exact) {
        this.in = in;
        this.exact = exact;
    }

    public static JsonNode read(Type type, TProtocol in) throws TException {
        return new ThriftToJson(in, false).value(type);
    }

    /** Gives JSON from which {@link JsonToThrift} writes the same value again, and throws if there is none. */
    public static JsonNode readExactly(Type type, TProtocol in) throws TException {
        return new ThriftToJson(in, true).value(type);
    }

    private JsonNode value(Type type) throws TException {
        if (++depth > JsonToThrift.MAX_DEPTH) {
            throw new TProtocolException(TProtocolException.DEPTH_LIMIT, "the value is nested too deeply");
        }
        JsonNode value;
        if (type instanceof Type.Struct struct) {
            value = struct(struct);
        } else if (type instanceof Type.Many many) {
            value = many(many);
        } else if (type instanceof Type.Pairs pairs) {
            value = pairs(pairs);
        } else if (type instanceof Type.Choice choice) {
            int number = in.readI32();
            value = choice.values().entrySet().stream()
                    .filter(each -> each.getValue() == number)
                    .findFirst()
                    .<JsonNode>map(each -> NODES.stringNode(each.getKey()))
                    .orElse(NODES.numberNode(number));
        } else {
            value = base((Type.Base) type);
        }
        depth--;
        return value;
    }

    private JsonNode struct(Type.Struct struct) throws TException {
        ObjectNode fields = NODES.objectNode();
        in.readStructBegin();
        for (TField next = in.readFieldBegin(); next.type != TType.STOP; next = in.readFieldBegin()) {
            Type.Field field = struct.field(next.id, next.type);
            if (field == null && exact) {
                throw new TProtocolException(TProtocolException.INVALID_DATA, "a field is not in the IDL");
            } else if (field == null) {
                TProtocolUtil.skip(in, next.type, JsonToThrift.MAX_DEPTH);
            } else {
                fields.set(field.name(), value(field.type()));
            }
            in.readFieldEnd();
        }
        in.readStructEnd();
        if (exact && !struct.union()) {
            // A field that is left out would get its default.
            struct.fields().get().stream()
                    .filter(field -> field.fallback() != null && !fields.has(field.name()))
                    .forEach(field -> fields.putNull(field.name()));
        }
        return fields;
    }

    private JsonNode many(Type.Many many) throws TException {
        // A set is a list on the wire, in both protocols.
        TList header = in.readListBegin();
        ArrayNode items = NODES.arrayNode();
        while (items.size() < header.size) {
            items.add(element(many.item(), header.elemType));
        }
        in.readListEnd();
        return items;
    }

    private JsonNode pairs(Type.Pairs pairs) throws TException {
        TMap header = in.readMapBegin();
        ObjectNode object = NODES.objectNode();
        ArrayNode array = NODES.arrayNode();
        boolean plainKeys = pairs.key() instanceof Type.Base || pairs.key() instanceof Type.Choice;
        for (int i = 0; i < header.size; i++) {
            JsonNode key = element(pairs.key(), header.keyType);
            JsonNode value = element(pairs.value(), header.valueType);
            if (plainKeys) {
                object.set(key.asString(), value);
            } else {
                array.addArray().add(key).add(value);
            }
        }
        in.readMapEnd();
        return plainKeys ? object : array;
    }

    private JsonNode element(Type type, byte wire) throws TException {
        if (wire != type.wire()) {
            throw new TProtocolException(
                    TProtocolException.INVALID_DATA, "a container holds another type than the IDL says");
        }
        return value(type);
    }

    private static String utf8(ByteBuffer bytes) throws TException {
        try {
            return UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw new TProtocolException(TProtocolException.INVALID_DATA, "a string is not UTF-8");
        }
    }

    private JsonNode base(Type.Base type) throws TException {
        return switch (type) {
            case BOOL -> NODES.booleanNode(in.readBool());
            case I8 -> NODES.numberNode((int) in.readByte());
            case I16 -> NODES.numberNode((int) in.readI16());
            case I32 -> NODES.numberNode(in.readI32());
            case I64 -> NODES.numberNode(in.readI64());
            case DOUBLE -> NODES.numberNode(in.readDouble());
            case STRING -> NODES.stringNode(exact ? utf8(in.readBinary()) : in.readString());
            case BINARY ->
                NODES.stringNode(
                        Base64.getEncoder().encodeToString(TBaseHelper.byteBufferToByteArray(in.readBinary())));
            case UUID -> NODES.stringNode(in.readUuid().toString());
        };
    }
}
