package rpcbench.load.service;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.ClientCertificate;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.RequestOrigins;
import rpcbench.load.protocol.ThriftSasl;
import rpcbench.load.protocol.Tls;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.model.calls.Replay;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Prepares the calls to a user's own service. Whatever is wrong with a target is refused here, before any load. */
public final class TargetPreparer {

    private final TargetFiles sources;
    private final Path scratch;
    private final @Nullable Consumer<String> printer;

    /** Kept, so that a CSV is parsed once and a login is made once, however many cells call the target. */
    private final Map<Target, TargetData> dataByTarget = new ConcurrentHashMap<>();

    /** Kept, so that a calls file is in memory once, however many services it is sent to. */
    private final Map<List<?>, Replay> replays = new ConcurrentHashMap<>();

    /**
     * @param scratch where to put a jar that this host was sent
     * @param printer given each decoded reply
     */
    public TargetPreparer(TargetFiles sources, Path scratch, @Nullable Consumer<String> printer) {
        this.sources = sources;
        this.scratch = scratch;
        this.printer = printer;
    }

    /** Checks all that needs no server, and so reads every file that the target names. */
    public void check(Target target, Settings settings) {
        if (!target.isEcho()) {
            var unusedTls = tls(target, false);
            TargetData data = data(target);
            var unusedSasl = ThriftSasl.of(target, data.variables());
            if (target.has(TargetKey.SETUP)) {
                check(TargetData.setup(target, sources), Settings.DEFAULTS);
            }
            try {
                RequestMix mix = mix(target, data, null);
                var unused = encoder(target, mix.requests(), new TargetServers(target, mix, settings, true), settings);
            } catch (BadInputException e) {
                // A captured value is only a stand-in until the login. The real one is checked when the target is
                // prepared.
                if (data.login().variables().stream()
                        .noneMatch(each -> each.isNamedIn(String.valueOf(e.getMessage())))) {
                    throw e;
                }
            }
        }
    }

    /**
     * May ask a registry for addresses or a gRPC server for its descriptors, or listen for a WebSocket server's greeting.
     *
     * @param providers those that host the target, if it is a handler
     */
    public PreparedTarget prepare(Target target, Settings settings, List<Endpoint> providers) {
        return prepare(target, settings, providers, true);
    }

    /** For a target in a registry: the time in which Dubbo's consumers raise its provider's weight to the full value. */
    public Duration weightWarmup(Target target, Settings settings) {
        return new TargetServers(target, mix(target, data(target), null), settings, true).weightWarmup();
    }

    /** For connections that make no request, which need to know nothing of the server. */
    public PreparedTarget prepareSilent(Target target, Settings settings, List<Endpoint> providers) {
        return prepare(target, settings, providers, false);
    }

    private PreparedTarget prepare(Target target, Settings settings, List<Endpoint> providers, boolean asksServer) {
        TargetData data = data(target);
        if (target.has(TargetKey.SETUP)) {
            // What is wrong with the target is refused before the login is made.
            if (!data.login().hasStarted()) {
                check(target, settings);
            }
            data.login().start();
        }
        Consumer<String> shown = printer;
        RequestMix mix = mix(
                data.login().withCookies(target),
                data,
                shown == null ? null : reply -> shown.accept(data.hideSecrets(reply)));
        TargetServers servers = new TargetServers(target, mix, settings, shown == null);
        List<Endpoint> endpoints = target.has(TargetKey.JAR) ? providers : servers.endpoints();
        Endpoint first = endpoints.get(0);
        Tls tls = tls(
                target,
                target.is(TargetKey.HTTP2)
                        || first.scheme() == Endpoint.Scheme.GRPC
                        || first.scheme() == Endpoint.Scheme.TRI);
        BiFunction<ProtocolAdapter, Endpoint, ProtocolAdapter> secured =
                (adapter, endpoint) -> tls == null ? adapter : tls.under(adapter, endpoint);
        ThriftSasl sasl = ThriftSasl.of(target, data.variables());
        if (sasl != null) {
            new ThriftDiagnosis(target, settings, tls, sasl).requireLogin();
        }
        RequestEncoder written = target.isEcho()
                ? endpoint -> ProtocolAdapter.of(endpoint, settings)
                : encoder(target, mix.requests(), servers, settings);
        RequestEncoder encoder =
                asksServer ? written.completedBy(first, adapter -> secured.apply(adapter, first)) : written;
        return new PreparedTarget(
                endpoints,
                endpoint -> {
                    data.login().renewIfDue();
                    ProtocolAdapter adapter = encoder.adapter(endpoint);
                    return secured.apply(sasl == null ? adapter : sasl.under(adapter), endpoint);
                },
                mix.rotation(),
                Credentials.scrubber(target).compose(data::hideSecrets).andThen(DubboHints.of(target))::apply,
                failures -> target.has(TargetKey.URL) && first.scheme() == Endpoint.Scheme.THRIFT
                        ? new ThriftDiagnosis(target, settings, tls, sasl).explain(failures, mix.largestDataBytes())
                        : DubboHints.silence(first.scheme(), mix.largestDataBytes()),
                target.isEcho() ? null : origins(data, mix.requests()),
                servers.shared());
    }

