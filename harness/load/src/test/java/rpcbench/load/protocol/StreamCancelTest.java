package rpcbench.load.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/** Against Netty's HTTP/2 server, which here takes one stream at a time and never answers. */
class StreamCancelTest implements ReplyListener {
    private final List<String> seen = new ArrayList<>();
    private final EmbeddedChannel client = new EmbeddedChannel(false, false);
    private final Http2ConnectionHandler handler = new Http2ConnectionHandlerBuilder()
            .initialSettings(Http2Settings.defaultSettings().maxConcurrentStreams(1))
            .gracefulShutdownTimeoutMillis(0)
            .frameListener(new Http2FrameAdapter() {
                @Override
                public void onHeadersRead(
                        ChannelHandlerContext context,
                        int stream,
                        Http2Headers headers,
                        int dependency,
                        short weight,
                        boolean exclusive,
                        int padding,
                        boolean end) {
                    seen.add("open " + stream);
                }

                @Override
                public void onRstStreamRead(ChannelHandlerContext context, int stream, long code) {
                    seen.add("reset " + stream);
                }
            })
            .build();
    private final EmbeddedChannel server = new EmbeddedChannel(handler);

    @Test
    void aCancelledCallFreesItsStreamAndOneThatWaitedIsNeverSent() throws Exception {
        Endpoint target = Endpoint.parse("http://127.0.0.1:1/");
        Session session = new Http2Adapter(target, Requests.of(HttpCall.get(target))).attach(client, this);
        client.register();
        exchange();
        List.of(1L, 2L, 3L).forEach(session::write);
        session.flush();
        exchange();

        assertThat(session.cancel(2)).isTrue();
        assertThat(session.cancel(1)).isTrue();
        exchange();

        assertThat(seen).containsExactlyInAnyOrder("open 3", "reset 3", "open 7");
        assertThat(handler.connection().numActiveStreams()).isOne();
        client.finishAndReleaseAll();
        server.finishAndReleaseAll();
    }

    private void exchange() {
        client.flush();
        while (!client.outboundMessages().isEmpty()
                || !server.outboundMessages().isEmpty()) {
            for (Object bytes = client.readOutbound(); bytes != null; bytes = client.readOutbound()) {
                server.writeInbound(bytes);
            }
            for (Object bytes = server.readOutbound(); bytes != null; bytes = server.readOutbound()) {
                client.writeInbound(bytes);
            }
        }
    }

    @Override
    public long claim(int tag) {
        seen.add("claim " + tag);
        return -1;
    }

    @Override
    public void succeeded(long id, long bytes) {}

    @Override
    public void failed(long id, FailureKind kind, String message) {}

    @Override
    public void sawStatus(int status) {}

    @Override
    public void closing() {}
}
