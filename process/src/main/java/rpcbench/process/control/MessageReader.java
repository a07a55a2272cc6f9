package rpcbench.process.control;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.LineReader;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

/** Reads what a {@link MessageWriter} wrote, from a stream that may also hold other text. */
final class MessageReader implements Closeable {
    /** A calls file or a CSV file comes as one string, which may be longer than Jackson allows by default. */
    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    private final LineReader lines;
    private final Consumer<String> otherText;
    private final Map<String, StringBuilder> unfinished = new HashMap<>();

    MessageReader(InputStream in, Consumer<String> otherText) {
        lines = new LineReader(in);
        this.otherText = otherText;
    }

    /** Blocks until a message is complete. Null at the end of the stream. */
    @Nullable
    Message next() throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            int mark = line.indexOf(MessageWriter.MARK);
            if (mark != 0) {
                otherText.accept(mark < 0 ? line : line.substring(0, mark));
            }
            String json = mark < 0 ? null : join(line.substring(mark + MessageWriter.MARK.length()));
            if (json != null) {
                return MAPPER.readValue(json, Message.class);
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    /** The whole message, or null while parts of it are still to come. */
    private @Nullable String join(String text) {
        int space = text.indexOf(' ');
        if (space < 1 || (text.charAt(0) != MessageWriter.MORE_FOLLOWS && text.charAt(0) != MessageWriter.LAST_PART)) {
            return text;
        }
        String id = text.substring(1, space);
        StringBuilder json =
                unfinished.computeIfAbsent(id, first -> new StringBuilder()).append(text, space + 1, text.length());
        if (text.charAt(0) == MessageWriter.MORE_FOLLOWS) {
            return null;
        }
        unfinished.remove(id);
        return json.toString();
    }
}
