package rpcbench.load.record;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.model.file.TextFile;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Records the calls that access logs and HAR files tell of. */
public final class LogFiles {
    private static final Pattern HAR = Pattern.compile("\\s*\\{\\s*\"log\"\\s*:\\s*\\{");
    private static final int HAR_START_CHARS = 200;

    private final Recording recording;
    private final RecordedApi api;
    private final @Nullable String host;
    private @Nullable String server;

    /** @param host the one whose requests are wanted from a HAR file; by default, the one that has the most */
    public LogFiles(Recording recording, RecordedApi api, @Nullable String host) {
        this.recording = recording;
        this.api = api;
        this.host = host;
    }

    /** Where the first call went. */
    public Optional<String> server() {
        return Optional.ofNullable(server).map(url -> url.replaceFirst("\\[?::ffff:([\\d.]+)]?", "$1"));
    }

    public void read(Path file) {
        try (BufferedReader text = open(file)) {
            char[] start = new char[HAR_START_CHARS];
            text.mark(HAR_START_CHARS);
            boolean isHar =
                    HAR.matcher(new String(start, 0, IOUtils.read(text, start))).lookingAt();
            text.reset();
            if (isHar) {
                readHar(file, text);
            } else {
                readLines(file, text);
            }
        } catch (EOFException e) {
            recording.leaveOut("the end of the file is cut off", 1, file.toString());
        } catch (IOException | JacksonIOException e) {
            throw new BadInputException(
                    file + ": cannot be read: " + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
        }
    }

    private static BufferedReader open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        return TextFile.lenientReader(file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes);
    }

    private void readLines(Path file, BufferedReader text) throws IOException {
        long number = 0;
        for (String line = text.readLine();
                line != null && recording.limitReached().isEmpty();
                line = text.readLine()) {
            number++;
            if (!line.isBlank()) {
                String whole = line;
                add(file + ":" + number, () -> call(whole));
            }
        }
    }

    private LoggedCall call(String line) {
        LoggedCall found = messages(line)
                .flatMap(text -> DubboLogLine.read(text, api).or(() -> WebLogLine.read(text)).stream())
                .findFirst()
                .orElseThrow(() -> new NotReplayable("not a whole line of an access log"));
        if (line.indexOf('\ufffd') >= 0 && found.call().options().toString().indexOf('\ufffd') >= 0) {
            throw new NotReplayable("not in UTF-8; save the log as UTF-8");
        }
        return found;
    }

    /** A logger that writes JSON, as Docker does, has the line in one of its strings. */
    private static Stream<String> messages(String line) {
        try {
            return line.startsWith("{")
                    ? Json.MAPPER
                            .readTree(line)
                            .valueStream()
                            .filter(JsonNode::isString)
                            .map(JsonNode::asString)
                    : Stream.of(line);
        } catch (JacksonException e) {
            return Stream.of(line);
        }
    }

    private void readHar(Path file, BufferedReader text) {
        record Entry(JsonNode request, int number) {}
        List<Entry> entries = new ArrayList<>();
        boolean whole = HarEntries.forEach(text, (entry, number) -> {
            if (entry.path("response") instanceof ObjectNode response) {
                response.retain("status");
            }
            entries.add(new Entry(((ObjectNode) entry).retain("request", "response", "startedDateTime"), number));
        });
        if (!whole) {
            recording.leaveOut(
                    "the rest of the file is cut off, or is not JSON", 1, file + ", entry " + (entries.size() + 1));
        }
        String wanted = wantedOrigin(
                file,
                entries.stream()
                        .map(entry -> HarEntries.origin(entry.request()))
                        .toList());
        for (Entry entry : entries) {
            add(file + ", entry " + entry.number(), () -> {
                String origin = HarEntries.origin(entry.request());
                if (origin.isEmpty() || !origin.equals(wanted)) {
                    throw new NotReplayable(
                            origin.isEmpty()
                                    ? "not an HTTP request"
                                    : "went to " + origin + "; choose that host with --host");
                }
                return HarEntries.call(entry.request());
            });
        }
    }

    private String wantedOrigin(Path file, List<String> origins) {
        Map<String, Long> counts = origins.stream()
                .filter(origin -> !origin.isEmpty())
                .collect(Collectors.groupingBy(origin -> origin, LinkedHashMap::new, Collectors.counting()));
        Optional<String> wanted = counts.entrySet().stream()
                .filter(origin ->
                        host == null || origin.getKey().matches("(?i)(.*//)?" + Pattern.quote(host) + "(:\\d+)?"))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
        if (host != null && wanted.isEmpty()) {
            throw new BadInputException("%s: no request went to %s; it has: %s"
                    .formatted(file, Words.quote(host), String.join(", ", counts.keySet())));
        }
        return wanted.orElse("");
    }

    private void add(String place, Supplier<LoggedCall> reader) {
        try {
            LoggedCall logged = reader.get();
            String scheme = logged.server().substring(0, "http".length());
            if (server != null && !server.startsWith(scheme)) {
                throw new NotReplayable("in another protocol than the first call; record each protocol by itself");
            }
            server = Objects.requireNonNullElse(server, logged.server());
            recording.add(logged.call(), logged.time());
        } catch (NotReplayable e) {
            recording.leaveOut(String.valueOf(e.getMessage()), 1, place);
        } catch (DateTimeException e) {
            recording.leaveOut("not a whole line of an access log", 1, place);
        }
    }
}
