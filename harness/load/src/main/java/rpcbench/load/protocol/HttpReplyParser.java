package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;

/**
 * Finds where each HTTP/1.x reply ends, and the few facts that the generator needs of it. Unlike a general decoder it
 * makes no objects, and keeps no body unless asked.
 */
final class HttpReplyParser {
    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final byte[] VERSION = ascii("http/1.");
    private static final byte[] CONTENT_LENGTH = ascii("content-length:");
    private static final byte[] TRANSFER_ENCODING = ascii("transfer-encoding:");
    private static final byte[] CONTENT_ENCODING = ascii("content-encoding:");
    private static final byte[] CONTENT_TYPE = ascii("content-type:");
    private static final byte[] CONNECTION = ascii("connection:");
    private static final byte[] FAILURE = ascii(FailureKind.HEADER + ":");
    private static final byte[] CLOSE = ascii("close");
    private static final byte[] KEEP_ALIVE = ascii("keep-alive");
    private static final byte[] JSON = ascii("json");
    private static final byte[] CHUNKED = ascii("chunked");

    private enum State {
        STATUS,
        HEADERS,
        BODY,
        CHUNK_SIZE,
        CHUNK,
        CHUNK_END,
        TRAILERS,
        UNTIL_CLOSE
    }

    private State state = State.STATUS;
    private int status;
    private long remaining;
    private long bytes;
    private boolean chunked;
    private boolean closes;
    private FailureKind namedFailure = FailureKind.STATUS;

    private String encoding = "";
    private String contentType = "";
    private boolean headOnly;
    private HttpBody.Kept kept = HttpBody.Kept.NOTHING;
    private boolean keepsBody;
    private final ByteBuf body = UnpooledByteBufAllocator.DEFAULT.heapBuffer(0);
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();

    /** Says what the reply being read answers: a HEAD request's has no body, whatever its headers say. */
    void expect(boolean head, HttpBody.Kept wanted) {
        headOnly = head;
        kept = wanted;
    }

    /** The body of the last reply, if it was kept. */
    @Nullable
    HttpBody reply() {
        return keepsBody ? new HttpBody(body, encoding, contentType, headers) : null;
    }

    /** Consumes bytes up to the end of the next reply, and says whether it got there. */
    boolean advance(ByteBuf in) {
        while (in.isReadable()) {
            boolean inBody = state == State.BODY || state == State.CHUNK || state == State.UNTIL_CLOSE;
            if (inBody) {
                if (skipBody(in)) {
                    return true;
                }
                continue;
            }
            int start = in.readerIndex();
            int newline = in.indexOf(start, in.writerIndex(), (byte) '\n');
            if (newline < 0) {
                require(in.readableBytes() <= MAX_LINE_BYTES, "a line of the reply is longer than 64k");
                return false;
            }
            boolean done = line(in, start, newline > start && in.getByte(newline - 1) == '\r' ? newline - 1 : newline);
            bytes += newline + 1 - start;
            in.readerIndex(newline + 1);
            if (done) {
                state = State.STATUS;
                return true;
            }
        }
        return false;
    }

    /** Whether the reply being read has no length, so that closing the connection completes it. */
    boolean endsWithConnection() {
        return state == State.UNTIL_CLOSE;
    }

    int status() {
        return status;
    }

    long bytes() {
        return bytes;
    }

    boolean closes() {
        return closes;
    }

    /** The kind that a consumer named, and otherwise {@code status}. */
    FailureKind namedFailure() {
        return namedFailure;
    }

    private boolean skipBody(ByteBuf in) {
        int skipped = state == State.UNTIL_CLOSE ? in.readableBytes() : (int) Math.min(remaining, in.readableBytes());
        keepsBody &= kept != HttpBody.Kept.SMALL_JSON
                || body.readableBytes() + Math.max(skipped, remaining) <= ReplyOutcome.MAX_REPLY_BYTES;
        if (keepsBody) {
            require(body.readableBytes() + skipped <= HttpCall.MAX_BODY_BYTES, "the reply is past the limit of 16m");
            body.writeBytes(in, in.readerIndex(), skipped);
        }
        in.skipBytes(skipped);
        bytes += skipped;
        remaining -= skipped;
        if (remaining != 0 || state == State.UNTIL_CLOSE) {
            return false;
        }
        state = state == State.BODY ? State.STATUS : State.CHUNK_END;
        return state == State.STATUS;
    }

    private boolean line(ByteBuf in, int start, int end) {
        switch (state) {
            case STATUS -> statusLine(in, start, end);
            case HEADERS -> {
                if (start == end) {
                    return endOfHeaders();
                }
                header(in, start, end);
            }
            case CHUNK_SIZE -> {
                remaining = number(in, start, end, 16);
                state = remaining == 0 ? State.TRAILERS : State.CHUNK;
            }
            case CHUNK_END -> {
                require(start == end, "a chunk is longer than it said");
                state = State.CHUNK_SIZE;
            }
            default -> {
                return start == end;
            }
        }
        return false;
    }

