package rpcbench.load.service;

import com.alibaba.fastjson2.util.JDKUtils;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.load.variables.Escape;
import rpcbench.schema.UntypedText;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.module.SimpleValueInstantiators;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.type.TypeFactory;

/**
 * Makes the arguments of a Dubbo call from JSON, for typed and generic calls alike. Like Dubbo's serialisations it goes by
 * fields, and ignores getters, setters and annotations. It refuses any value that it would have to change.
 */
final class DtoJson {
    /** The field that names an object's class, as in Dubbo's generic calls. */
    static final String CLASS_FIELD = "class";

    private static final Set<Class<?>> ANY = Set.of(Object.class, Serializable.class, Comparable.class);

    private final @Nullable ApiJar api;
    private final JsonMapper mapper;

    /** @param api absent for generic calls, whose objects stay maps */
    DtoJson(@Nullable ApiJar api) {
        this.api = api;
        mapper = JsonMapper.builder()
                .typeFactory(TypeFactory.createDefaultInstance().withClassLoader(api == null ? null : api.loader()))
                .addModules(new SimpleModule().setValueInstantiators(new WithoutConstructors()), Dates.module())
                .addHandler(new ReadyObjects())
                .changeDefaultVisibility(checker -> checker.withVisibility(PropertyAccessor.ALL, Visibility.NONE)
                        .withFieldVisibility(Visibility.ANY))
                .disable(MapperFeature.USE_ANNOTATIONS)
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .enable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(EnumFeature.READ_ENUMS_USING_TO_STRING)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .defaultLeniency(false)
                .build();
    }

