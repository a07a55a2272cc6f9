package rpcbench.model.calls;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One line of a calls file: a JSON object with the keys of one method of a mix. Its data is kept exactly as it is written. */
public final class CallLine {
    /** Those that a reader looks for come first in a line. */
    private static final List<TargetKey> KEYS = Stream.concat(
                    Stream.of(TargetKey.NAME, TargetKey.METHOD, TargetKey.PATH, TargetKey.DATA),
                    Stream.of(TargetKey.values()).filter(key -> key.isOfMethod() && key != TargetKey.WEIGHT))
            .distinct()
            .toList();

    private static final Map<String, TargetKey> BY_NAME =
            KEYS.stream().collect(Collectors.toMap(TargetKey::toString, key -> key));

    private CallLine() {}

    /** Throws {@link JacksonException} if the line is not JSON. No message quotes a value, since it may be a user's data. */
    public static Target parse(String line) {
        Map<TargetKey, List<String>> options = new EnumMap<>(TargetKey.class);
        try (JsonParser json = Json.MAPPER.createParser(line)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new BadInputException(
                        "expected one JSON object on each line, such as {\"method\": \"find\", \"data\": [42]}");
            }
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                TargetKey key = key(name);
                if (json.nextToken() != JsonToken.VALUE_NULL
                        && options.put(key, key == TargetKey.DATA ? List.of(data(json, line)) : values(key, json))
                                != null) {
                    throw new BadInputException(key + " is given twice");
                }
            }
            if (!Set.of("", ",")
                    .contains(line.substring((int) json.currentLocation().getCharOffset())
                            .strip())) {
                throw new BadInputException("there is more after the call; put each call on a line of its own");
            }
        }
        options.values().removeIf(List::isEmpty);
        return new Target(options, List.of());
    }

    public static String format(Target call) {
        StringWriter line = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(line)) {
            json.writeStartObject();
            for (TargetKey key : KEYS) {
                if (!call.has(key)) {
                    continue;
                }
                String first = call.all(key).get(0);
                json.writeName(key.toString());
                if (key.isRepeatable()) {
                    json.writePOJO(call.all(key));
                } else if (key == TargetKey.DATA && isJsonOnOneLine(first)) {
                    json.writeRawValue(first);
                } else {
                    json.writeString(first);
                }
            }
            json.writeEndObject();
        }
        return line.toString();
    }

    /** The number of values in data that is a JSON array. */
    public static int arrayLength(String data) {
        try {
            return Json.MAPPER.readTree(data).size();
        } catch (JacksonException givenAsString) {
            return -1;
        }
    }

    private static boolean isJsonOnOneLine(String data) {
        if (!(data.startsWith("{") || data.startsWith("[")) || data.indexOf('\n') >= 0 || data.indexOf('\r') >= 0) {
            return false;
        }
        try (JsonParser json = Json.MAPPER.createParser(data)) {
            json.nextToken();
            return json.skipChildren().currentLocation().getCharOffset() == data.length();
        } catch (JacksonException e) {
            return false;
        }
    }

    private static TargetKey key(String name) {
        TargetKey known = BY_NAME.get(name);
        try {
            return known != null
                    ? known
                    : Objects.requireNonNull(BY_NAME.get(Words.choose(
                            name, KEYS.stream().map(TargetKey::toString).toList())));
        } catch (BadInputException e) {
            throw e.at("the key ");
        }
    }

    /** A string is the body itself, and never names a file. */
    private static String data(JsonParser json, String line) {
        if (json.currentToken().isScalarValue()) {
            return json.getString();
        }
        int start = (int) json.currentTokenLocation().getCharOffset();
        return line.substring(start, (int) json.skipChildren().currentLocation().getCharOffset());
    }

    private static List<String> values(TargetKey key, JsonParser json) {
        if (json.currentToken().isScalarValue() || !key.isRepeatable()) {
            return List.of(text(key, json));
        }
        List<String> values = new ArrayList<>();
        while (!json.nextToken().isStructEnd()) {
            String name = "";
            if (json.currentToken() == JsonToken.PROPERTY_NAME) {
                name = json.currentName() + (key == TargetKey.HEADERS ? ": " : "=");
                json.nextToken();
            }
            values.add(name + text(key, json));
        }
        return values;
    }

    private static String text(TargetKey key, JsonParser json) {
        if (!json.currentToken().isScalarValue()) {
            throw new BadInputException(
                    key + (key.isRepeatable() ? " takes a list or a map of plain values" : " takes one plain value"));
        }
        return json.getString();
    }
}