    private void statusLine(ByteBuf in, int start, int end) {
        require(startsWith(in, start, end, VERSION) && end - start >= 12, "the reply is not HTTP/1.x");
        status = (int) number(in, start + 9, start + 12, 10);
        closes = in.getByte(start + VERSION.length) == '0';
        remaining = -1;
        bytes = 0;
        chunked = false;
        namedFailure = FailureKind.STATUS;
        state = State.HEADERS;
        keepsBody = kept == HttpBody.Kept.BODY || kept == HttpBody.Kept.BODY_AND_HEADERS;
        body.clear();
        headers.clear();
        contentType = "";
        encoding = "";
    }

    private void header(ByteBuf in, int start, int end) {
        if (kept == HttpBody.Kept.BODY_AND_HEADERS) {
            String[] parts = in.toString(start, end - start, UTF_8).split(":", 2);
            headers.add(Map.entry(parts[0], parts[parts.length - 1].strip()));
        }
        // Most headers are of no interest, and their first letter shows it.
        int first = in.getByte(start) | 0x20;
        if (first != CONNECTION[0] && first != TRANSFER_ENCODING[0] && first != FAILURE[0]) {
            return;
        }
        if (startsWith(in, start, end, CONTENT_LENGTH)) {
            remaining = number(in, start + CONTENT_LENGTH.length, end, 10);
        } else if (startsWith(in, start, end, CONNECTION)) {
            int value = start + CONNECTION.length;
            closes = contains(in, value, end, CLOSE) || (closes && !contains(in, value, end, KEEP_ALIVE));
        } else if (startsWith(in, start, end, TRANSFER_ENCODING)) {
            chunked = contains(in, start + TRANSFER_ENCODING.length, end, CHUNKED);
        } else if (kept != HttpBody.Kept.NOTHING && startsWith(in, start, end, CONTENT_ENCODING)) {
            int value = start + CONTENT_ENCODING.length;
            encoding = in.toString(value, end - value, US_ASCII).strip();
        } else if (kept != HttpBody.Kept.NOTHING && startsWith(in, start, end, CONTENT_TYPE)) {
            int value = start + CONTENT_TYPE.length;
            keepsBody = keepsBody || contains(in, value, end, JSON);
            contentType = keepsBody ? in.toString(value, end - value, US_ASCII) : "";
        } else if (startsWith(in, start, end, FAILURE)) {
            String named = in.toString(start + FAILURE.length, end - start - FAILURE.length, US_ASCII)
                    .strip();
            namedFailure = Arrays.stream(FailureKind.values())
                    .filter(kind -> kind.toString().equals(named))
                    .findFirst()
                    .orElse(FailureKind.STATUS);
        }
    }

    private boolean endOfHeaders() {
        if (status / 100 == 1) {
            state = State.STATUS;
            return false;
        }
        if (headOnly || status == 204 || status == 304 || (remaining == 0 && !chunked)) {
            return true;
        }
        state = chunked ? State.CHUNK_SIZE : remaining > 0 ? State.BODY : State.UNTIL_CLOSE;
        closes |= state == State.UNTIL_CLOSE;
        return false;
    }

    private static long number(ByteBuf in, int start, int end, int radix) {
        long value = 0;
        int digits = 0;
        for (int i = start; i < end && in.getByte(i) != ';'; i++) {
            byte next = in.getByte(i);
            if (next != ' ' && next != '\t') {
                int digit = Character.digit(next, radix);
                require(digit >= 0 && ++digits <= 15, "a length or status in the reply is not a number");
                value = value * radix + digit;
            }
        }
        require(digits > 0, "a length or status in the reply is missing");
        return value;
    }

    private static boolean contains(ByteBuf in, int start, int end, byte[] word) {
        for (int i = start; i + word.length <= end; i++) {
            if (startsWith(in, i, end, word)) {
                return true;
            }
        }
        return false;
    }

    /** Ignores letter case. The word is in lower case, and its other characters already have that bit set. */
    private static boolean startsWith(ByteBuf in, int start, int end, byte[] word) {
        if (end - start < word.length) {
            return false;
        }
        for (int i = 0; i < word.length; i++) {
            if ((in.getByte(start + i) | 0x20) != word[i]) {
                return false;
            }
        }
        return true;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new BrokenReply(FailureKind.BAD_REPLY, otherwise);
        }
    }

    private static byte[] ascii(String text) {
        return text.toLowerCase(Locale.ROOT).getBytes(US_ASCII);
    }
}
