package rpcbench.load.protocol;

import io.netty.handler.codec.http2.Http2Headers;
import java.nio.ByteBuffer;
import java.util.List;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;

/** Plain requests on HTTP/2: agreed in the TLS handshake, or without TLS, assumed. */
public final class Http2Adapter extends StreamAdapter {
    private final List<HttpCall> calls;
    private final List<Http2Headers> headers;

    public Http2Adapter(Endpoint target, List<HttpCall> calls) {
        this.calls = calls;
        headers = calls.stream()
                .map(call -> {
                    Http2Headers own = headers(target, target.scheme() == Endpoint.Scheme.HTTPS, call);
                    return call.hasLength()
                            ? own.setInt("content-length", call.body().remaining())
                            : own;
                })
                .toList();
    }

    @Override
    Http2Headers headers(int request) {
        return headers.get(request);
    }

    @Override
    ByteBuffer body(int request, long id) {
        return calls.get(request).body();
    }

    @Override
    int keptBytes(int request) {
        return calls.get(request).readsReply() ? 256 : 0;
    }

    @Override
    void finish(ReplyListener replies, long id, Reply reply) {
        String status = String.valueOf(reply.headers.status());
        if (status.matches("\\d{3}")) {
            calls.get(replies.request(id))
                    .finish(
                            replies,
                            id,
                            Integer.parseInt(status),
                            FailureKind.STATUS,
                            reply.bytes,
                            reply.body,
                            reply.headers.get("content-encoding", "").toString());
        } else {
            replies.failed(id, FailureKind.BAD_REPLY, "the reply has no status");
        }
    }
}
