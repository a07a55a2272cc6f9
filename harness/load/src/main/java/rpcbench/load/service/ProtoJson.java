package rpcbench.load.service;

import com.google.protobuf.Any;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.load.protocol.GrpcAdapter;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.load.protocol.ReplyFields;
import rpcbench.load.protocol.ReplyOutcome;
import rpcbench.schema.UntypedText;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Protobuf messages from JSON and back. It looks up the type inside an {@code Any} when it first meets it. Thread-safe. */
final class ProtoJson {
    private static final Pattern UNKNOWN_TYPE = Pattern.compile("Cannot (?:find|resolve) type.*/([\\w.]+)");
    private static final int MAX_LOOKUPS = 100;

    private final Function<String, Collection<FileDescriptorProto>> lookUp;
    private final Map<String, FileDescriptor> files = new LinkedHashMap<>();
    private final Set<String> lookedUp = new HashSet<>();
    private final Map<String, String> jsonNames = new ConcurrentHashMap<>();
    private volatile JsonFormat.TypeRegistry types = JsonFormat.TypeRegistry.getEmptyTypeRegistry();

    private interface Conversion<T> {
        T with(JsonFormat.TypeRegistry types) throws InvalidProtocolBufferException;
    }

    /** @param lookUp gives the files that define a type, or none. It may block */
    ProtoJson(Collection<FileDescriptor> known, Function<String, Collection<FileDescriptorProto>> lookUp) {
        this.lookUp = lookUp;
        add(known);
        add(Stream.of(
                        Any.getDescriptor(),
                        StringValue.getDescriptor(),
                        Timestamp.getDescriptor(),
                        com.google.protobuf.Duration.getDescriptor(),
                        Struct.getDescriptor(),
                        Empty.getDescriptor(),
                        FieldMask.getDescriptor())
                .map(Descriptor::getFile)
                .toList());
    }

    byte[] request(Descriptor type, JsonNode json) {
        String text = withVariablesTyped(json, type).toString();
        try {
            return convert(false, known -> {
                DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
                JsonFormat.parser().usingTypeRegistry(known).merge(text, message);
                return message.build().toByteArray();
            });
        } catch (InvalidProtocolBufferException | UninitializedMessageException e) {
            throw new BadInputException("it does not fit " + type.getFullName() + ": " + e.getMessage());
        }
    }

    GrpcAdapter.Decoder decoder(Descriptor type) {
        boolean hasOutcome = type.getFields().stream().anyMatch(field -> ReplyOutcome.mayBeIn(field.getName()));
        return new GrpcAdapter.Decoder() {
            @Override
            public ReplyFields decode(byte[] message) throws IOException {
                return reply(type, message);
            }

            @Override
            public JsonNode top(byte[] message) {
                try {
                    return hasOutcome
                            ? outcomeFields(DynamicMessage.parseFrom(type, message))
                            : Json.MAPPER.missingNode();
                } catch (InvalidProtocolBufferException e) {
                    return Json.MAPPER.missingNode();
                }
            }
        };
    }

