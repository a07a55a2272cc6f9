package rpcbench.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where calls go.
 *
 * @param host a name or a literal address, without brackets
 * @param path the path and query of an HTTP or WebSocket URL; otherwise empty
 */
public record Endpoint(Scheme scheme, String host, int port, String path) {
    public static final String LOOPBACK = "127.0.0.1";

    private static final Pattern UNDERSCORED_HOST = Pattern.compile("^(\\w+://)(?=[\\w.-]*_)([\\w.-]++)(?=[:/?#]|$)");

    /** A registry's URL may list several hosts. Its endpoint is the first. */
    private static final Pattern FURTHER_REGISTRY_HOSTS =
            Pattern.compile("(?i)^((?:zookeeper|nacos)://[^,/?]*),[^/?]*");

    /** A wire protocol, as a URL names it. */
    public enum Scheme {
        HTTP(80),
        THRIFT(9090),
        DUBBO(20880),
        TRI(50051),
        HTTPS(443),
        WS(80),
        WSS(443),
        GRPC(50051),
        ZOOKEEPER(2181),
        NACOS(8848);

        private final int defaultPort;

        Scheme(int defaultPort) {
            this.defaultPort = defaultPort;
        }

        public boolean isHttp() {
            return this == HTTP || this == HTTPS;
        }

        public boolean isWebSocket() {
            return this == WS || this == WSS;
        }

        /** Whether it is a registry that names Dubbo or Triple providers. */
        public boolean isRegistry() {
            return this == ZOOKEEPER || this == NACOS;
        }

        /** Whether a provider can serve it. */
        public boolean hasEcho() {
            return this == THRIFT || this == DUBBO || this == TRI;
        }

        public int defaultPort() {
            return defaultPort;
        }
    }

    public Endpoint(Scheme scheme, String host, int port) {
        this(scheme, host, port, "");
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Endpoint parse(String url) {
        // URI refuses an underscore in a host name, which the names of containers often have.
        Matcher underscored = UNDERSCORED_HOST.matcher(
                FURTHER_REGISTRY_HOSTS.matcher(url.strip()).replaceFirst("$1"));
        String host = underscored.find() ? underscored.group(2) : null;
        URI uri;
        try {
            uri = URI.create(new URI(underscored.replaceFirst("$1host"))
                    .parseServerAuthority()
                    .toASCIIString());
        } catch (URISyntaxException e) {
            throw new BadInputException("the URL is not valid: " + e.getReason());
        }
        if (uri.getRawUserInfo() != null) {
            throw new BadInputException("a user name or password in the URL is not supported");
        }
        if (uri.getScheme() == null || uri.getHost() == null || uri.getPort() > 65_535 || uri.getPort() == 0) {
            throw new BadInputException(Words.quote(url) + " is not a URL such as thrift://127.0.0.1:9090");
        }
        Scheme scheme;
        try {
            scheme = Words.parse(Scheme.class, uri.getScheme());
        } catch (BadInputException e) {
            throw e.at("the URL's scheme ");
        }
        String path = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
        return new Endpoint(
                scheme,
                host != null ? host : uri.getHost().replaceAll("[\\[\\]]", ""),
                uri.getPort() < 0 ? scheme.defaultPort : uri.getPort(),
                scheme.isHttp() || scheme.isWebSocket() ? path : "");
    }

    /** The consumer's route that echoes a payload of this size. */
    public static Endpoint consumer(int port, int payloadBytes) {
        String size = payloadBytes % 1024 == 0 ? payloadBytes / 1024 + "k" : payloadBytes + "b";
        return new Endpoint(Scheme.HTTP, LOOPBACK, port, "/consumer/stressTest/string" + size);
    }

    /** The same route, through the client of one of the rivals that take short turns. */
    public static Endpoint consumer(int port, int payloadBytes, int rival) {
        return new Endpoint(
                Scheme.HTTP, LOOPBACK, port, consumer(port, payloadBytes).path() + "?" + rivalQuery(rival));
    }

    /** The query that names a rival. It has the same length for all, so that it costs each of them the same. */
    public static String rivalQuery(int rival) {
        return String.format(Locale.ROOT, "rival=%04d", rival);
    }

    /** The host's addresses in the IP version that the system prefers. Those of both versions are usually the same machines. */
    public List<InetSocketAddress> resolve() {
        return resolve(true);
    }

    /** The host's addresses in the other IP version, for a server that takes no connection on the preferred ones. */
    public List<InetSocketAddress> fallbackAddresses() {
        return resolve(false);
    }

    private List<InetSocketAddress> resolve(boolean preferred) {
        List<InetAddress> all = addressesOf(host);
        boolean ipv4 = (all.get(0) instanceof Inet4Address) == preferred;
        return all.stream()
                .filter(address -> (address instanceof Inet4Address) == ipv4)
                .map(address -> new InetSocketAddress(address, port))
                .toList();
    }

    public static List<InetAddress> addressesOf(String host) {
        try {
            return Arrays.stream(InetAddress.getAllByName(host)).distinct().toList();
        } catch (UnknownHostException e) {
            throw new BadInputException("the host " + Words.quote(host) + " has no address");
        }
    }

    public String authority() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    @JsonValue
    @Override
    public String toString() {
        return Words.of(scheme) + "://" + authority() + path;
    }

    /** Undoes the encoding of a value in a query or a form. */
    public static String decode(String encoded, Charset charset) {
        return URLDecoder.decode(encoded, charset);
    }
}
