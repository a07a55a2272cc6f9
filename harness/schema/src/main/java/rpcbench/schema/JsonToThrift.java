package rpcbench.schema;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TStruct;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.POJONode;

/** Writes JSON as a Thrift type, and refuses what does not fit, with the path of the field. */
public final class JsonToThrift {
    /** As in libthrift. */
    static final int MAX_DEPTH = 64;

    private final TProtocol out;
    private final Deque<String> path = new ArrayDeque<>();

    private ThriftTemplate.@Nullable Listener gaps;

    /** The variable whose value is being written. Messages name it, and do not show its value. */
    private @Nullable UntypedText variable;

    private JsonToThrift(TProtocol out) {
        this.out = out;
    }

    public static void write(Type type, JsonNode value, TProtocol out) throws TException {
        new JsonToThrift(out).value(type, value);
    }

    /** Writes one part of a larger value. */
    static void writeAt(List<String> path, Type type, JsonNode value, TProtocol out) throws TException {
        JsonToThrift writer = new JsonToThrift(out);
        writer.path.addAll(path);
        writer.value(type, value);
    }

    static void writeAround(Type type, JsonNode value, TProtocol out, ThriftTemplate.Listener gaps) throws TException {
        JsonToThrift writer = new JsonToThrift(out);
        writer.gaps = gaps;
        writer.value(type, value);
    }

    private void child(Object name, Type type, JsonNode value) throws TException {
        path.addLast(name.toString());
        if (path.size() > MAX_DEPTH) {
            throw new BadInputException("the data is nested more than " + MAX_DEPTH + " deep");
        }
        value(type, value);
        path.removeLast();
    }

    private void value(Type type, JsonNode value) throws TException {
        if (gaps != null && value instanceof POJONode gap) {
            gaps.reached(gap, type, List.copyOf(path));
        } else if (value instanceof UntypedText text) {
            variable = text;
            boolean isText = type == Type.Base.STRING || type == Type.Base.BINARY;
            value(type, isText ? JsonNodeFactory.instance.stringNode(text.stringValue()) : text.asLiteral());
            variable = null;
        } else if (type instanceof Type.Struct struct) {
            struct(struct, value);
        } else if (type instanceof Type.Many many) {
            many(many, value);
        } else if (type instanceof Type.Pairs pairs) {
            pairs(pairs, value);
        } else if (type instanceof Type.Choice choice) {
            Integer number = value.isInt() || value.isLong()
                    ? Integer.valueOf((int) whole(value, Integer.SIZE))
                    : choice.values().get(value.isString() ? value.asString() : "");
            expect(
                    number != null && choice.values().containsValue(number),
                    "one of " + String.join(", ", choice.values().keySet()),
                    value);
            out.writeI32(requireNonNull(number));
        } else {
            base((Type.Base) type, value);
        }
    }

    private void struct(Type.Struct struct, JsonNode value) throws TException {
        expect(value.isObject(), "an object with the fields of " + struct.name(), value);
        List<String> names =
                struct.fields().get().stream().map(Type.Field::name).toList();
        for (String given : value.propertyNames()) {
            if (!names.contains(given)) {
                path.addLast(given);
                throw problem(
                        names.isEmpty() ? struct.name() + " takes nothing" : "field " + Words.unknown(given, names));
            }
        }
        if (struct.union() && names.stream().filter(value::hasNonNull).count() != 1) {
            throw problem(struct.name() + " is a union, and takes exactly one of " + String.join(", ", names));
        }
        out.writeStructBegin(new TStruct(struct.name()));
        for (Type.Field field : struct.fields().get()) {
            JsonNode given = value.has(field.name()) || struct.union() ? value.get(field.name()) : field.fallback();
            if (given != null && !given.isNull()) {
                out.writeFieldBegin(new TField(field.name(), field.type().wire(), field.id()));
                child(field.name(), field.type(), given);
                out.writeFieldEnd();
            } else if (field.required() && !struct.union()) {
                path.addLast(field.name());
                throw problem("this field is required");
            }
        }
        out.writeFieldStop();
        out.writeStructEnd();
    }

