package rpcbench.load.record;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.model.service.Target;

/** A line in the common or the combined format of nginx, Apache and Tomcat. */
final class WebLogLine {
    private static final Pattern LINE = Pattern.compile(
            "\\[(?<time>[^\\[\\]]{8,40}+)]\\s++(?:[^\\s\"]++\\s++){0,3}\"(?<request>(?:[^\"\\\\]++|\\\\.)*+)\"\\s++(?<status>\\d{3})(?!\\d)");

    private static final Pattern REQUEST = Pattern.compile("(\\S+) (\\S+)( HTTP/[\\d.]+)?");
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[d/MMM/uuuu:HH:mm:ss[.SSS] Z][uuuu-MM-dd'T'HH:mm:ss[.SSS]XXX]")
            .toFormatter(Locale.ENGLISH);

    private WebLogLine() {}

    /** Empty if it is another kind of line. */
    static Optional<LoggedCall> read(String line) {
        Matcher found = LINE.matcher(line);
        if (!found.find()) {
            return Optional.empty();
        }
        Matcher request = REQUEST.matcher(found.group("request"));
        if (!request.matches()) {
            throw new NotReplayable("not a request for a path");
        }
        String method = request.group(1);
        // A log escapes quotes, backslashes and the bytes that are not ASCII.
        String target =
                request.group(2).replaceAll("\\\\x(\\p{XDigit}{2})", "%$1").replaceAll("\\\\([\"\\\\])", "$1");
        int status = Integer.parseInt(found.group("status"));
        if (HttpCalls.needsBody(method)) {
            throw new NotReplayable(HttpCalls.name(method, target) + ": the log does not have its body");
        } else if (status == 101) {
            throw new NotReplayable("opens a WebSocket");
        }
        Target call = HttpCalls.answered(HttpCalls.request(method, target, List.of(), new byte[0]), status);
        return Optional.of(new LoggedCall(call, time(found.group("time")), "http://127.0.0.1:8080"));
    }

    /** Only the rate needs the time, so a line with another spelling of it is still a call. */
    static @Nullable Instant time(String text) {
        try {
            return TIME.parse(text, Instant::from);
        } catch (DateTimeException e) {
            return null;
        }
    }
}