    private static JsonNode outcomeFields(Message message) {
        ObjectNode top = Json.MAPPER.createObjectNode();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (field.hasPresence() && !message.hasField(field)) {
                top.putNull(field.getJsonName());
            } else if (field.isRepeated() || !ReplyOutcome.reads(field.getName())) {
                top.put(field.getJsonName(), true);
            } else {
                Object value = message.getField(field);
                top.set(
                        field.getJsonName(),
                        value instanceof Message nested
                                ? outcomeFields(nested)
                                : ObjectJson.of(
                                        value instanceof Number || value instanceof Boolean
                                                ? value
                                                : value.toString()));
            }
        }
        return top;
    }

    /** A pointer may name a field as the JSON does, or as the .proto does. */
    ReplyFields reply(Descriptor type, byte[] bytes) throws IOException {
        DynamicMessage message = DynamicMessage.parseFrom(type, bytes);
        String text = convert(
                true,
                known -> JsonFormat.printer()
                        .usingTypeRegistry(known)
                        .alwaysPrintFieldsWithNoPresence()
                        .print(message));
        JsonNode json = Json.MAPPER.readTree(text);
        return pointer -> at(json, pointer);
    }

    private JsonNode at(JsonNode json, JsonPointer pointer) {
        if (pointer.matches()) {
            return json;
        }
        String name = pointer.getMatchingProperty();
        return at(
                json.isArray()
                        ? json.path(pointer.getMatchingIndex())
                        : json.path(json.has(name) ? name : jsonNames.getOrDefault(name, name)),
                pointer.tail());
    }

    /** @param lenient whether a type that cannot be found is shown with no fields, so that the rest can still be read */
    private <T> T convert(boolean lenient, Conversion<T> conversion) throws InvalidProtocolBufferException {
        while (true) {
            JsonFormat.TypeRegistry known = types;
            try {
                return conversion.with(known);
            } catch (InvalidProtocolBufferException e) {
                Matcher unknown = UNKNOWN_TYPE.matcher(String.valueOf(e.getMessage()));
                if (!unknown.find() || known.find(unknown.group(1)) != null || !learn(unknown.group(1), lenient)) {
                    throw e;
                }
            }
        }
    }

    private synchronized boolean learn(String name, boolean lenient) {
        if (types.find(name) == null && lookedUp.size() < MAX_LOOKUPS && lookedUp.add(name)) {
            add(new ProtoFiles(lookUp.apply(name)).linked());
            if (lenient && types.find(name) == null) {
                int dot = name.lastIndexOf('.');
                add(new ProtoFiles(List.of(FileDescriptorProto.newBuilder()
                                .setName("unknown/" + name)
                                .setPackage(name.substring(0, Math.max(0, dot)))
                                .addMessageType(DescriptorProto.newBuilder().setName(name.substring(dot + 1)))
                                .build()))
                        .linked());
            }
        }
        return types.find(name) != null;
    }

    private void add(Collection<FileDescriptor> more) {
        more.forEach(file -> files.putIfAbsent(file.getName(), file));
        JsonFormat.TypeRegistry.Builder all = JsonFormat.TypeRegistry.newBuilder();
        files.values().forEach(file -> all.add(file.getMessageTypes()));
        more.forEach(file -> file.getMessageTypes().forEach(this::addNames));
        types = all.build();
    }

    private void addNames(Descriptor type) {
        type.getFields().forEach(field -> jsonNames.putIfAbsent(field.getName(), field.getJsonName()));
        type.getNestedTypes().forEach(this::addNames);
    }

    /** Protobuf reads a number from a string, but not a list, a message or a spreadsheet's TRUE. */
    private static JsonNode withVariablesTyped(JsonNode given, Descriptor type) {
        JsonNode json = given instanceof UntypedText text && !type.getFullName().endsWith("StringValue")
                ? UntypedText.structure(text.stringValue().strip()).orElse(given)
                : given;
        if (!json.isObject()) {
            return json;
        }
        ObjectNode typed = Json.MAPPER.createObjectNode();
        json.forEachEntry((name, value) -> typed.set(
                name,
                type.getFields().stream()
                        .filter(field -> field.getName().equals(name)
                                || field.getJsonName().equals(name))
                        .findFirst()
                        .map(field -> field.isRepeated() ? repeated(value, field) : single(value, field))
                        .orElse(value)));
        return typed;
    }

    private static JsonNode repeated(JsonNode given, FieldDescriptor field) {
        JsonNode json = given instanceof UntypedText text ? text.asLiteral() : given;
        if (field.isMapField() && json.isObject()) {
            ObjectNode map = Json.MAPPER.createObjectNode();
            json.forEachEntry((key, value) ->
                    map.set(key, single(value, field.getMessageType().findFieldByName("value"))));
            return map;
        }
        return json.isArray()
                ? Json.MAPPER
                        .createArrayNode()
                        .addAll(json.valueStream()
                                .map(item -> single(item, field))
                                .toList())
                : json;
    }

    private static JsonNode single(JsonNode json, FieldDescriptor field) {
        if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
            return withVariablesTyped(json, field.getMessageType());
        }
        return field.getJavaType() == FieldDescriptor.JavaType.BOOLEAN && json instanceof UntypedText text
                ? text.asLiteral()
                : json;
    }
}
