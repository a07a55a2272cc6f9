package rpcbench.load.service;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.CookiePolicy;
import java.net.HttpCookie;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.load.protocol.Http2Adapter;
import rpcbench.load.protocol.HttpAdapter;
import rpcbench.load.protocol.HttpCall;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.Tls;
import rpcbench.load.variables.Variables;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** The call of {@code --setup}, made as a browser would make it: it keeps cookies, and follows redirects on the same host. */
final class SetupCall {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Target login;
    private final Variables variables;
    private final HttpCall first;
    private final Function<Target, @Nullable Tls> tls;
    private final CookieManager jar = new CookieManager(null, CookiePolicy.ACCEPT_ALL);
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();
    private String body = "";

    /**
     * @param reply the last body, and the headers of every reply
     * @param cookies those for the service, by name
     */
    record Result(HttpCall.Captured reply, Map<String, String> cookies) {}

    /** @param tls gives what a target's URL needs */
    SetupCall(Target login, TargetFiles sources, Function<Target, @Nullable Tls> tls) {
        this.login = login;
        this.tls = tls;
        // Its variables are made anew, so that each login gets another uuid.
        variables = Variables.of(login, sources, null, List.of());
        first = HttpEncoder.call(
                RequestMix.of(login, sources, variables, null).requests().get(0));
    }

    /** Refuses with the reason if the login fails. The page that it leads to may be missing, but must not ask for a login. */
    Result send(Endpoint service) {
        Endpoint server = login.endpoint();
        HttpCall call = first;
        for (int redirects = 0; ; redirects++) {
            AtomicReference<HttpCall.Captured> captured = new AtomicReference<>(new HttpCall.Captured("", List.of()));
            LoadResult result = exchange(server, withCookies(call, server).capturing(captured::set));
            LoadResult.Detail detail = requireNonNull(result.detail());
            int status = detail.statuses().keySet().stream().findFirst().orElse(0);
            if (result.ok() == 0 && (redirects == 0 || status == 401)) {
                throw failure(server, String.join("; ", detail.examples().values()));
            }
            HttpCall.Captured reply = requireNonNull(captured.get());
            keep(server, reply);
            Optional<Endpoint> next = REDIRECTS.contains(status) && redirects < MAX_REDIRECTS
                    ? destination(server, call, reply)
                    : Optional.empty();
            boolean sameServer = next.isPresent()
                    && next.get().scheme() == server.scheme()
                    && next.get().port() == server.port();
            if (next.isEmpty() || (status >= 307 && !sameServer)) {
                Map<String, String> cookies = cookiesFor(service);
                if (cookies.isEmpty() && (result.ok() == 0 || status >= 300)) {
                    throw failure(server, "it was redirected, and got neither a cookie nor a page");
                }
                return new Result(new HttpCall.Captured(body, headers), cookies);
            }
            server = next.get();
            call = status >= 307
                    ? new HttpCall(call.method(), server.path(), call.headers(), call.body(), call.check())
                    : new HttpCall(
                            "GET",
                            server.path(),
                            call.headers().stream()
                                    .filter(header ->
                                            sameServer && !header.getKey().equalsIgnoreCase("content-type"))
                                    .toList(),
                            ByteBuffer.allocate(0),
                            call.check());
        }
    }

    /** The value of a Cookie header, with these cookies in place of any that have the same names. */
    static String merged(String written, Set<String> names, String cookies) {
        return Stream.concat(
                        Arrays.stream(written.split(";"))
                                .map(String::strip)
                                .filter(pair -> !names.contains(pair.split("=", 2)[0])),
                        Stream.of(cookies))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
    }

    static String header(Map<String, String> cookies) {
        return cookies.entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue())
                .collect(Collectors.joining("; "));
    }

    private LoadResult exchange(Endpoint server, HttpCall call) {
        ProtocolAdapter plain = login.is(TargetKey.HTTP2)
                ? new Http2Adapter(server, Requests.of(call))
                : new HttpAdapter(server, Requests.of(call), true, 1);
        Tls secure = server.scheme() == Endpoint.Scheme.HTTPS
                ? tls.apply(login.with(TargetKey.URL, List.of("https://" + server.authority())))
                : null;
        return Probe.once(server, secure == null ? plain : secure.under(plain, server), TIMEOUT);
    }

    private HttpCall withCookies(HttpCall call, Endpoint server) {
        Map<String, String> cookies = cookiesFor(server);
        if (cookies.isEmpty()) {
            return call;
        }
        String written = String.join(";", new HttpCall.Captured("", call.headers()).all("Cookie"));
        List<Map.Entry<String, String>> all = new ArrayList<>(call.headers());
        all.removeIf(header -> header.getKey().equalsIgnoreCase("Cookie"));
        all.add(Map.entry("Cookie", merged(written, cookies.keySet(), header(cookies))));
        return new HttpCall(call.method(), call.path(), all, call.body(), call.check());
    }

    private void keep(Endpoint server, HttpCall.Captured reply) {
        body = reply.body();
        headers.addAll(reply.headers());
        try {
            jar.put(origin(server), Map.of("Set-Cookie", reply.all("Set-Cookie")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Those of every path, since the requests of a load may have many. */
    private Map<String, String> cookiesFor(Endpoint server) {
        return jar.getCookieStore().get(origin(server)).stream()
                .collect(Collectors.toMap(
                        HttpCookie::getName, HttpCookie::getValue, (earlier, later) -> later, LinkedHashMap::new));
    }

    /** Like browsers, it takes this machine for secure. A URI cannot hold the underscore that a container's name may have. */
    private static URI origin(Endpoint server) {
        boolean local = server.host().matches("localhost|127\\.[\\d.]+|::1");
        boolean secure = local || server.scheme() == Endpoint.Scheme.HTTPS || server.scheme() == Endpoint.Scheme.WSS;
        return URI.create((secure ? "https://" : "http://")
                + (local ? Endpoint.LOOPBACK : server.authority().replace('_', '-')) + "/");
    }

    /** Empty if the reply leads to another host, which the user has not named. */
    private static Optional<Endpoint> destination(Endpoint server, HttpCall call, HttpCall.Captured reply) {
        try {
            URI current = URI.create(Words.of(server.scheme()) + "://" + server.authority()
                    + (call.path().startsWith("/") ? call.path().replaceFirst("\\?.*", "") : "/"));
            return reply.all("Location").stream()
                    .findFirst()
                    .map(location -> Endpoint.parse(current.resolve(location).toString()))
                    .filter(next -> next.scheme().isHttp() && next.host().equalsIgnoreCase(server.host()));
        } catch (IllegalArgumentException | BadInputException notAUrl) {
            return Optional.empty();
        }
    }

    private BadInputException failure(Endpoint server, String reason) {
        return new BadInputException("setup: the call to " + server.authority() + " failed: "
                + Credentials.scrubber(login).apply(variables.hideSecrets(reason)));
    }
}
