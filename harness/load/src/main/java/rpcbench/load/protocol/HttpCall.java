package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;

/**
 * One HTTP request, in either version.
 *
 * @param path with its query
 */
public record HttpCall(
        String method, String path, List<Map.Entry<String, String>> headers, ByteBuffer body, ReplyCheck check) {
    /** The most of a reply that is kept for a check. */
    static final int MAX_BODY_BYTES = 16 << 20;

    static HttpCall get(Endpoint target) {
        return new HttpCall("GET", target.path(), List.of(), ByteBuffer.allocate(0), ReplyCheck.NONE);
    }

    String absolutePath() {
        return path.startsWith("/") ? path : "/" + path;
    }

    /** A Host header wins over the URL, which leaves out a port that is the scheme's own. */
    String host(Endpoint target) {
        return headers.stream()
                .filter(header -> header.getKey().equalsIgnoreCase("host"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(target.authority().replaceFirst(":" + target.scheme().defaultPort() + "$", ""));
    }

    /** Without those that the adapter writes itself. */
    Stream<Map.Entry<String, String>> ownHeaders() {
        return headers.stream()
                .filter(header ->
                        !header.getKey().matches("(?i)host|content-length|connection|transfer-encoding|keep-alive"));
    }

    boolean hasLength() {
        return body.hasRemaining() || method.matches("POST|PUT|PATCH");
    }

    /** @param reply its body, if the check reads that */
    void finish(ReplyListener replies, long id, int status, FailureKind named, long bytes, @Nullable ByteBuf reply) {
        replies.sawStatus(status);
        if (!check.statuses().test(status)) {
            if (reply != null) {
                check.show(text(reply));
            }
            replies.failed(id, named, "HTTP status " + status);
        } else if (reply == null) {
            replies.succeeded(id, bytes);
        } else {
            check.finishText(replies, id, bytes, text(reply));
        }
    }

    private static String text(ByteBuf body) {
        if (body.readableBytes() < 2 || body.getUnsignedShortLE(0) != GZIPInputStream.GZIP_MAGIC) {
            return body.toString(UTF_8);
        }
        try (InputStream in = new GZIPInputStream(new ByteBufInputStream(body))) {
            return new String(in.readNBytes(MAX_BODY_BYTES), UTF_8);
        } catch (IOException e) {
            return "damaged gzip data";
        }
    }
}
