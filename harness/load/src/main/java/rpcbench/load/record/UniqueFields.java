package rpcbench.load.record;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.Json;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Finds the fields that have a new value in every call, which a service may refuse when it sees one again. */
public final class UniqueFields {
    private static final int SAMPLED_CALLS = 500;
    private static final int MAX_METHODS = 100;
    private static final int MAX_FIELDS = 100;
    private static final int FEWEST_CALLS = 5;

    /** A few calls may be retries. */
    private static final double DISTINCT_SHARE = 0.9;

    private static final Pattern REQUEST_ID_NAME = Pattern.compile(
            "(?i).*((req(uest)?|msg|message|dedup\\w*)[_-]?(id|no|key|uuid)|idempoten\\w*([_-]\\w+)?|nonce(_?str)?)");

    private static final Pattern LIKE_ID = Pattern.compile("(?!\\d{4}-\\d\\d-\\d\\d|1\\d{12}$)(?=.*\\d)[\\w-]{12,64}");
    private static final Pattern PARAMETER = Pattern.compile("(?:^|[?&])([\\w.-]++)=([^&]++)");

    private final Map<String, Sample> byOutline = new LinkedHashMap<>();

    /**
     * A field that looks unique.
     *
     * @param place as {@code --replace} takes it, or for a header or an attachment its name
     * @param key where in a call it is
     * @param variable a definition for {@code --var} whose values would fit
     * @param isRequestId whether its name says that it stands for the request. Any other may be the key of what a call reads
     */
    public record Field(String method, TargetKey key, String place, String variable, boolean isRequestId) {}

    private record Place(TargetKey key, String name) {}

    private static final class Sample {
        final Map<Place, List<String>> values = new LinkedHashMap<>();
        int calls;

        void add(TargetKey key, String name, String value) {
            Place place = new Place(key, name);
            if (value.length() <= 100 && (values.size() < MAX_FIELDS || values.containsKey(place))) {
                values.computeIfAbsent(place, first -> new ArrayList<>()).add(value);
            }
        }
    }

    void add(String outline, Target call) {
        if (byOutline.size() == MAX_METHODS && !byOutline.containsKey(outline)) {
            return;
        }
        Sample sample = byOutline.computeIfAbsent(outline, first -> new Sample());
        if (sample.calls++ >= SAMPLED_CALLS) {
            return;
        }
        String data = call.find(TargetKey.DATA).orElse("").strip();
        boolean isJson = data.startsWith("{") || data.startsWith("[");
        if (isJson) {
            addJson(sample, data);
        }
        Stream.of(call.find(TargetKey.PATH).orElse(""), isJson ? "" : data)
                .flatMap(text -> PARAMETER.matcher(text).results())
                .forEach(found -> sample.add(TargetKey.DATA, "?" + found.group(1), found.group(2)));
        for (TargetKey key : List.of(TargetKey.HEADERS, TargetKey.ATTACHMENTS)) {
            call.all(key).stream()
                    .map(pair -> pair.split("\\s*[:=]\\s*", 2))
                    .filter(pair ->
                            pair.length == 2 && REQUEST_ID_NAME.matcher(pair[0]).matches())
                    .forEach(pair -> sample.add(key, pair[0], pair[1]));
        }
    }

    /** @param names the name of each outline */
    List<Field> found(Map<String, String> names) {
        List<Field> found = new ArrayList<>();
        byOutline.forEach((outline, sample) -> sample.values.forEach((place, values) -> {
            boolean named = REQUEST_ID_NAME.matcher(place.name()).matches();
            boolean distinct = Set.copyOf(values).size() >= DISTINCT_SHARE * values.size();
            if (distinct
                    && (named
                            || (values.size() >= FEWEST_CALLS
                                    && values.stream().allMatch(LIKE_ID.asMatchPredicate())))) {
                found.add(new Field(
                        requireNonNull(names.get(outline)), place.key(), place.name(), variable(values), named));
            }
        }));
        return found.stream().distinct().toList();
    }

    private static void addJson(Sample sample, String data) {
        try (JsonParser json = Json.MAPPER.createParser(data)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
                    sample.add(
                            TargetKey.DATA,
                            json.streamReadContext().pathAsPointer().toString(),
                            json.getString());
                }
            }
        } catch (JacksonException notJson) {
            // The rest of such a body has no field that could be replaced.
            return;
        }
    }

    /** Random, so that a second replay has new values too. It is about as long as the recorded values, which fit the service. */
    private static String variable(List<String> values) {
        int length = values.stream().mapToInt(String::length).max().orElse(0);
        if (length >= 36) {
            return "uuid";
        }
        int digits = Math.max(9, Math.min(18, length));
        return "random:1" + "0".repeat(digits - 1) + ".." + "9".repeat(digits);
    }
}
