package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.variables.JsonTemplate;
import rpcbench.load.variables.Values;
import rpcbench.model.file.TextFile;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/**
 * One request as the user wrote it.
 *
 * @param method the options that hold for it
 * @param place where its data came from, for messages
 * @param data absent if none was given
 * @param filled absent if it has no variable. Otherwise this is only one example, and {@link RequestEncoding} makes the rest
 */
record RequestSpec(
        Target method,
        String place,
        @Nullable ByteBuffer data,
        ReplyCheck check,
        @Nullable Filled filled) {
    static final ObjectReader STRICT = Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    static final ObjectReader EXACT = STRICT.with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\t]]");

    /** The template that a request was made from, and the values that it was given. */
    record Filled(RequestTemplate template, Values values) {}

    RequestSpec(Target method, String place, @Nullable ByteBuffer data, ReplyCheck check) {
        this(method, place, data, check, null);
    }

    /** Whether a variable makes it differ from all earlier requests. */
    boolean isAlwaysNew() {
        return filled != null && filled.template().isAlwaysNew();
    }

    /** Reads its data as JSON, and says where that came from if it is refused. */
    <T> T fromJson(String absent, Function<JsonNode, T> reader) {
        return read(STRICT, absent, reader);
    }

    /** The same, with every digit of each decimal. */
    <T> T fromExactJson(String absent, Function<JsonNode, T> reader) {
        return read(EXACT, absent, reader);
    }

    private <T> T read(ObjectReader json, String absent, Function<JsonNode, T> reader) {
        try {
            JsonTemplate template = filled == null ? null : filled.template().json(json);
            if (filled != null && template != null) {
                return reader.apply(template.fill(filled.values()));
            }
            return reader.apply(json.readTree(data == null ? absent : text(Unpooled.wrappedBuffer(data))));
        } catch (JacksonException e) {
            throw new BadInputException(place + ": this is not one JSON value: "
                    + e.getOriginalMessage().replaceFirst("(?s) \\((start marker|bound as).*", "")
                    + (place.equals("data") || place.matches(".*:\\d+")
                            ? ""
                            : "; a file with a request on each line must end in .jsonl")
                    + sampleHint());
        } catch (BadInputException e) {
            throw new BadInputException(place + ": " + e.getMessage() + sampleHint());
        }
    }

    /** Only where the data is wrong as it is written, and not in one row or at the end of a range. */
    private String sampleHint() {
        boolean asWritten = filled == null
                || (filled.values().number() == 0 && filled.values().pick() == Values.Pick.USUAL);
        return asWritten && !method.has(TargetKey.JAR)
                ? "; for sample data, run rpcbench methods with "
                        + (method.isGeneric() ? "--api-jar" : "the same URL, files") + " and --method"
                : "";
    }

    /** A calls file has a million small texts, and a reader for each would cost more than the rest of its encoding. */
    private static String text(ByteBuf data) {
        boolean isPlain = data.isReadable() && data.getByte(0) > 0 && ByteBufUtil.isText(data, UTF_8);
        return isPlain ? data.toString(UTF_8) : TextFile.decode("it", ByteBufUtil.getBytes(data));
    }

    /** A value stays out of every message, since it may be a credential. */
    List<Map.Entry<String, String>> pairs(TargetKey key, String separator) {
        return pairs(key, method.all(key), separator);
    }

    static List<Map.Entry<String, String>> pairs(TargetKey key, List<String> values, String separator) {
        return values.stream()
                .map(typed -> {
                    String[] parts = typed.strip().split(separator, 2);
                    if (parts.length < 2
                            || !NAME.matcher(parts[0].strip()).matches()
                            || CONTROL.matcher(parts[1]).find()) {
                        throw new BadInputException(
                                "one of the " + key + " is not NAME" + separator + "VALUE on one line");
                    }
                    return Map.entry(parts[0].strip(), parts[1].strip());
                })
                .toList();
    }
}
