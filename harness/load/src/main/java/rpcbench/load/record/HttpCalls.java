package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rpcbench.model.calls.CallNames;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** Makes the line of a calls file for an HTTP request, wherever it was seen. */
final class HttpCalls {
    /** They belong to one connection, or to the address that the request was sent to. */
    private static final Pattern NOT_REPLAYED = Pattern.compile(
            "(?i):.*|host|content-length|connection|proxy-connection|keep-alive|transfer-encoding|te|trailer|upgrade|http2-settings|expect");

    private static final Pattern HEADER = Pattern.compile("[\\w!#$%&'*+.^`|~-]+(;|: [\\P{Cntrl}\\t]*)");

    private static final Pattern ORIGIN = Pattern.compile("(?i)^https?://[^/?#]*/?");
    private static final Pattern METHOD_AND_PATH = Pattern.compile("(?!CONNECT )[A-Z-]+ /[^\\s\\p{Cntrl}]*");

    private HttpCalls() {}

    /** @param target a path with its query, or a whole URL */
    static Target request(String method, String target, List<Map.Entry<String, String>> headers, byte[] body) {
        String path = ORIGIN.matcher(target).replaceFirst("/");
        if (!METHOD_AND_PATH.matcher(method + " " + path).matches()) {
            throw new NotReplayable("not a request for a path");
        }
        Map<TargetKey, List<String>> options = new EnumMap<>(TargetKey.class);
        options.put(TargetKey.METHOD, List.of(method));
        options.put(TargetKey.PATH, List.of(path));
        List<String> kept = new ArrayList<>();
        for (Map.Entry<String, String> header : headers) {
            if (header.getKey().equalsIgnoreCase("upgrade") && header.getValue().equalsIgnoreCase("websocket")) {
                throw new NotReplayable("opens a WebSocket");
            } else if (!NOT_REPLAYED.matcher(header.getKey()).matches()) {
                kept.add(header.getKey()
                        + (header.getValue().isBlank()
                                ? ";"
                                : ": " + header.getValue().strip()));
            }
        }
        if (!kept.stream().allMatch(HEADER.asMatchPredicate())) {
            throw new NotReplayable("has a header that is not valid");
        }
        if (body.length > 0) {
            boolean isText = ByteBufUtil.isText(Unpooled.wrappedBuffer(body), UTF_8);
            options.put(
                    isText ? TargetKey.DATA : TargetKey.DATA_BASE64,
                    List.of(
                            isText
                                    ? new String(body, UTF_8)
                                    : Base64.getEncoder().encodeToString(body)));
            if (!isText && CredentialVariables.areIn(new String(body, ISO_8859_1))) {
                throw new NotReplayable(name(method, path) + ": a credential is inside a body that is not text");
            } else if (headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase("content-type"))) {
                // Without this, a replay would add one.
                kept.add("Content-Type:");
            }
        }
        return new Target(options, List.of()).with(TargetKey.HEADERS, kept);
    }

    /** A redirect or a refusal that the real caller got is no failure when it comes again. */
    static Target answered(Target call, int status) {
        return status >= 300 && status < 500 && status != 429
                ? call.with(TargetKey.EXPECT_STATUS, List.of("2xx", Integer.toString(status)))
                : call;
    }

    static boolean needsBody(String method) {
        return List.of("POST", "PUT", "PATCH").contains(method);
    }

    /** Such as "POST /orders/{id}". */
    static String name(String method, String target) {
        return CallNames.outline(request(method, target, List.of(), new byte[0]));
    }
}
