package rpcbench.model.service;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.model.secrets.SecretVariables;
import rpcbench.model.secrets.Secrets;
import rpcbench.process.service.Commands;

/**
 * A user's service and the calls to make to it. With a URL it is running already; with a jar, a provider hosts it.
 *
 * @param mix methods that are called by weight; each has the options of the whole unless it gives its own
 */
public record Target(Map<TargetKey, List<String>> options, List<Target> mix) {
    public Target {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    public static Target of(String url) {
        return new Target(Map.of(TargetKey.URL, List.of(url)), List.of());
    }

    public boolean has(TargetKey key) {
        return options.containsKey(key);
    }

    public List<String> all(TargetKey key) {
        return options.getOrDefault(key, List.of());
    }

    /** For a key whose values may also be separated by commas. A comma within angle brackets is no separator. */
    public List<String> listed(TargetKey key) {
        return all(key).stream()
                .flatMap(value -> Arrays.stream(value.split(",(?![^<]*>)")))
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .toList();
    }

    public Optional<String> find(TargetKey key) {
        return all(key).stream().findFirst();
    }

    /** Refuses a target without it. */
    public String get(TargetKey key) {
        return find(key)
                .map(String::strip)
                .orElseThrow(() ->
                        new BadInputException(key + " is missing" + (key.help().isEmpty() ? "" : ": " + key.help())));
    }

    public <T> Optional<T> parse(TargetKey key, Syntax<T> syntax) {
        return find(key).map(typed -> Commands.flag(key.toString(), syntax, typed));
    }

    public boolean is(TargetKey key) {
        return parse(key, Syntax.bool()).orElse(false);
    }

    /** Replaces the values of a key. An empty list removes the key. */
    public Target with(TargetKey key, List<String> values) {
        Map<TargetKey, List<String>> changed = new HashMap<>(options);
        changed.put(key, values);
        changed.values().removeIf(List::isEmpty);
        return new Target(changed, mix);
    }

    /** Changes every value, those of the mix too. */
    public Target map(BiFunction<TargetKey, String, String> change) {
        Map<TargetKey, List<String>> changed = new HashMap<>();
        options.forEach((key, values) -> changed.put(
                key, values.stream().map(value -> change.apply(key, value)).toList()));
        return new Target(
                changed, mix.stream().map(method -> method.map(change)).toList());
    }

    /** Makes the paths of its files absolute. */
    public Target within(Path folder) {
        UnaryOperator<String> absolute = path -> folder.resolve(path.strip().replace('\0', '?'))
                .toAbsolutePath()
                .normalize()
                .toString();
        return map((key, value) -> key.isPath()
                ? absolute.apply(value)
                : (key == TargetKey.DATA || key == TargetKey.HEADERS) && value.startsWith("@")
                        ? "@" + absolute.apply(value.substring(1))
                        : value);
    }

    /** Reads what its curl and header files and its environment variables say into it, and checks that every key suits its protocol. */
    public Target expanded(TargetFiles sources) {
        Target typed = Credentials.filled(this);
        Credentials.learn(typed);
        Target whole = typed.find(TargetKey.CURL)
                .map(file -> CurlCommand.read(file, sources, typed))
                .orElse(typed)
                .withHeaderFiles(sources);
        whole = Credentials.intoHeaders(new Target(
                whole.options,
                typed.mix.stream()
                        .map(method -> method.withHeaderFiles(sources))
                        .toList()));
        Credentials.learn(whole);
        Endpoint.Scheme scheme = whole.scheme();
        ServiceCommand.of(whole).ifPresent(ServiceCommand::check);
        Matcher path = Pattern.compile("[^/]*//[^/?]*/([^?]+)(\\?.*)?")
                .matcher(whole.find(TargetKey.URL).orElse("").strip());
        if (TargetKey.INTERFACE.suits(scheme)
                && (whole.has(TargetKey.METHOD) || whole.has(TargetKey.CALLS) || !mix.isEmpty())
                && path.matches()) {
            if (path.group(2) != null) {
                throw new BadInputException(
                        "a Dubbo URL takes no parameters here; give group and version by themselves");
            }
            // The URL's path may put a provider's context path before the interface.
            whole = whole.with(
                    TargetKey.INTERFACE,
                    List.of(whole.find(TargetKey.INTERFACE)
                            .filter(name -> !path.group(1).endsWith("/" + name.strip()))
                            .orElse(path.group(1))));
        }
        BadInputException.throwIfAny(whole.methods().stream()
                .flatMap(method -> method.options.keySet().stream())
                .distinct()
                .filter(key -> !key.suits(scheme))
                .map(key -> "%s is for %s URLs"
                        .formatted(
                                key,
                                key.schemes().stream()
                                        .map(each -> Words.of(each) + "://")
                                        .collect(Collectors.joining(" or "))))
                .toList());
        if (scheme.isHttp()
                && !whole.isThriftOverHttp()
                && whole.methods().stream()
                        .anyMatch(method -> Stream.of(TargetKey.INCLUDE, TargetKey.MULTIPLEX, TargetKey.PROTOCOL)
                                .anyMatch(method::has))) {
            throw new BadInputException("include, multiplex and protocol are for Thrift, which over HTTP needs an idl");
        }
        return whole;
    }

    /** Each method of the mix, with the shared options merged in. Its headers and attachments add to the shared ones. */
    public List<Target> methods() {
        return mix.isEmpty()
                ? List.of(this)
                : mix.stream()
                        .map(own -> {
                            Map<TargetKey, List<String>> merged =
                                    new HashMap<>(with(TargetKey.NAME, List.of()).options);
                            own.options.forEach((key, values) -> merged.merge(
                                    key,
                                    values,
                                    (shared, added) -> key == TargetKey.HEADERS || key == TargetKey.ATTACHMENTS
                                            ? Stream.concat(shared.stream(), added.stream())
                                                    .toList()
                                            : added));
                            return new Target(merged, List.of());
                        })
                        .toList();
    }

    public Endpoint endpoint() {
        // A stored URL has variables in place of its user and its query values.
        String url = SecretVariables.REFERENCE
                .matcher(ServiceCommand.checkableUrl(this))
                .replaceAll(Secrets.MASK)
                .replace("://" + Secrets.MASK + "@", "://");
        Endpoint server = Endpoint.parse(UrlPath.removeFrom(url));
        String path = UrlPath.of(url);
        return path.isEmpty() ? server : new Endpoint(server.scheme(), server.host(), server.port(), path);
    }

    /** The path and query that an HTTP request asks for. */
    public String httpPath() {
        return find(TargetKey.PATH)
                .map(UrlPath::asSent)
                .orElseGet(() -> endpoint().path());
    }

    /** A hosted handler is described in Thrift's terms, whichever server it runs under. */
    public Endpoint.Scheme scheme() {
        return has(TargetKey.JAR) ? Endpoint.Scheme.THRIFT : endpoint().scheme();
    }

    /** Whether it is an rpcbench provider, to be sent the built-in echo. */
    public boolean isEcho() {
        return scheme().hasEcho()
                && mix.isEmpty()
                && options.keySet().stream()
                        .allMatch(key -> key.isOfProcess()
                                || Set.of(TargetKey.URL, TargetKey.NAME, TargetKey.PROTOCOL)
                                        .contains(key));
    }

    public boolean usesPayload() {
        return isEcho()
                || (scheme().isWebSocket()
                        && !has(TargetKey.CALLS)
                        && methods().stream().anyMatch(method -> !method.has(TargetKey.DATA)));
    }

    /** Whether it calls a user's Dubbo interface, which it or each of its methods names. */
    public boolean callsJava() {
        return has(TargetKey.INTERFACE)
                || ((has(TargetKey.CALLS) || !mix.isEmpty()) && TargetKey.INTERFACE.suits(scheme()));
    }

    public boolean isGeneric() {
        return callsJava() && !has(TargetKey.API_JAR);
    }

    public boolean isThriftOverHttp() {
        return scheme().isHttp() && has(TargetKey.IDL);
    }

    /** What reports call it. It holds no credential. */
    public String label() {
        return Secrets.SCRUBBER.scrub(find(TargetKey.NAME)
                .or(() -> find(TargetKey.CLASS).map(name -> name.replaceFirst(".*\\.", "")))
                .orElseGet(() -> Credentials.maskUrl(get(TargetKey.URL).strip())));
    }

    /** The cell without the keys that have no effect on this target, and with those that the target decides. */
    public Settings narrow(Settings cell) {
        Settings decided = find(TargetKey.PROTOCOL)
                .filter(unused -> cell.has(Keys.PROTOCOL))
                .map(protocol -> cell.withText(Keys.PROTOCOL, protocol))
                .orElse(cell);
        return has(TargetKey.JAR) ? decided : decided.only(this::uses);
    }

    public boolean uses(Key<?> key) {
        Map<Key<?>, Boolean> conditional = Map.of(
                Keys.PAYLOAD, usesPayload(),
                Keys.SHAPE, isEcho(),
                Keys.PROTOCOL, scheme() == Endpoint.Scheme.THRIFT || isThriftOverHttp(),
                Keys.SERIALIZATION, TargetKey.INTERFACE.suits(scheme()));
        return conditional.getOrDefault(key, true);
    }

    /** As a plan spells it. */
    public Map<String, Object> asPlan() {
        Map<String, Object> plan = new LinkedHashMap<>();
        options.forEach((key, values) -> plan.put(key.toString(), key.isRepeatable() ? values : values.get(0)));
        if (!mix.isEmpty()) {
            plan.put("mix", mix.stream().map(Target::asPlan).toList());
        }
        return plan;
    }

    private Target withHeaderFiles(TargetFiles sources) {
        return with(
                TargetKey.HEADERS,
                all(TargetKey.HEADERS).stream()
                        .flatMap(header -> header.startsWith("@")
                                ? sources.text(header.substring(1)).lines().filter(line -> !line.isBlank())
                                : Stream.of(header))
                        .toList());
    }
}
