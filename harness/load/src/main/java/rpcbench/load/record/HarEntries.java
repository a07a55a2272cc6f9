package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Reader;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;
import rpcbench.core.Json;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** The requests in a browser's HAR file. It reads one entry at a time, since a file holds every reply too. */
final class HarEntries {
    private static final Pattern ORIGIN = Pattern.compile("(?i)https?://(?:[^/?#@]*@)?[^/?#]+");

    private HarEntries() {}

    /** Returns false if the file is cut off. */
    static boolean forEach(Reader text, ObjIntConsumer<JsonNode> action) {
        ObjectReader reader = Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser json = reader.createParser(text)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_ARRAY
                        && json.streamReadContext().pathAsPointer().toString().equals("/log/entries")) {
                    for (int number = 1; json.nextToken() == JsonToken.START_OBJECT; number++) {
                        action.accept(reader.readTree(json), number);
                    }
                }
            }
            return true;
        } catch (StreamReadException e) {
            return false;
        }
    }

    /** The scheme, host and port of its request, or an empty text if it is no HTTP request. */
    static String origin(JsonNode entry) {
        Matcher origin = ORIGIN.matcher(entry.at("/request/url").asString(""));
        return origin.lookingAt() ? origin.group().replaceFirst("//.*@", "//").toLowerCase(Locale.ROOT) : "";
    }

    static LoggedCall call(JsonNode entry) {
        JsonNode request = entry.path("request");
        String method = request.path("method").asString("").toUpperCase(Locale.ROOT);
        String url = request.path("url").asString("").replaceFirst("(?s)#.*", "");
        List<Map.Entry<String, String>> headers = new ArrayList<>(pairs(request.path("headers")));
        JsonNode posted = request.path("postData");
        String type = posted.path("mimeType").asString("");
        if (!type.isEmpty() && header(headers, "content-type").isEmpty()) {
            headers.add(Map.entry("Content-Type", type));
        }
        byte[] body = body(posted, type);
        // A browser leaves out an uploaded file, and may leave out any body that is large or is not text.
        long sent = header(headers, "content-length")
                .map(length -> NumberUtils.toLong(length.strip()))
                .orElse(request.path("bodySize").asLong(-1));
        boolean fromParameters = !posted.hasNonNull("text") && body.length > 0;
        if ((sent > 0 && sent != body.length && !fromParameters) || (sent < 0 && body.length == 0 && !type.isEmpty())) {
            throw new NotReplayable(HttpCalls.name(method, url) + ": the file does not have its whole body");
        }
        return new LoggedCall(
                HttpCalls.answered(
                        HttpCalls.request(method, url, headers, body),
                        entry.at("/response/status").asInt(0)),
                WebLogLine.time(entry.path("startedDateTime").asString("")),
                origin(entry));
    }

    private static byte[] body(JsonNode posted, String type) {
        String text = posted.path("text").asString("");
        if (text.isEmpty() && type.startsWith("application/x-www-form-urlencoded")) {
            text = pairs(posted.path("params")).stream()
                    .map(pair ->
                            URLEncoder.encode(pair.getKey(), UTF_8) + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
                    .collect(Collectors.joining("&"));
        }
        return text.getBytes(UTF_8);
    }

    private static List<Map.Entry<String, String>> pairs(JsonNode list) {
        return list.valueStream()
                .map(pair -> Map.entry(
                        pair.path("name").asString(""), pair.path("value").asString("")))
                .toList();
    }

    private static Optional<String> header(List<Map.Entry<String, String>> headers, String name) {
        return headers.stream()
                .filter(header -> header.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
