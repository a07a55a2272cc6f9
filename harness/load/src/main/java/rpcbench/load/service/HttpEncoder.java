package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.Http2Adapter;
import rpcbench.load.protocol.HttpAdapter;
import rpcbench.load.protocol.HttpCall;
import rpcbench.load.protocol.Requests;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.model.service.Placeholders;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/** HTTP requests. */
final class HttpEncoder {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final Pattern ONE_LINE_FORM = Pattern.compile("([^=\\p{Cntrl}]++=[^\\p{Cntrl}]*+)[\\r\\n]++");

    private HttpEncoder() {}

    static RequestEncoder of(Target target, List<RequestSpec> requests, Settings settings) {
        Requests<HttpCall> calls =
                RequestEncoding.of(requests, HttpEncoder::call, template -> Optional.of(filler(template)));
        boolean http2 = target.is(TargetKey.HTTP2);
        return endpoint -> http2
                ? new Http2Adapter(endpoint, calls)
                : new HttpAdapter(endpoint, calls, settings.get(Keys.KEEP_ALIVE), settings.get(Keys.PIPELINE));
    }

    static HttpCall call(RequestSpec request) {
        ByteBuffer body = Objects.requireNonNullElse(request.data(), ByteBuffer.allocate(0));
        String method = request.method()
                .find(TargetKey.METHOD)
                .orElse(request.data() == null ? "GET" : "POST")
                .strip()
                .toUpperCase(Locale.ROOT);
        if (!method.matches("[A-Z-]+") || method.equals("CONNECT")) {
            throw new BadInputException("method " + Words.quote(method) + " is not an HTTP method such as GET or POST");
        }
        List<Map.Entry<String, String>> headers = headers(request, body);
        return new HttpCall(
                method,
                request.method().httpPath(),
                headers,
                isForm(headers) ? withoutLineEnd(request, body) : body,
                request.check());
    }

    /** Works out the method and the headers once, and for each request only fills in the values. */
    private static Function<Values, HttpCall> filler(RequestTemplate template) {
        RequestSpec raw = template.written();
        HttpCall written = call(new RequestSpec(
                raw.method(), raw.place(), raw.data(), raw.check(), new RequestSpec.Filled(template, Values.of(0))));
        Template path = Template.ofUrl(written.path(), template.variables());
        Template body = template.body(written.body());
        List<Template> values = written.headers().stream()
                .map(header -> Template.of(header.getValue(), template.variables(), Escape.HEADER))
                .toList();
        boolean fixedHeaders = values.stream().allMatch(Template::isFixed);
        return each -> new HttpCall(
                written.method(),
                path.fill(each),
                fixedHeaders
                        ? written.headers()
                        : IntStream.range(0, values.size())
                                .mapToObj(index -> Map.entry(
                                        written.headers().get(index).getKey(),
                                        values.get(index).fill(each).strip()))
                                .toList(),
                body == null ? written.body() : ByteBuffer.wrap(body.fillBytes(each)),
                written.check());
    }

    /** As in curl, {@code Name:} leaves out a default header, and {@code Name;} sends a header with no value. */
    private static List<Map.Entry<String, String>> headers(RequestSpec request, ByteBuffer body) {
        Map<Boolean, List<String>> byEmptiness = request.method().all(TargetKey.HEADERS).stream()
                .collect(Collectors.partitioningBy(header -> header.strip().matches("[\\w-]+;")));
        List<Map.Entry<String, String>> given =
                RequestSpec.pairs(TargetKey.HEADERS, requireNonNull(byEmptiness.get(false)), ":");
        if (given.stream()
                .anyMatch(header -> header.getKey().equalsIgnoreCase("connection")
                        && header.getValue().equalsIgnoreCase("close"))) {
            throw new BadInputException("in place of the header Connection: close, set keep-alive to false");
        }
        Map<String, String> defaults = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        defaults.putAll(Map.of("User-Agent", "rpcbench", "Accept", "*/*"));
        defaults.put("Content-Type", looksLikeJson(asWritten(request, body)) ? "application/json" : FORM);
        List<Map.Entry<String, String>> headers = new ArrayList<>(given);
        headers.removeIf(header -> header.getValue().isEmpty() && defaults.containsKey(header.getKey()));
        requireNonNull(byEmptiness.get(true))
                .forEach(name -> headers.add(Map.entry(name.strip().replace(";", ""), "")));
        Stream.concat(given.stream(), headers.stream()).forEach(header -> defaults.remove(header.getKey()));
        if (request.data() == null) {
            defaults.remove("Content-Type");
        }
        defaults.forEach((name, value) -> headers.add(Map.entry(name, value)));
        return headers;
    }

    /** All requests get the same default content type. Only a body that is one placeholder takes it from a value, the first. */
    private static ByteBuffer asWritten(RequestSpec request, ByteBuffer body) {
        RequestSpec.Filled filled = request.filled();
        if (filled == null) {
            return body;
        }
        ByteBuffer written =
                Objects.requireNonNullElse(filled.template().written().data(), body);
        return Placeholders.PATTERN
                        .matcher(UTF_8.decode(written.duplicate()).toString().strip())
                        .matches()
                ? Objects.requireNonNullElse(
                        filled.template().fill(Values.of(0)).data(), written)
                : written;
    }

    static boolean looksLikeJson(ByteBuffer body) {
        int first = 0;
        while (first < body.limit() && Character.isWhitespace(body.get(first))) {
            first++;
        }
        boolean placeholder = first + 1 < body.limit() && body.get(first) == '{' && body.get(first + 1) == '{';
        return first < body.limit() && !placeholder && (body.get(first) == '{' || body.get(first) == '[');
    }

    static boolean isForm(List<Map.Entry<String, String>> headers) {
        return headers.stream()
                .anyMatch(header -> header.getKey().equalsIgnoreCase("content-type")
                        && header.getValue().toLowerCase(Locale.ROOT).startsWith(FORM));
    }

    /** An editor ends a file with a line break, which would become part of a form's last value. curl drops it too. */
    private static ByteBuffer withoutLineEnd(RequestSpec request, ByteBuffer body) {
        if (!request.method().find(TargetKey.DATA).orElse("").startsWith("@")) {
            return body;
        }
        Matcher oneLine = ONE_LINE_FORM.matcher(ISO_8859_1.decode(body.duplicate()));
        return oneLine.matches() ? body.slice(0, oneLine.end(1)) : body;
    }
}
