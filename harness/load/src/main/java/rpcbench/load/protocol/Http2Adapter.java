package rpcbench.load.protocol;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/** Plain requests on HTTP/2: agreed in the TLS handshake, or without TLS, assumed. */
public final class Http2Adapter extends StreamAdapter {
    private static final AsciiString CONTENT_ENCODING = AsciiString.cached("content-encoding");

    private final Requests<HttpCall> calls;
    private final Requests<Outgoing> requests;

    public Http2Adapter(Endpoint target, Requests<HttpCall> calls) {
        this.calls = calls;
        requests = calls.map(call -> {
            Http2Headers own = headers(target, target.scheme() == Endpoint.Scheme.HTTPS, call);
            return new Outgoing(
                    call.hasLength() ? own.setInt("content-length", call.body().remaining()) : own, id -> call.body());
        });
    }

    @Override
    Requests<Outgoing> requests() {
        return requests;
    }

    @Override
    int keptBytes(int request) {
        return calls.sample(request).kept().compareTo(HttpBody.Kept.BODY) >= 0 ? 256 : 0;
    }

    @Override
    boolean keepsSmallJson(int request) {
        return calls.sample(request).kept() == HttpBody.Kept.SMALL_JSON;
    }

    @Override
    void finish(ReplyListener replies, long id, Reply reply) {
        String status = String.valueOf(reply.headers.status());
        if (status.length() == 3 && StringUtils.isNumeric(status)) {
            calls.sample(replies.request(id))
                    .finish(
                            replies,
                            id,
                            Integer.parseInt(status),
                            FailureKind.STATUS,
                            reply.bytes,
                            reply.body == null
                                    ? null
                                    : new HttpBody(
                                            reply.body,
                                            reply.headers
                                                    .get(CONTENT_ENCODING, "")
                                                    .toString(),
                                            reply.headers
                                                    .get(HttpHeaderNames.CONTENT_TYPE, "")
                                                    .toString(),
                                            keptHeaders(replies.request(id), reply)));
        } else {
            replies.failed(id, FailureKind.BAD_REPLY, "the reply has no status");
        }
    }

    private List<Map.Entry<String, String>> keptHeaders(int request, Reply reply) {
        List<Map.Entry<String, String>> all = new ArrayList<>();
        if (calls.sample(request).kept() == HttpBody.Kept.BODY_AND_HEADERS) {
            reply.headers.forEach(header -> all.add(
                    Map.entry(header.getKey().toString(), header.getValue().toString())));
        }
        return all;
    }
}
