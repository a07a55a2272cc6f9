package rpcbench.load.methods;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.load.service.ApiJar;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The methods of the interfaces in a Dubbo API jar. */
final class JavaMethods {
    /** By the simple name of a class of the JDK. */
    private static final JsonNode VALUES = Json.MAPPER.readTree("""
            {"String": "text", "CharSequence": "text", "Object": "text", "Serializable": 1, "Comparable": 1, "Character": "a", "Boolean": true,
             "Byte": 1, "Short": 1, "Integer": 1, "Long": 1, "BigInteger": 1, "Number": 1, "AtomicInteger": 1, "AtomicLong": 1,
             "Float": 1.5, "Double": 1.5, "BigDecimal": 1.5, "byte[]": "dGV4dA==", "char[]": "text",
             "Date": "2024-02-29T10:15:30", "Timestamp": "2024-02-29T10:15:30", "Calendar": "2024-02-29T10:15:30",
             "LocalDateTime": "2024-02-29T10:15:30", "LocalDate": "2024-02-29", "LocalTime": "10:15:30", "Instant": "2024-02-29T10:15:30Z",
             "OffsetDateTime": "2024-02-29T10:15:30+08:00", "ZonedDateTime": "2024-02-29T10:15:30+08:00", "OffsetTime": "10:15:30+08:00",
             "Year": 2024, "YearMonth": "2024-02", "MonthDay": "--02-29", "Duration": "PT1M", "Period": "P1D", "ZoneId": "UTC", "TimeZone": "UTC",
             "UUID": "00000000-0000-4000-8000-000000000001", "Locale": "en", "Currency": "EUR", "Class": "java.lang.String"}
            """);

    private final SampleBudget budget = new SampleBudget();
    private final ApiJar api;

    private JavaMethods(ApiJar api) {
        this.api = api;
    }

    /** @param only the one interface to list, if the user named it */
    static List<ServiceMethod> of(List<Path> jars, Optional<String> only) {
        return ApiJar.interfaces(jars).stream()
                .filter(api -> only.map(name -> ("." + api.service().getName()).endsWith("." + name))
                        .orElse(true))
                .flatMap(api -> methods(api).stream())
                .toList();
    }

    /** An interface whose types are in a jar that was not given is listed with that reason. */
    private static List<ServiceMethod> methods(ApiJar api) {
        try {
            List<Method> all = api.methods().stream()
                    .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
                    .toList();
            return all.stream()
                    .map(method -> describe(
                            api,
                            method,
                            all.stream()
                                            .filter(other -> other.getName().equals(method.getName()))
                                            .count()
                                    > 1))
                    .toList();
        } catch (LinkageError | TypeNotPresentException e) {
            String reason = " needs a further api-jar, with " + FailureKind.describe(e);
            return List.of(new ServiceMethod(api.service().getName(), reason, () -> {
                throw new BadInputException(api.service().getName() + reason);
            }));
        }
    }

    private static ServiceMethod describe(ApiJar api, Method method, boolean overloaded) {
        List<String> types = Arrays.stream(method.getParameterTypes())
                .map(Class::getTypeName)
                .toList();
        String signature = Arrays.stream(method.getGenericParameterTypes())
                .map(type -> type.getTypeName())
                .collect(Collectors.joining(
                        ", ", "(", "): " + method.getGenericReturnType().getTypeName()));
        return new ServiceMethod(
                api.service().getName() + "." + method.getName(),
                signature.replaceAll("[\\w.]+[.$]", ""),
                () -> Map.of(
                        TargetKey.INTERFACE, List.of(api.service().getName()),
                        TargetKey.METHOD, List.of(method.getName()),
                        TargetKey.TYPES, overloaded && !types.isEmpty() ? List.of(String.join(",", types)) : List.of(),
                        TargetKey.DATA,
                                List.of(new JavaMethods(api).arguments(method).toString())));
    }

    private JsonNode arguments(Method method) {
        try {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(api.signature(method).parameters().stream()
                            .map(this::sampleOrNull)
                            .toList());
        } catch (LinkageError | TypeNotPresentException e) {
            throw new BadInputException(method.getName() + " needs a further api-jar, with " + FailureKind.describe(e));
        }
    }

    private JsonNode sampleOrNull(JavaType type) {
        return sample(type).orElseGet(Json.MAPPER::nullNode);
    }

    private Optional<JsonNode> sample(JavaType type) {
        Class<?> raw = ClassUtils.primitiveToWrapper(type.getRawClass());
        if (type.isEnumType()) {
            return Arrays.stream(raw.getFields())
                    .filter(field -> field.isEnumConstant())
                    .findFirst()
                    .map(field -> Json.MAPPER.stringNode(field.getName()));
        } else if (VALUES.has(raw.getSimpleName()) && (raw.isArray() || ObjectJson.isOfJdk(raw))) {
            return Optional.of(VALUES.get(raw.getSimpleName()));
        } else if (type.isMapLikeType()) {
            ObjectNode map = Json.MAPPER.createObjectNode();
            sample(type.getKeyType())
                    .filter(JsonNode::isValueNode)
                    .ifPresent(key -> sample(type.getContentType()).ifPresent(value -> map.set(key.asString(), value)));
            return Optional.of(map);
        } else if (type.isContainerType()) {
            return Optional.of(Json.MAPPER
                    .createArrayNode()
                    .addAll(sample(type.getContentType()).stream().toList()));
        } else if (ObjectJson.isOfJdk(raw)) {
            return Optional.empty();
        } else if (type.isAbstract()) {
            return api.implementations(raw).stream()
                    .filter(each -> !each.isEnum())
                    .findFirst()
                    .flatMap(each -> object(
                            Json.MAPPER.getTypeFactory().constructSpecializedType(type, each),
                            Json.MAPPER.createObjectNode().put("class", each.getName())));
        }
        return object(type, Json.MAPPER.createObjectNode());
    }

    private Optional<JsonNode> object(JavaType type, ObjectNode object) {
        return budget.within(type, () -> {
            api.fields(type).forEach((name, field) -> object.set(name, sampleOrNull(field)));
            return object;
        });
    }
}
