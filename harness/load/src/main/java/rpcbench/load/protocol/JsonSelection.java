package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.FastThreadLocal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads some fields out of a JSON text as a stream, and builds nothing for the rest. It reads to the end, so that a reply
 * that is cut off or damaged is still not taken for JSON.
 */
final class JsonSelection {
    private static final ObjectReader PART =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A fixed request often gets the same reply again, and comparing its bytes costs far less than reading it. */
    private static final FastThreadLocal<LastReply> LAST = new FastThreadLocal<>() {
        @Override
        protected LastReply initialValue() {
            return new LastReply();
        }
    };

    private static final class LastReply {
        private final ByteBuf body = Unpooled.buffer(0);
        private Charset charset = UTF_8;
        private List<JsonPointer> pointers = List.of();
        private JsonNode selected = Json.MAPPER.missingNode();
    }

    private JsonSelection() {}

    /**
     * A tree in which these pointers lead to the same values as in the whole text. Missing if the text is not JSON. It may be
     * given out again, so do not change it.
     */
    static JsonNode read(ByteBuf body, Charset charset, List<JsonPointer> pointers) {
        LastReply last = LAST.get();
        if (!last.body.equals(body) || !last.charset.equals(charset) || !last.pointers.equals(pointers)) {
            last.selected = parse(body, charset, pointers);
            last.body.clear().writeBytes(body, body.readerIndex(), body.readableBytes());
            last.charset = charset;
            last.pointers = pointers;
        }
        return last.selected;
    }

    private static JsonNode parse(ByteBuf body, Charset charset, List<JsonPointer> pointers) {
        try (JsonParser json = parser(body, charset)) {
            if (json.nextToken() == null) {
                return Json.MAPPER.missingNode();
            }
            JsonNode selected = select(json, pointers);
            return json.nextToken() == null ? selected : Json.MAPPER.missingNode();
        } catch (JacksonException notJson) {
            // Bytes that the charset lacks, as from a server that names none, must not hide the fields around them.
            return Expectation.Value.of(body.toString(charset)).json();
        }
    }

    /** The named fields of an object. Any other field is true, or null if it is null. Missing if the text is not a JSON object. */
    static JsonNode top(ByteBuf body, Charset charset, Predicate<String> wanted) {
        try (JsonParser json = parser(body, charset)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return Json.MAPPER.missingNode();
            }
            ObjectNode top = Json.MAPPER.createObjectNode();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                if (json.nextToken() == JsonToken.VALUE_NULL || wanted.test(name)) {
                    top.set(name, PART.readTree(json));
                } else {
                    top.put(name, true);
                    json.skipChildren();
                }
            }
            return top;
        } catch (JacksonException notJson) {
            return Json.MAPPER.missingNode();
        }
    }

    private static JsonParser parser(ByteBuf body, Charset charset) {
        if (!charset.equals(UTF_8)) {
            return Json.MAPPER.createParser(body.toString(charset));
        }
        return body.hasArray()
                ? Json.MAPPER.createParser(body.array(), body.arrayOffset() + body.readerIndex(), body.readableBytes())
                : Json.MAPPER.createParser(ByteBufUtil.getBytes(body));
    }

    /** An array becomes an object that has the indexes of the wanted items as its names. */
    private static JsonNode select(JsonParser json, List<JsonPointer> pointers) {
        if (!json.currentToken().isStructStart() || pointers.stream().anyMatch(JsonPointer::matches)) {
            return PART.readTree(json);
        }
        ObjectNode selected = Json.MAPPER.createObjectNode();
        for (int index = 0; !json.nextToken().isStructEnd(); index++) {
            String name = json.hasToken(JsonToken.PROPERTY_NAME) ? json.currentName() : null;
            if (name != null) {
                json.nextToken();
            }
            List<JsonPointer> inside = inside(pointers, name, index);
            if (inside.isEmpty()) {
                json.skipChildren();
            } else {
                selected.set(name == null ? Integer.toString(index) : name, select(json, inside));
            }
        }
        return selected;
    }

    /** What remains of the pointers that lead into a field, or if there is no name, into an item. */
    private static List<JsonPointer> inside(List<JsonPointer> pointers, @Nullable String name, int index) {
        List<JsonPointer> inside = new ArrayList<>(0);
        for (JsonPointer pointer : pointers) {
            JsonPointer rest = name == null ? pointer.matchElement(index) : pointer.matchProperty(name);
            if (rest != null) {
                inside.add(rest);
            }
        }
        return inside;
    }
}
