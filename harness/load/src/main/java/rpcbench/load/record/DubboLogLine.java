package rpcbench.load.record;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** A line of Dubbo's access log, in the format of 2.6, 2.7 or 3, with whatever a logger puts before and after it. */
final class DubboLogLine {
    private static final Pattern LINE = Pattern.compile(
            "\\[(?<day>\\d{4}-\\d\\d-\\d\\d) (?<time>\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)](?: -> \\[[^]]*+])?\\s++\\S++ -> (?<provider>\\S++) -\\s++"
                    + "(?:(?<group>[^\\s/]++)/)?(?<service>[\\p{L}\\d_$.]++)(?::(?<version>\\S*+))?\\s++"
                    + "(?<method>[\\p{L}\\d_$]++)\\((?<types>[^)]*+)\\)\\s*+");

    /** fastjson writes the numeric keys of a map without quotes. */
    static final ObjectReader ARGUMENTS = Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private DubboLogLine() {}

    /** Empty if it is another kind of line. */
    static Optional<LoggedCall> read(String line, RecordedApi api) {
        Matcher found = LINE.matcher(line);
        if (!line.contains(" -> ") || !found.find()) {
            return Optional.empty();
        }
        String method = found.group("method");
        List<String> types = Stream.of(found.group("types").split(","))
                .map(String::strip)
                .filter(type -> !type.isEmpty())
                .toList();
        Map<String, String> attachments = new HashMap<>();
        Stream.of("group", "version")
                .forEach(part -> attachments.put(part, Objects.requireNonNullElse(found.group(part), "")));
        JsonNode arguments =
                types.isEmpty() ? Json.MAPPER.createArrayNode() : arguments(method, line.substring(found.end()));
        return Optional.of(new LoggedCall(
                api.withoutComputedFields(DubboCalls.of(found.group("service"), method, types, arguments, attachments)),
                Instant.parse(found.group("day") + "T" + found.group("time") + "Z"),
                "dubbo://" + found.group("provider")));
    }

    private static JsonNode arguments(String method, String text) {
        try {
            JsonNode arguments = text.startsWith("[") ? ARGUMENTS.readTree(text) : Json.MAPPER.missingNode();
            if (arguments.findValue("$ref") != null) {
                throw new NotReplayable(method + ": the log has a $ref in place of an object");
            }
            return arguments;
        } catch (JacksonException e) {
            throw new NotReplayable(method + ": its arguments are cut off, or are not JSON");
        }
    }
}
