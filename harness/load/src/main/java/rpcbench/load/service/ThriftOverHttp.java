package rpcbench.load.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.Http2Adapter;
import rpcbench.load.protocol.HttpAdapter;
import rpcbench.load.protocol.HttpCall;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.ThriftCalls;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Thrift calls in the bodies of HTTP requests, as a TServlet takes them. */
final class ThriftOverHttp {
    private ThriftOverHttp() {}

    static RequestEncoder of(Target target, List<RequestSpec> requests, TargetFiles sources, Settings settings) {
        ThriftEncoders idl = new ThriftEncoders(target, sources);
        Encoding encoding = settings.get(Keys.PROTOCOL);
        Requests<Function<ThriftCalls, HttpCall>> posts =
                RequestEncoding.of(requests, request -> post(request, idl.encode(request, encoding, false)));
        boolean http2 = target.is(TargetKey.HTTP2);
        return endpoint -> {
            ThriftCalls reader = new ThriftCalls(encoding, false, Requests.of());
            Requests<HttpCall> calls = posts.map(post -> post.apply(reader));
            return http2
                    ? new Http2Adapter(endpoint, calls)
                    : new HttpAdapter(endpoint, calls, settings.get(Keys.KEEP_ALIVE), settings.get(Keys.PIPELINE));
        };
    }

    /** Each event loop reads replies with a {@link ThriftCalls} of its own. */
    private static Function<ThriftCalls, HttpCall> post(RequestSpec request, ThriftCalls.Encoded call) {
        String path = request.method().httpPath();
        List<Map.Entry<String, String>> headers = new ArrayList<>(request.pairs(TargetKey.HEADERS, ":"));
        Map.of("Content-Type", "application/x-thrift", "Accept", "application/x-thrift", "User-Agent", "rpcbench")
                .forEach((name, value) -> {
                    if (headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase(name))) {
                        headers.add(Map.entry(name, value));
                    }
                });
        return reader -> reader.overHttp(call, path, headers);
    }
}