    private RequestMix mix(Target target, TargetData data, @Nullable Consumer<String> shown) {
        Replay.checkOptions(target);
        if (!target.has(TargetKey.CALLS)) {
            return RequestMix.of(target, sources, data.variables(), shown);
        }
        Replay replay = replays.computeIfAbsent(
                List.of(
                        target.scheme(),
                        target.all(TargetKey.CALLS),
                        target.all(TargetKey.ONLY),
                        target.all(TargetKey.REPLACE)),
                unseen -> new Replay(target, sources));
        return RecordedRequests.mix(replay, target, data.variables(), shown);
    }

    private static RequestOrigins origins(TargetData data, List<RequestSpec> requests) {
        return requests instanceof RecordedRequests recorded
                ? recorded.origins(data.origins(requests))
                : data.origins(requests);
    }

    /** All the services of a gRPC target: those of its descriptor set, or else those that its server lists. */
    public ProtoFiles protoFiles(Target target) {
        Tls tls = tls(target, true);
        Endpoint server = target.endpoint();
        return new ProtoFiles(target.find(TargetKey.DESCRIPTOR_SET)
                .map(file -> GrpcEncoder.descriptorSet(file, sources))
                .orElseGet(() -> {
                    List<String> headers = target.all(TargetKey.HEADERS).stream()
                            .map(header -> Template.of(header, data(target).variables(), Escape.HEADER)
                                    .fill(Values.of(0)))
                            .toList();
                    return new GrpcReflection(
                                    server,
                                    target,
                                    RequestSpec.pairs(TargetKey.HEADERS, headers, ":"),
                                    adapter -> tls == null ? adapter : tls.under(adapter, server))
                            .describeAll();
                }));
    }

    private TargetData data(Target target) {
        return dataByTarget.computeIfAbsent(
                target, unseen -> TargetData.of(target, sources, login -> tls(login, login.is(TargetKey.HTTP2))));
    }

    static boolean isSecure(Target target) {
        return target.is(TargetKey.TLS)
                || target.scheme() == Endpoint.Scheme.HTTPS
                || target.scheme() == Endpoint.Scheme.WSS;
    }

    private RequestEncoder encoder(
            Target target, List<RequestSpec> requests, TargetServers servers, Settings settings) {
        return switch (target.scheme()) {
            case HTTP, HTTPS ->
                target.isThriftOverHttp()
                        ? ThriftOverHttp.of(target, requests, sources, settings)
                        : HttpEncoder.of(target, requests, settings);
            case WS, WSS -> WebSocketEncoder.of(requests, settings);
            case THRIFT -> new ThriftEncoders(target, sources).of(requests, settings, scratch);
            case DUBBO, TRI, ZOOKEEPER, NACOS ->
                DubboEncoder.of(
                        target,
                        requests,
                        servers,
                        target.has(TargetKey.API_JAR)
                                ? new TypedCallEncoder(target, sources, scratch)
                                : new GenericCallEncoder());
            case GRPC -> new GrpcEncoder(target, requests, sources, settings.driverTimeout());
        };
    }

    private @Nullable Tls tls(Target target, boolean http2) {
        if (isSecure(target)) {
            return new Tls(
                    !target.is(TargetKey.INSECURE),
                    target.find(TargetKey.CACERT).map(sources::bytes).orElse(null),
                    clientCertificate(target),
                    http2);
        } else if (TargetKey.TLS.suits(target.scheme())
                && (target.has(TargetKey.CACERT) || target.is(TargetKey.INSECURE))) {
            throw new BadInputException("cacert and insecure need tls");
        } else if (target.has(TargetKey.CERT) || target.has(TargetKey.KEY)) {
            throw new BadInputException("cert and key need tls, or an https:// or wss:// URL");
        }
        return null;
    }

    private @Nullable ClientCertificate clientCertificate(Target target) {
        if (!target.has(TargetKey.CERT) && !target.has(TargetKey.KEY)) {
            return null;
        }
        String certificates = target.get(TargetKey.CERT);
        return new ClientCertificate(
                sources.bytes(certificates),
                sources.bytes(target.find(TargetKey.KEY).orElse(certificates)));
    }
}