    private void many(Type.Many many, JsonNode items) throws TException {
        expect(items.isArray(), "an array", items);
        if (many.unique()) {
            expect(items.valueStream().distinct().count() == items.size(), "a set, with no item twice", items);
            out.writeSetBegin(new TSet(many.item().wire(), items.size()));
        } else {
            out.writeListBegin(new TList(many.item().wire(), items.size()));
        }
        for (int i = 0; i < items.size(); i++) {
            child(i, many.item(), items.get(i));
        }
        if (many.unique()) {
            out.writeSetEnd();
        } else {
            out.writeListEnd();
        }
    }

    private void pairs(Type.Pairs pairs, JsonNode entries) throws TException {
        expect(
                entries.isObject()
                        || (entries.isArray()
                                && entries.valueStream().allMatch(pair -> pair.isArray() && pair.size() == 2)),
                "an object, or an array of [key, value] pairs",
                entries);
        out.writeMapBegin(new TMap(pairs.key().wire(), pairs.value().wire(), entries.size()));
        for (Map.Entry<String, JsonNode> entry : entries.properties()) {
            child(entry.getKey(), pairs.key(), key(pairs.key(), entry.getKey()));
            child(entry.getKey(), pairs.value(), entry.getValue());
        }
        for (int i = 0; entries.isArray() && i < entries.size(); i++) {
            child(i + "/0", pairs.key(), entries.get(i).get(0));
            child(i + "/1", pairs.value(), entries.get(i).get(1));
        }
        out.writeMapEnd();
    }

    /** JSON's keys are all text. */
    private static JsonNode key(Type type, String text) {
        boolean literal = type != Type.Base.STRING
                && type != Type.Base.BINARY
                && text.matches("true|false|-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?");
        return literal ? Json.MAPPER.readTree(text) : JsonNodeFactory.instance.stringNode(text);
    }

    private void base(Type.Base type, JsonNode value) throws TException {
        switch (type) {
            case BOOL ->
                out.writeBool(expect(value.isBoolean(), "true or false", value).asBoolean());
            case I8 -> out.writeByte((byte) whole(value, Byte.SIZE));
            case I16 -> out.writeI16((short) whole(value, Short.SIZE));
            case I32 -> out.writeI32((int) whole(value, Integer.SIZE));
            case I64 -> out.writeI64(whole(value, Long.SIZE));
            case DOUBLE ->
                out.writeDouble(Double.parseDouble(expect(
                                value.isNumber()
                                        || (value.isString() && value.asString().matches("NaN|-?Infinity")),
                                "a number",
                                value)
                        .asString()));
            case STRING ->
                out.writeString(expect(value.isString(), "a string", value).asString());
            case BINARY -> out.writeBinary(ByteBuffer.wrap(bytes(value)));
            case UUID ->
                out.writeUuid(UUID.fromString(expect(
                                value.isString()
                                        && value.asString()
                                                .matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
                                "a uuid",
                                value)
                        .asString()));
        }
    }

    /** An i64 may also be a string of digits, which is how JavaScript keeps it exact. */
    private long whole(JsonNode typed, int bits) {
        // Exports write 42.0. Past 2^53 such a number may already have lost digits.
        boolean exact =
                typed.isFloatingPointNumber() && typed.asDouble() % 1 == 0 && Math.abs(typed.asDouble()) < 0x1p53;
        JsonNode value = exact ? JsonNodeFactory.instance.numberNode((long) typed.asDouble()) : typed;
        boolean digits = value.isIntegralNumber()
                || (bits == Long.SIZE && value.isString() && value.asString().matches("-?\\d{1,19}"));
        BigInteger number = new BigInteger(
                expect(digits, "a whole number (i" + bits + ")", value).asString());
        expect(number.bitLength() < bits, "a number that fits an i" + bits, value);
        return number.longValue();
    }

    private byte[] bytes(JsonNode value) {
        try {
            return Base64.getDecoder()
                    .decode(expect(value.isString(), "binary data as a base64 string", value)
                            .asString());
        } catch (IllegalArgumentException e) {
            throw problem("expected binary data as a base64 string"
                    + (variable == null ? ": " + e.getMessage() : ", not the value of " + variable.written()));
        }
    }

    private JsonNode expect(boolean fits, String expected, JsonNode found) {
        if (!fits) {
            String text = variable == null ? found.toString() : "the value of " + variable.written();
            throw problem(
                    "expected " + expected + ", not " + (text.length() > 60 ? text.substring(0, 60) + "..." : text));
        }
        return found;
    }

    private BadInputException problem(String message) {
        return new BadInputException((path.isEmpty() ? "" : "at /" + String.join("/", path) + ": ") + message);
    }
}
