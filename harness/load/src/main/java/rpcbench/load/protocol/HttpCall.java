package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/**
 * One HTTP request, in either version.
 *
 * @param path with its query
 * @param reader for a body that holds the reply of another protocol
 */
public record HttpCall(
        String method,
        String path,
        List<Map.Entry<String, String>> headers,
        ByteBuffer body,
        ReplyCheck check,
        @Nullable BodyReader reader) {
    /** The most of a reply that is kept for a check. */
    static final int MAX_BODY_BYTES = 16 << 20;

    private static final List<String> WRITTEN_BY_ADAPTER =
            List.of("host", "content-length", "connection", "transfer-encoding", "keep-alive");

    /** Ends a request whose HTTP status was ok. */
    interface BodyReader {
        /** Gets the reply's bytes, decompressed if they can be, and the reply as it came. */
        void finish(ReplyListener replies, long id, long bytes, ByteBuf plain, HttpBody reply);

        default boolean readsHeaders() {
            return false;
        }
    }

    /** A reply's text and its headers. */
    public record Captured(String body, List<Map.Entry<String, String>> headers) {
        public List<String> all(String header) {
            return headers.stream()
                    .filter(each -> each.getKey().equalsIgnoreCase(header))
                    .map(Map.Entry::getValue)
                    .toList();
        }
    }

    public HttpCall(
            String method, String path, List<Map.Entry<String, String>> headers, ByteBuffer body, ReplyCheck check) {
        this(method, path, headers, body, check, null);
    }

    static HttpCall get(Endpoint target) {
        return new HttpCall("GET", target.path(), List.of(), ByteBuffer.allocate(0), ReplyCheck.NONE);
    }

    String absolutePath() {
        return path.startsWith("/") ? path : "/" + path;
    }

    /** A Host header wins over the URL, which leaves out a port that is the scheme's own. */
    String host(Endpoint target) {
        for (Map.Entry<String, String> header : headers) {
            if (header.getKey().equalsIgnoreCase("host")) {
                return header.getValue();
            }
        }
        String authority = target.authority();
        return target.port() == target.scheme().defaultPort()
                ? authority.substring(0, authority.lastIndexOf(':'))
                : authority;
    }

    /** Without those that the adapter writes itself. */
    Stream<Map.Entry<String, String>> ownHeaders() {
        return headers.stream().filter(header -> !isWrittenByAdapter(header.getKey()));
    }

    static boolean isWrittenByAdapter(String header) {
        for (String name : WRITTEN_BY_ADAPTER) {
            if (name.equalsIgnoreCase(header)) {
                return true;
            }
        }
        return false;
    }

    HttpBody.Kept kept() {
        if (reader != null) {
            return reader.readsHeaders() ? HttpBody.Kept.BODY_AND_HEADERS : HttpBody.Kept.BODY;
        }
        return check.readsReply()
                ? HttpBody.Kept.BODY
                : check.readsOutcome(0) ? HttpBody.Kept.SMALL_JSON : HttpBody.Kept.NOTHING;
    }

    /** The same call, which hands its reply to the caller. It succeeds with any status below 400. */
    public HttpCall capturing(Consumer<Captured> action) {
        ReplyCheck lenient = new ReplyCheck(status -> status < 400, List.of(), Set.of(), null, null, null);
        return new HttpCall(method, path, headers, body, lenient, new BodyReader() {
            @Override
            public void finish(ReplyListener replies, long id, long bytes, ByteBuf plain, HttpBody reply) {
                action.accept(new Captured(plain.toString(reply.charset()), List.copyOf(reply.headers())));
                replies.succeeded(id, bytes);
            }

            @Override
            public boolean readsHeaders() {
                return true;
            }
        });
    }

    boolean hasLength() {
        return body.hasRemaining() || method.equals("POST") || method.equals("PUT") || method.equals("PATCH");
    }

    /** @param reply its body, if the check reads that */
    void finish(ReplyListener replies, long id, int status, FailureKind named, long bytes, @Nullable HttpBody reply) {
        replies.sawStatus(status);
        boolean ok = check.statuses().test(status);
        ByteBuf plain = null;
        String problem = "";
        try {
            plain = reply == null ? null : reply.decompressed();
        } catch (IOException e) {
            problem = "the reply cannot be decompressed: " + FailureKind.describe(e);
        }
        if (!ok) {
            if (reply != null && plain != null && check.readsReply()) {
                check.showAndCount(replies, id, plain, reply.charset());
            }
            replies.failed(id, named, "HTTP status " + status);
        } else if (reply == null) {
            replies.succeeded(id, bytes);
        } else if (reader != null) {
            reader.finish(replies, id, bytes, plain == null ? reply.bytes() : plain, reply);
        } else if (plain != null) {
            check.finishText(replies, id, bytes, plain, reply.charset());
        } else {
            check.finishUnreadable(
                    replies, id, bytes, problem.isEmpty() ? otherCompression(reply.encoding()) : problem);
        }
    }

    private static String otherCompression(String encoding) {
        return "the reply's Content-Encoding is " + encoding + (encoding.equals("br") ? " (brotli)" : "")
                + ", and only gzip and deflate can be decoded; add -H 'Accept-Encoding: gzip'";
    }
}