    /** The JSON must be an array with one value for each type. */
    List<@Nullable Object> arguments(JsonNode json, List<JavaType> types) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            String path = "/" + index;
            values.add(convert(prepared(json.get(index), types.get(index), path), types.get(index), path));
        }
        return values;
    }

    private @Nullable Object convert(JsonNode json, JavaType type, String path) {
        try {
            return json instanceof POJONode ready ? ready.getPojo() : mapper.treeToValue(json, type);
        } catch (JacksonException e) {
            throw refusal(
                    path
                            + e.getPath().stream()
                                    .map(step -> "/"
                                            + (step.getPropertyName() == null
                                                    ? step.getIndex()
                                                    : step.getPropertyName()))
                                    .collect(Collectors.joining()),
                    e.getOriginalMessage()
                            .replaceFirst("(?s)(, not marked as| \\((set|but could|no Creators)|\\R).*", ""));
        }
    }

    /** Settles what Jackson cannot: what a variable's text stands for, and which class an object has where several would fit. */
    private JsonNode prepared(JsonNode given, JavaType type, String path) {
        boolean any = ANY.contains(type.getRawClass());
        JsonNode json = given instanceof UntypedText text ? valueOf(text, type, path) : given;
        if (type.isEnumType() && json.has("name")) {
            // A call that was recorded without the jar has an enum as Hessian sends it.
            return json.get("name");
        }
        if (json.isArray() && (any || type.isCollectionLikeType() || type.isArrayType())) {
            ArrayNode items = mapper.createArrayNode();
            json.forEach(item -> items.add(prepared(item, contentOf(type), path + "/" + items.size())));
            return any
                    ? mapper.getNodeFactory().pojoNode(convert(items, mapper.constructType(Object.class), path))
                    : items;
        } else if (json.isObject()) {
            return object(json, type, path);
        } else if (any && !json.isNull()) {
            return mapper.getNodeFactory().pojoNode(plain(json));
        }
        requireInRange(json, type, path);
        return json;
    }

    private JsonNode object(JsonNode json, JavaType declared, String path) {
        JavaType type = api == null || declared.isMapLikeType()
                ? declared
                : classOf(api, json.path(CLASS_FIELD).asString(""), declared, path);
        boolean isMap = type.isMapLikeType() || ANY.contains(type.getRawClass());
        Map<String, JavaType> fields = isMap || api == null ? Map.of() : api.fields(type);
        ObjectNode prepared = mapper.createObjectNode();
        json.forEachEntry((name, value) -> {
            JavaType wanted = isMap ? contentOf(type) : fields.get(name);
            if (isMap || !name.equals(CLASS_FIELD)) {
                prepared.set(name, wanted == null ? value : prepared(value, wanted, path + "/" + name));
            }
        });
        return type.equals(declared) && !ANY.contains(type.getRawClass())
                ? prepared
                : mapper.getNodeFactory()
                        .pojoNode(convert(
                                prepared,
                                ANY.contains(type.getRawClass()) ? mapper.constructType(Object.class) : type,
                                path));
    }

    private JavaType classOf(ApiJar jar, String named, JavaType declared, String path) {
        Class<?> raw = declared.getRawClass();
        if (named.isEmpty() && (!declared.isAbstract() || ObjectJson.isOfJdk(raw))) {
            return declared;
        }
        List<Class<?>> fitting = named.isEmpty()
                ? jar.implementations(raw)
                : jar.find(named).filter(raw::isAssignableFrom).stream().toList();
        if (fitting.size() == 1) {
            return mapper.getTypeFactory().constructSpecializedType(declared, fitting.get(0));
        } else if (!named.isEmpty()) {
            throw refusal(path, "no api-jar holds a class " + Words.quote(named) + " that is a " + raw.getName());
        }
        throw refusal(
                path,
                "%s is abstract; name the object's class in the field \"class\", %s"
                        .formatted(
                                raw.getName(),
                                fitting.isEmpty()
                                        ? "and give its jar as a further api-jar, or make a generic call"
                                        : "as one of: "
                                                + fitting.stream()
                                                        .map(Class::getName)
                                                        .collect(Collectors.joining(", "))));
    }

    private JavaType contentOf(JavaType type) {
        return Objects.requireNonNullElseGet(type.getContentType(), () -> mapper.constructType(Object.class));
    }

    /** Where the type does not say what is wanted, the rule for a JSON body applies. */
    private static JsonNode valueOf(UntypedText text, JavaType type, String path) {
        if (!ANY.contains(type.getRawClass())) {
            boolean isValue = type.isPrimitive()
                    || type.isEnumType()
                    || (ObjectJson.isOfJdk(type.getRawClass()) && !type.isContainerType());
            return isValue
                    ? text
                    : UntypedText.structure(text.stringValue().strip()).orElse(text);
        }
        try {
            return text.wasQuoted()
                    ? text
                    : Escape.asJson(text.stringValue())
                            .map(RequestSpec.EXACT::readTree)
                            .orElse(text);
        } catch (BadInputException e) {
            throw refusal(path, text.written() + " " + e.getMessage());
        }
    }

    /** A decimal is a double, unless that would lose digits, even a trailing zero. */
    private static Object plain(JsonNode json) {
        if (json.isFloatingPointNumber()) {
            double near = json.decimalValue().doubleValue();
            return Double.isFinite(near)
                            && BigDecimal.valueOf(near)
                                    .toString()
                                    .equals(json.decimalValue().toString())
                    ? (Object) near
                    : json.decimalValue();
        }
        return json.isNumber() ? json.numberValue() : json.isBoolean() ? (Object) json.booleanValue() : json.asString();
    }

    /** Jackson would read 200 as the byte -56, 2 as true, and a decimal that is too large as infinity. */
    private static void requireInRange(JsonNode json, JavaType type, String path) {
        Class<?> boxed = ClassUtils.primitiveToWrapper(type.getRawClass());
        double largest = boxed == Byte.class
                ? Byte.MAX_VALUE
                : boxed == Boolean.class
                        ? 1
                        : boxed == Float.class ? Float.MAX_VALUE : boxed == Double.class ? Double.MAX_VALUE : 0;
        if (largest == 0 || !json.isValueNode()) {
            return;
        }
        JsonNode number = new UntypedText(json.asString(), "", false).asLiteral();
        double value = number.isNumber() ? number.decimalValue().doubleValue() : 0;
        double smallest = boxed == Byte.class ? Byte.MIN_VALUE : boxed == Boolean.class ? 0 : -largest;
        if (value < smallest || value > largest) {
            throw refusal(
                    path,
                    json.asString() + " is out of the range of "
                            + type.getRawClass().getSimpleName());
        }
    }

    private static BadInputException refusal(String path, String reason) {
        return new BadInputException("at " + path + ": " + reason);
    }

    /** Lets an object that has already been made stand where its interface or abstract class is wanted. */
    private static final class ReadyObjects extends DeserializationProblemHandler {
        @Override
        public Object handleMissingInstantiator(
                DeserializationContext context,
                Class<?> type,
                ValueInstantiator instantiator,
                JsonParser json,
                String message) {
            return type.isInstance(json.getEmbeddedObject()) ? json.getEmbeddedObject() : NOT_HANDLED;
        }
    }

    /** A class with no constructor that takes nothing is made without running one, as Hessian makes it. */
    private static final class WithoutConstructors extends SimpleValueInstantiators {
        private static final long serialVersionUID = 1L;

        @Override
        public ValueInstantiator modifyValueInstantiator(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator usual) {
            Class<?> type = bean.getBeanClass();
            if (usual.canCreateUsingDefault()
                    || type.isRecord()
                    || type.isEnum()
                    || bean.getType().isAbstract()
                    || type.getName().startsWith("java.")) {
                return usual;
            }
            return new ValueInstantiator.Base(type) {
                @Override
                public boolean canCreateUsingDefault() {
                    return true;
                }

                @Override
                public Object createUsingDefault(DeserializationContext context) {
                    try {
                        return JDKUtils.UNSAFE.allocateInstance(type);
                    } catch (InstantiationException e) {
                        throw context.instantiationException(type, e);
                    }
                }
            };
        }
    }
}
