package rpcbench.load.variables;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import rpcbench.core.BadInputException;
import rpcbench.schema.UntypedText;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The arguments of a call, parsed once, for a protocol that has types of its own. Each value with a placeholder becomes
 * {@link UntypedText}, which the protocol's encoder reads as the type that it wants there.
 */
public final class JsonTemplate {
    /** Starts a string that was a placeholder with no quotes. Unicode reserves it for such internal uses. */
    private static final String UNQUOTED = "\ufdd0";

    private final Variables variables;
    private final Part root;
    private boolean keysVary;

    /** A part of the tree, which is built again from the given leaves and keys. */
    private interface Part {
        JsonNode build(BiFunction<Template, Boolean, JsonNode> leaves, Function<Template, String> keys);
    }

    /** A part with no placeholder in it, which all requests share. */
    private record Fixed(JsonNode node) implements Part {
        @Override
        public JsonNode build(BiFunction<Template, Boolean, JsonNode> leaves, Function<Template, String> keys) {
            return node;
        }
    }

    /** Takes what {@link #quoted} gave, read as JSON. */
    public JsonTemplate(JsonNode parsed, Variables variables) {
        this.variables = variables;
        root = part(parsed);
    }

    /** Puts quotes around each placeholder that has none, so that a JSON parser takes the text. */
    public static String quoted(Template json) {
        StringBuilder text = new StringBuilder(json.toString());
        for (int i = json.slots().size() - 1; i >= 0; i--) {
            Template.Slot slot = json.slots().get(i);
            if (slot.escape() == Escape.JSON_DIGITS) {
                throw new BadInputException(
                        slot.variable() + " is only a part of a value; put that whole value in quotes");
            } else if (slot.escape() == Escape.JSON_VALUE) {
                text.insert(slot.end(), '"').insert(slot.start(), '"' + UNQUOTED);
            }
        }
        return text.toString();
    }

    public JsonNode fill(Values values) {
        return root.build(
                (text, quoted) -> new UntypedText(text.fill(values), text.toString(), quoted), key -> key.fill(values));
    }

    /** Whether the key of some object has a placeholder, so that {@link #with} cannot stand for every request. */
    public boolean keysVary() {
        return keysVary;
    }

    /** The tree with other nodes in place of the values that have placeholders. */
    public JsonNode with(Function<Template, JsonNode> leaves) {
        return root.build((text, quoted) -> leaves.apply(text), Template::toString);
    }

    private Part part(JsonNode node) {
        if (node.isString()) {
            boolean quoted = !node.asString().startsWith(UNQUOTED);
            Template text = Template.of(node.asString().substring(quoted ? 0 : 1), variables, Escape.NONE);
            return text.isFixed() ? new Fixed(node) : (leaves, keys) -> leaves.apply(text, quoted);
        } else if (node.isArray()) {
            List<Part> items = node.valueStream().map(this::part).toList();
            return items.stream().allMatch(Fixed.class::isInstance)
                    ? new Fixed(node)
                    : (leaves, keys) -> {
                        ArrayNode array = JsonNodeFactory.instance.arrayNode();
                        items.forEach(item -> array.add(item.build(leaves, keys)));
                        return array;
                    };
        }
        List<Map.Entry<Template, Part>> fields = node.propertyStream()
                .map(field -> Map.entry(
                        Template.of(field.getKey().replace(UNQUOTED, ""), variables, Escape.NONE),
                        part(field.getValue())))
                .toList();
        boolean fixedKeys = fields.stream().allMatch(field -> field.getKey().isFixed());
        keysVary |= !fixedKeys;
        return fixedKeys && fields.stream().allMatch(field -> field.getValue() instanceof Fixed)
                ? new Fixed(node)
                : (leaves, keys) -> {
                    ObjectNode object = JsonNodeFactory.instance.objectNode();
                    fields.forEach(field -> object.set(
                            keys.apply(field.getKey()), field.getValue().build(leaves, keys)));
                    return object;
                };
    }
}
