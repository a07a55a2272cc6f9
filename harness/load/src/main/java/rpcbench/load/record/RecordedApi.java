package rpcbench.load.record;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.load.service.ApiJar;
import rpcbench.load.service.JavaTypeName;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.type.TypeFactory;

/** Writes a Dubbo call's arguments as a replay takes them: for typed calls if there is an API jar, and for generic ones if not. */
public final class RecordedApi {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_METHODS = 1000;
    private static final JavaType ANY = TypeFactory.unknownType();

    private final List<Path> jars;
    private final Map<String, ApiJar> interfaces = new HashMap<>();
    private final Map<List<List<String>>, Method> methods = new HashMap<>();
    private volatile List<String> flags = List.of();

    private record Method(ApiJar api, List<JavaType> parameters, DubboValues.Classes classes) {}

    public RecordedApi(List<Path> jars) {
        this.jars = jars;
        var unusedRefusal = ApiJar.classNames(jars);
    }

    /** Those that make a replay speak as the clients did. */
    public List<String> flags() {
        return flags;
    }

    void saw(DubboSerialization serialization) {
        flags = serialization == DubboSerialization.HESSIAN2
                ? List.of()
                : List.of("--serialization", Words.of(serialization));
    }

    /** Reads one value for each of the signature's types. */
    JsonNode arguments(Target signature, DubboValues values) throws IOException {
        Method method = jars.isEmpty() || signature.get(TargetKey.METHOD).startsWith("$") ? null : method(signature);
        ArrayNode arguments = Json.MAPPER.createArrayNode();
        for (int index = 0; index < signature.all(TargetKey.TYPES).size(); index++) {
            JavaType type = method == null ? ANY : method.parameters().get(index);
            arguments.add(json(
                    values.next(method == null ? DubboValues.PLAIN : method.classes(), type.getRawClass()),
                    type,
                    method,
                    0));
        }
        return arguments;
    }

    /** A log shows what each getter returns, also where the class has no field for it. Only fields are sent. */
    Target withoutComputedFields(Target call) {
        if (jars.isEmpty()) {
            return call;
        }
        Method method = method(call);
        JsonNode arguments = DubboLogLine.ARGUMENTS.readTree(call.get(TargetKey.DATA));
        for (int index = 0; index < arguments.size(); index++) {
            keepFields(arguments.get(index), method.parameters().get(index), method.api());
        }
        return call.with(TargetKey.DATA, List.of(arguments.toString()));
    }

    private static void keepFields(JsonNode json, JavaType type, ApiJar api) {
        if (type.isContainerType()) {
            json.forEach(item -> keepFields(item, type.getContentType(), api));
        } else if (json instanceof ObjectNode object && !type.isAbstract() && !ObjectJson.isOfJdk(type.getRawClass())) {
            Map<String, JavaType> fields = api.fields(type);
            object.remove(object.propertyNames().stream()
                    .filter(name -> !fields.containsKey(name) && hasGetter(type, name))
                    .toList());
            fields.forEach((name, declared) -> keepFields(object.path(name), declared, api));
        }
    }

    /** Any other unknown field shows that the jar is not the service's, and the replay refuses it. */
    private static boolean hasGetter(JavaType type, String name) {
        return !name.equals("class")
                && Stream.of(type.getRawClass().getMethods())
                        .anyMatch(method -> method.getName().equalsIgnoreCase("get" + name)
                                || method.getName().equalsIgnoreCase("is" + name));
    }

    private Method method(Target call) {
        if (methods.size() > MAX_METHODS) {
            methods.clear();
        }
        List<String> types = call.all(TargetKey.TYPES);
        String service = call.get(TargetKey.INTERFACE);
        String name = call.get(TargetKey.METHOD);
        try {
            return methods.computeIfAbsent(List.of(List.of(service, name), types), unseen -> {
                ApiJar api = interfaces.computeIfAbsent(service, first -> new ApiJar(jars, service));
                ApiJar.Signature signature = api.method(name, types.size(), JavaTypeName.of(call));
                return new Method(api, signature.parameters(), new DubboValues.Classes(api.declaredBy(signature)));
            });
        } catch (BadInputException | LinkageError | TypeNotPresentException e) {
            throw new NotReplayable(
                    service + "." + name + ": the API jars do not have this method, or one of its types");
        }
    }

    @SuppressWarnings("JavaUtilDate") // An SQL date has no instant.
    private JsonNode json(@Nullable Object value, JavaType declared, @Nullable Method method, int depth) {
        if (depth > MAX_DEPTH) {
            throw new NotReplayable("the objects of an argument refer to each other");
        }
        JavaType content = Objects.requireNonNullElse(declared.getContentType(), ANY);
        if (value instanceof Collection<?> || value instanceof Object[]) {
            ArrayNode array = Json.MAPPER.createArrayNode();
            (value instanceof Object[] items ? Arrays.asList(items) : (Collection<?>) value)
                    .forEach(item -> array.add(json(item, content, method, depth + 1)));
            return array;
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> {
                JsonNode name = json(key, ANY, method, depth + 1);
                if (!name.isValueNode()) {
                    throw new NotReplayable("an argument has a map whose keys are objects");
                }
                object.set(name.asString(), json(item, content, method, depth + 1));
            });
            return object;
        } else if (value instanceof Date date && jars.isEmpty()) {
            // A provider reads a date in a generic call from milliseconds, and not from ISO 8601.
            return object.numberNode(date.getTime());
        } else if (value == null
                || method == null
                || value instanceof Enum<?>
                || value.getClass().isArray()
                || ObjectJson.isOfJdk(value.getClass())) {
            return ObjectJson.of(value);
        }
        JavaType type = declared.hasRawClass(value.getClass())
                ? declared
                : TypeFactory.createDefaultInstance().constructType(value.getClass());
        if (!type.equals(declared)) {
            object.put("class", value.getClass().getName());
        }
        method.api()
                .fields(type)
                .forEach((name, field) -> object.set(name, json(read(value, name), field, method, depth + 1)));
        return object;
    }

    private static @Nullable Object read(Object value, String field) {
        try {
            return FieldUtils.readField(value, field, true);
        } catch (IllegalAccessException e) {
            throw new NotReplayable("a field of " + value.getClass().getName() + " cannot be read");
        }
    }
}
