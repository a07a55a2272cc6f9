package rpcbench.load.service;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.load.protocol.Requests;
import rpcbench.load.variables.CsvTable;
import rpcbench.load.variables.Values;
import rpcbench.load.variables.Variable;
import rpcbench.model.service.TargetKey;

/**
 * Encodes a target's requests in any protocol. A request with no variable is encoded once. One with variables is first
 * tried with every row of the CSV and with both ends of every range, so that a value that does not fit is refused before
 * any load.
 */
final class RequestEncoding {
    /** The file, the line and the path of the field hold no value, so they are left as they are. */
    private static final Pattern PLACE_AND_REASON = Pattern.compile("(?s)^((?:[^\\s\"]+: )?(?:at /[^\\s\"]*: )?)(.*)");

    private RequestEncoding() {}

    /** @param encoder called from any thread, for each request that has variables */
    static <T> Requests<T> of(List<RequestSpec> requests, Function<RequestSpec, T> encoder) {
        return of(requests, encoder, template -> Optional.empty());
    }

    /** @param shortcut may give a faster way to the same result, which encodes only what changes */
    static <T> Requests<T> of(
            List<RequestSpec> requests,
            Function<RequestSpec, T> encoder,
            Function<RequestTemplate, Optional<Function<Values, T>>> shortcut) {
        return requests instanceof RecordedRequests recorded
                ? recorded.encode(entries(encoder, shortcut, RequestTemplate::used), true)
                : new Requests<>(requests.stream()
                        .map(entries(encoder, shortcut, RequestTemplate::shape))
                        .toList());
    }

    /** For an encoder whose results are large, and are converted again. Of a calls file, it keeps none of them. */
    static <T> Requests<T> unkept(List<RequestSpec> requests, Function<RequestSpec, T> encoder) {
        return requests instanceof RecordedRequests recorded
                ? recorded.encode(entries(encoder, template -> Optional.empty(), RequestTemplate::used), false)
                : of(requests, encoder);
    }

    /** @param shape of the templates that are equal in it, only one is tried with every value */
    private static <T> Function<RequestSpec, Requests.Entry<T>> entries(
            Function<RequestSpec, T> encoder,
            Function<RequestTemplate, Optional<Function<Values, T>>> shortcut,
            Function<RequestTemplate, List<?>> shape) {
        Set<List<?>> checkedShapes = ConcurrentHashMap.newKeySet();
        return request -> {
            RequestSpec.Filled filled = request.filled();
            if (filled == null) {
                return new Requests.Entry<>(encoder.apply(request), null);
            }
            RequestTemplate template = filled.template();
            T sample = attempt(template, filled.values(), values -> encoder.apply(request));
            if (template.used().stream().allMatch(variable -> variable.kind() == Variable.Kind.SECRET)) {
                return new Requests.Entry<>(sample, null);
            }
            Function<Values, T> encode =
                    shortcut.apply(template).orElse(values -> encoder.apply(template.fill(values)));
            if (checkedShapes.add(List.of(request.method().all(TargetKey.METHOD), shape.apply(template)))) {
                check(template, encode);
            }
            return new Requests.Entry<>(sample, number -> attempt(template, Values.of(number), encode));
        };
    }

    /** The request with the first values filled in, or the request itself if it uses no variable. */
    static RequestSpec sample(RequestTemplate template) {
        return template.used().isEmpty() ? template.written() : attempt(template, Values.of(0), template::fill);
    }

    private static <T> void check(RequestTemplate template, Function<Values, T> encode) {
        Stream.of(Values.Pick.LOWEST, Values.Pick.HIGHEST)
                .forEach(end -> attempt(template, new Values(0, System.currentTimeMillis(), end), encode));
        int rows = columns(template).isEmpty()
                ? 0
                : template.variables().table().map(CsvTable::rows).orElse(0);
        IntStream.range(1, Math.max(1, rows))
                .parallel()
                .mapToObj(row -> problem(template, Values.of(row), encode))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(first -> {
                    throw first;
                });
    }

    private static <T> @Nullable BadInputException problem(
            RequestTemplate template, Values values, Function<Values, T> encode) {
        try {
            attempt(template, values, encode);
            return null;
        } catch (BadInputException e) {
            return e;
        }
    }

    /** Rewrites a refusal so that it names the row and the column, and shows no value that may be a credential. */
    private static <T> T attempt(RequestTemplate template, Values values, Function<Values, T> encode) {
        try {
            return encode.apply(values);
        } catch (BadInputException e) {
            Matcher parts = PLACE_AND_REASON.matcher(String.valueOf(e.getMessage()));
            String message = parts.replaceFirst(all ->
                    Matcher.quoteReplacement(all.group(1) + template.variables().hide(all.group(2), values)));
            String named = columns(template).stream()
                    .filter(column -> column.isNamedIn(message) || (values.number() > 0 && !message.contains("{{")))
                    .map(Variable::name)
                    .collect(Collectors.joining(" or "));
            if (values.pick() != Values.Pick.USUAL) {
                throw new BadInputException(
                        message + "; every value of a range must fit, and a sequence needs room for a billion more");
            } else if (named.isEmpty() && values.number() == 0) {
                throw new BadInputException(message);
            }
            throw new BadInputException(template.variables()
                            .row(values)
                            .map(row -> row + (named.isEmpty() ? "" : ", column " + named) + ": ")
                            .orElse("")
                    + message);
        }
    }

    private static List<Variable> columns(RequestTemplate template) {
        return template.used().stream()
                .filter(variable -> variable.kind() == Variable.Kind.COLUMN)
                .toList();
    }
}
