package rpcbench.load.protocol;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Shows the objects of a Dubbo reply as JSON, by their fields. Where objects refer to each other, each is shown in full once,
 * and after that as <code>{"$ref": "/its/pointer"}</code>.
 */
public final class ObjectJson {
    private static final JsonMapper VALUES = JsonMapper.builder()
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .build();

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> level = type; !isOfJdk(level); level = level.getSuperclass()) {
                fields.addAll(
                        0,
                        Arrays.stream(level.getDeclaredFields())
                                .filter(field -> isSent(field) && field.trySetAccessible())
                                .toList());
            }
            return fields;
        }
    };

    /** The objects that are being shown, and those that have been and lead back to one of those. */
    private final IdentityHashMap<Object, Place> referable = new IdentityHashMap<>();

    /** Objects that lead to no cycle, which are shown in full wherever they are. */
    private final IdentityHashMap<Object, JsonNode> complete = new IdentityHashMap<>();

    private final Predicate<String> wanted;
    private int references;

    private record Place(@Nullable Place parent, String step) {
        String pointer() {
            return parent == null
                    ? ""
                    : parent.pointer() + "/" + step.replace("~", "~0").replace("/", "~1");
        }
    }

    private ObjectJson(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    public static JsonNode of(@Nullable Object value) {
        return of(value, name -> true);
    }

    /** With only the named fields or items at the top. Any other is true, or null if it is null. */
    public static JsonNode of(@Nullable Object value, Predicate<String> wanted) {
        return new ObjectJson(wanted).show(value, new Place(null, ""));
    }

    /** Whether Dubbo's serialisations carry the field. */
    public static boolean isSent(Field field) {
        return !Modifier.isStatic(field.getModifiers())
                && !Modifier.isTransient(field.getModifiers())
                && !field.isSynthetic();
    }

    private JsonNode show(@Nullable Object value, Place place) {
        if (value == null) {
            return VALUES.nullNode();
        } else if (place.parent() != null && place.parent().parent() == null && !wanted.test(place.step())) {
            return VALUES.booleanNode(true);
        } else if (value instanceof Integer number) {
            return VALUES.getNodeFactory().numberNode(number.intValue());
        } else if (value instanceof Boolean flag) {
            return VALUES.booleanNode(flag);
        } else if (value instanceof String text) {
            return VALUES.stringNode(text);
        } else if (value instanceof Enum<?> constant) {
            return VALUES.stringNode(constant.name());
        } else if (!(value instanceof Map<?, ?> || value instanceof Collection<?> || value instanceof Object[])
                && (value.getClass().isArray() || isOfJdk(value.getClass()))) {
            return VALUES.valueToTree(value);
        } else if (complete.containsKey(value)) {
            return complete.get(value);
        }
        Place earlier = referable.putIfAbsent(value, place);
        if (earlier != null) {
            references++;
            return VALUES.createObjectNode().put("$ref", earlier.pointer());
        }
        int before = references;
        JsonNode json = parts(value instanceof Object[] array ? Arrays.asList(array) : value, place);
        if (references == before) {
            complete.put(value, json);
        }
        return json;
    }

    private JsonNode parts(Object value, Place place) {
        if (value instanceof Collection<?> items) {
            ArrayNode array = VALUES.createArrayNode();
            items.forEach(item -> array.add(show(item, new Place(place, Integer.toString(array.size())))));
            return array;
        }
        ObjectNode object = VALUES.createObjectNode();
        BiConsumer<String, @Nullable Object> add = (name, part) -> object.set(name, show(part, new Place(place, name)));
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, part) -> add.accept(name(key), part));
            return object;
        }
        for (Field field : FIELDS.get(value.getClass())) {
            try {
                add.accept(field.getName(), field.get(value));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("the field was made accessible", e);
            }
        }
        return object;
    }

    private static String name(@Nullable Object key) {
        JsonNode json = of(key);
        return json.isValueNode() ? json.asString() : json.toString();
    }

    public static boolean isOfJdk(Class<?> type) {
        return type.getName().startsWith("java.") || type.getName().startsWith("sun.");
    }
}
