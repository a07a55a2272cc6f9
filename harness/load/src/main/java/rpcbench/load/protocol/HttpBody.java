package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The body of a reply, with the headers that say how to read it. A header that is absent is empty.
 *
 * @param encoding its Content-Encoding, or for gRPC its grpc-encoding
 * @param headers all of them, if they were kept
 */
record HttpBody(ByteBuf bytes, String encoding, String contentType, List<Map.Entry<String, String>> headers) {
    /** How much of a reply is kept. */
    enum Kept {
        NOTHING,
        /** The body, if it is JSON and small enough to be searched for a {@link ReplyOutcome}. */
        SMALL_JSON,
        BODY,
        BODY_AND_HEADERS
    }

    private static final Pattern OTHER_COMPRESSION =
            Pattern.compile("(?i)\\b(br|zstd|compress|dcb|dcz|snappy|bzip2|lz4)\\b");

    /** The one that its Content-Type names, and otherwise UTF-8. */
    Charset charset() {
        return HttpUtil.getCharset(contentType.replace("\"", ""), UTF_8);
    }

    /** Absent if it is compressed in a way that cannot be decoded. */
    @Nullable
    ByteBuf decompressed() throws IOException {
        boolean gzip = bytes.readableBytes() >= 2
                && bytes.getUnsignedShortLE(bytes.readerIndex()) == GZIPInputStream.GZIP_MAGIC;
        if (!gzip && !(bytes.isReadable() && encoding.equalsIgnoreCase("deflate"))) {
            return bytes.isReadable() && OTHER_COMPRESSION.matcher(encoding).find() ? null : bytes;
        }
        InputStream compressed = new ByteBufInputStream(bytes.slice());
        try (InputStream in = gzip ? new GZIPInputStream(compressed) : new InflaterInputStream(compressed)) {
            byte[] plain = in.readNBytes(HttpCall.MAX_BODY_BYTES + 1);
            if (plain.length > HttpCall.MAX_BODY_BYTES) {
                throw new IOException("the reply is past the limit of 16m");
            }
            return Unpooled.wrappedBuffer(plain);
        }
    }
}
