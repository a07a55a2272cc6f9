package rpcbench.model.calls;

import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.model.service.Placeholders;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;

/** One {@code --replace}: another value for a field of each call that has that field. The rest of the call stays as it is. */
final class Replacement {
    private static final Pattern SYNTAX = Pattern.compile("(?s)(?:([^/?=][^=]*?)\\s*:\\s*)?([/?][^=]*?)\\s*=\\s*(.*)");
    private static final Pattern LITERAL = Pattern.compile("(?s)-?\\d+(\\.\\d+)?|true|false|null|[\\[{\"].*");

    private final String typed;
    private final String method;
    private final String field;
    private final String value;
    private final JsonPointer pointer;
    private final Pattern parameter;

    Replacement(String typed) {
        Matcher parts = SYNTAX.matcher(typed.strip());
        if (!parts.matches()) {
            throw new BadInputException("replace " + Words.quote(typed)
                    + " is not /json/pointer=VALUE or ?parameter=VALUE, such as /0/requestId={{id}}");
        }
        this.typed = typed;
        method = parts.group(1) == null ? "" : parts.group(1);
        field = parts.group(2);
        value = parts.group(3);
        pointer = field.startsWith("/") ? JsonPointer.compile(field) : JsonPointer.empty();
        parameter = Pattern.compile("((?:^|[?&])" + Pattern.quote(field.substring(1)) + "=)[^&]*");
    }

    /** The call itself if it has no such field. */
    Target applyTo(Target call, String name) {
        return method.isEmpty() || CallNames.matches(method, name)
                ? call.map((key, text) -> {
                    if (field.startsWith("?")) {
                        return key == TargetKey.PATH || (key == TargetKey.DATA && !isJson(text))
                                ? inParameters(text)
                                : text;
                    }
                    return key == TargetKey.DATA && isJson(text) ? inJson(text) : text;
                })
                : call;
    }

    /** The same with a value that no call has, to find the calls that have the field. */
    Replacement withUnknownValue() {
        return new Replacement((method.isEmpty() ? "" : method + ":") + field + "=" + UUID.randomUUID());
    }

    List<String> variables() {
        return Placeholders.PATTERN
                .matcher(value)
                .results()
                .map(found -> found.group(1).strip())
                .toList();
    }

    private static boolean isJson(String data) {
        String text = data.stripLeading();
        return text.startsWith("{") || text.startsWith("[");
    }

    private String inParameters(String text) {
        return parameter.matcher(text).replaceAll("$1" + Matcher.quoteReplacement(value));
    }

    /** A string stays a string. An earlier replacement may have left a placeholder without quotes, which JSON does not allow. */
    private String inJson(String data) {
        String readable = data.contains("{{")
                ? Placeholders.PATTERN
                        .matcher(data)
                        .replaceAll(found -> "1".repeat(found.group().length()))
                : data;
        try (JsonParser json = Json.MAPPER.createParser(readable)) {
            json.nextToken();
            for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
                if (!enter(json, rest)) {
                    return data;
                }
            }
            boolean wasText = json.currentToken() == JsonToken.VALUE_STRING;
            int start = (int) json.currentTokenLocation().getCharOffset();
            int end = json.currentToken().isNumeric()
                            || json.currentToken().isBoolean()
                            || json.currentToken() == JsonToken.VALUE_NULL
                    ? start + json.getString().length()
                    : endOfValue(json);
            boolean bare = !wasText
                    && (LITERAL.matcher(value).matches()
                            || Placeholders.PATTERN.matcher(value).matches());
            return data.substring(0, start)
                    + (bare ? value : Json.MAPPER.writeValueAsString(value))
                    + data.substring(end);
        } catch (JacksonException notJson) {
            return data;
        }
    }

    private static int endOfValue(JsonParser json) {
        json.skipChildren().finishToken();
        return (int) json.currentLocation().getCharOffset();
    }

    /** Moves from the start of an object or an array to the value that the pointer's first step names. */
    private static boolean enter(JsonParser json, JsonPointer step) {
        if (!json.currentToken().isStructStart()) {
            return false;
        }
        for (int index = 0; !json.nextToken().isStructEnd(); index++) {
            boolean named = json.currentToken() == JsonToken.PROPERTY_NAME;
            if (named) {
                json.nextToken();
            }
            if (named ? step.matchesProperty(json.currentName()) : step.matchesElement(index)) {
                return true;
            }
            json.skipChildren();
        }
        return false;
    }

    @Override
    public String toString() {
        return typed;
    }
}
