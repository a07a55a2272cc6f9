package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.JsonTemplate;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.load.variables.Variable;
import rpcbench.load.variables.Variables;
import rpcbench.model.service.Placeholders;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.ObjectReader;

/** A request with placeholders in its path, headers, attachments or data. Any thread may fill it. */
final class RequestTemplate {
    private final RequestSpec written;
    private final Variables variables;
    private final boolean typed;
    private final Map<TargetKey, List<Template>> options = new EnumMap<>(TargetKey.class);
    private final @Nullable Template data;
    private final Map<ObjectReader, JsonTemplate> parsed = new ConcurrentHashMap<>(2);

    RequestTemplate(RequestSpec written, Variables variables) {
        this.written = written;
        this.variables = variables;
        Target method = written.method();
        typed = Stream.of(TargetKey.IDL, TargetKey.INTERFACE).anyMatch(method::has)
                || !(method.scheme().isHttp() || method.scheme().isWebSocket());
        if (method.has(TargetKey.URL)) {
            options.put(TargetKey.PATH, List.of(Template.ofUrl(method.httpPath(), variables)));
        }
        for (TargetKey key : List.of(TargetKey.HEADERS, TargetKey.ATTACHMENTS)) {
            // Only to refuse a placeholder in a name, where a value could change the request's shape.
            var unused = RequestSpec.pairs(
                    key,
                    method.all(key).stream().filter(pair -> pair.contains("{{")).toList(),
                    key == TargetKey.HEADERS ? ":" : "=");
            options.put(
                    key,
                    method.all(key).stream()
                            .map(pair -> Template.of(pair, variables, Escape.HEADER))
                            .toList());
        }
        options.values().removeIf(templates -> templates.stream().allMatch(Template::isFixed));
        data = written.data() == null ? null : body(written.data());
    }

    /** The request as the user wrote it, with its placeholders. */
    RequestSpec written() {
        return written;
    }

    Variables variables() {
        return variables;
    }

    /** Those that it uses, in its data and elsewhere. */
    List<Variable> used() {
        List<Variable> used = new ArrayList<>(usedOutsideData());
        used.addAll(data == null ? List.of() : data.variables());
        return used.stream().distinct().toList();
    }

    /** Whether no two requests made from it ask for the same. A new header alone, such as a trace id, changes nothing. */
    boolean isAlwaysNew() {
        return Stream.concat(options.getOrDefault(TargetKey.PATH, List.of()).stream(), Stream.ofNullable(data))
                .flatMap(each -> each.variables().stream())
                .anyMatch(variable -> variable.kind() == Variable.Kind.UNIQUE);
    }

    List<Variable> usedOutsideData() {
        return options.values().stream()
                .flatMap(List::stream)
                .flatMap(each -> each.variables().stream())
                .toList();
    }

    RequestSpec fill(Values values) {
        Target method = written.method();
        for (Map.Entry<TargetKey, List<Template>> option : options.entrySet()) {
            method = method.with(
                    option.getKey(),
                    option.getValue().stream().map(each -> each.fill(values)).toList());
        }
        return new RequestSpec(
                method,
                written.place(),
                // A typed protocol fills its data from json(), where the types of its fields decide how a value is
                // written.
                data == null || typed ? written.data() : ByteBuffer.wrap(data.fillBytes(values)),
                written.check(),
                new RequestSpec.Filled(this, values));
    }

    /** Its data as a reader parses it. Absent if the data has no placeholder. */
    @Nullable
    JsonTemplate json(ObjectReader reader) {
        Template text = data;
        return text == null
                ? null
                : parsed.computeIfAbsent(
                        reader, unseen -> new JsonTemplate(reader.readTree(JsonTemplate.quoted(text)), variables));
    }

    /** Equal for the lines of a file that differ only in their fixed values, so that one check of each row serves them all. */
    List<Object> shape() {
        return List.of(
                written.method(),
                data == null ? "" : data.toString().replaceAll("\"[^\"{]*+\"(?!\\s*:)|(?<![\\w{])\\d++", ""));
    }

    /** Absent if the body has no placeholder. */
    @Nullable
    Template body(ByteBuffer bytes) {
        boolean utf8 = ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes), UTF_8);
        if (!utf8 && typed) {
            return null;
        }
        Template template = utf8
                ? template(UTF_8.decode(bytes.duplicate()).toString())
                : Template.ofBytes(bytes, variables, this::template);
        return template.isFixed() ? null : template;
    }

    /** The data of a typed protocol is JSON. A body is what its Content-Type says, or else what it looks like. */
    private Template template(String body) {
        Target method = written.method();
        String type = method.all(TargetKey.HEADERS).stream()
                .map(header -> header.strip().toLowerCase(Locale.ROOT))
                .filter(header -> header.startsWith("content-type"))
                .findFirst()
                .orElse("");
        String literal = Placeholders.PATTERN.matcher(body).replaceAll("0").stripLeading();
        if (typed || type.contains("json") || literal.startsWith("{") || literal.startsWith("[")) {
            return Template.ofJson(body, variables);
        }
        boolean form =
                method.scheme().isHttp() && (type.isEmpty() || type.contains("urlencoded")) && literal.contains("=");
        Escape escape =
                type.contains("xml") || literal.startsWith("<") ? Escape.XML : form ? Escape.QUERY : Escape.NONE;
        return Template.of(body, variables, escape);
    }
}
