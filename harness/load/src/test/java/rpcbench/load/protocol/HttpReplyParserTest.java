package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpReplyParserTest {
    private static final List<String> REPLIES = List.of(
            "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ntrue",
            "HTTP/1.1 504 \r\nrpcbench-failure: pool-wait\r\ncontent-length:10\r\n\r\npool-wait\n",
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 201 Created\r\nTransfer-Encoding: gzip, Chunked\r\n\r\nA;x=y\r\n\r\n34567890\r\n1\r\n0\r\n0\r\nSum: 1\r\n\r\n",
            "HTTP/1.1 204 No Content\nConnection: Close\n\n",
            "HTTP/1.0 404 Not Found\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n");

    @Property(seed = "6", tries = 200)
    void repliesAreFoundWhereverTheStreamIsCut(@ForAll long seed) {
        byte[] stream = String.join("", REPLIES).getBytes(US_ASCII);
        HttpReplyParser parser = new HttpReplyParser();
        ByteBuf in = Unpooled.wrappedBuffer(stream).writerIndex(0);
        Random random = new Random(seed);
        List<String> seen = new ArrayList<>();
        while (in.writerIndex() < stream.length) {
            in.writerIndex(Math.min(stream.length, in.writerIndex() + 1 + random.nextInt(40)));
            while (parser.advance(in)) {
                seen.add(parser.status() + " " + parser.namedFailure() + " " + parser.closes());
            }
        }
        assertThat(seen)
                .containsExactly(
                        "200 status false",
                        "504 pool-wait false",
                        "201 status false",
                        "204 status true",
                        "404 status false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SSH-2.0-OpenSSH\r\n",
                "HTTP/1.1 2x0 OK\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nab\r\n"
            })
    void whatIsNotHttpIsABadReply(String text) {
        assertThatThrownBy(() -> new HttpReplyParser().advance(Unpooled.wrappedBuffer(text.getBytes(US_ASCII))))
                .isInstanceOf(BrokenReply.class);
    }
}
