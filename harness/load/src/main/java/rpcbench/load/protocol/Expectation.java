package rpcbench.load.protocol;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.load.variables.Escape;
import rpcbench.load.variables.Template;
import rpcbench.load.variables.Values;
import rpcbench.load.variables.Variable;
import rpcbench.load.variables.Variables;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * One {@code --expect}: a field of the reply must be one of some values, or contain a text. If negated, it must not.
 *
 * @param subject the field as the user wrote it, for messages
 * @param written the values as the user wrote them, for messages
 */
public record Expectation(
        JsonPointer pointer, boolean negated, boolean contains, List<Value> values, String subject, String written) {
    private static final Pattern CONTAINS = Pattern.compile("(?si)(?:(/[^=\\s]*)\\s+)?(not\\s+)?contains\\s+(.+)");
    private static final Pattern SYNTAX =
            Pattern.compile("(?s)(/.*?)??(?:\\s*(!?=)|(?:^|\\s+)((?i:(?:not\\s+)?in))\\s)\\s*(.*)");

    /**
     * A value matches a string with the same text, and also whatever it means as JSON.
     *
     * @param json missing if the text is not JSON
     */
    public record Value(String text, JsonNode json) {
        public static Value of(String text) {
            try {
                return new Value(text, Json.MAPPER.readTree(text));
            } catch (JacksonException plainText) {
                return new Value(text, Json.MAPPER.missingNode());
            }
        }

        boolean matches(JsonNode found) {
            return (found.isString() && found.asString().equals(text))
                    || json.equals((a, b) -> a.isNumber() && b.isNumber() ? compare(a, b) : a.equals(b) ? 0 : 1, found);
        }

        private static int compare(JsonNode a, JsonNode b) {
            return a.isIntegralNumber() && b.isIntegralNumber()
                    ? a.bigIntegerValue().compareTo(b.bigIntegerValue())
                    : Double.compare(a.asDouble(), b.asDouble());
        }
    }

    public static Expectation parse(String typed) {
        Matcher search = CONTAINS.matcher(typed.strip());
        if (search.matches()) {
            String field = Objects.requireNonNullElse(search.group(1), "");
            return new Expectation(
                    JsonPointer.compile(field),
                    search.group(2) != null,
                    true,
                    List.of(Value.of(search.group(3))),
                    field.isEmpty() ? "the reply" : field,
                    search.group(3));
        }
        Matcher parts = SYNTAX.matcher(typed.strip());
        if (!parts.matches()) {
            throw new BadInputException(
                    "expect " + Words.quote(typed)
                            + " is not /json/pointer=value, /pointer!=value or /pointer in a,b; for the whole reply, write =value or contains TEXT");
        }
        String pointer = parts.group(1) == null ? "" : parts.group(1);
        String values = parts.group(4);
        boolean isSet = parts.group(3) != null;
        if (!isSet && (pointer.matches("(?s).*[<>~]") || values.matches("(?s)=[^=].*"))) {
            throw new BadInputException(
                    "expect " + Words.quote(typed)
                            + " has an operator that is not supported; use =, !=, in, not in or contains, and put a value that starts with = in double quotes");
        }
        return new Expectation(
                JsonPointer.compile(pointer),
                isSet ? parts.group(3).length() > 2 : parts.group(2).equals("!="),
                false,
                isSet ? members(values) : List.of(Value.of(values)),
                pointer.isEmpty() ? "the reply" : pointer,
                isSet ? "one of " + values : values);
    }

    /** Gives this expectation for each request, with that request's values in place of its placeholders. */
    public LongFunction<Expectation> filledFrom(Variables variables) {
        Template field = Template.of(pointer.toString(), variables, Escape.POINTER);
        List<Template> texts = values.stream()
                .map(value -> !contains && value.text().matches("(?s)([\"\\[]|\\{(?!\\{)).*")
                        ? Template.ofJson(value.text(), variables)
                        : Template.of(value.text(), variables, Escape.NONE))
                .toList();
        List<Variable> used = Stream.concat(Stream.of(field), texts.stream())
                .flatMap(each -> each.variables().stream())
                .toList();
        for (Variable variable : used) {
            if (variable.kind() == Variable.Kind.CLOCK || variable.kind() == Variable.Kind.RENEWED_SECRET) {
                throw new BadInputException(
                        "expect cannot use " + variable + ", which may change before the reply arrives");
            }
        }
        return used.isEmpty()
                ? number -> this
                : number -> {
                    Values own = Values.of(number);
                    return new Expectation(
                            field.isFixed() ? pointer : JsonPointer.compile(field.fill(own)),
                            negated,
                            contains,
                            texts.stream().map(text -> Value.of(text.fill(own))).toList(),
                            subject,
                            written);
                };
    }

    /** Such a check reads a body as text, even if that is JSON. */
    boolean searchesWholeReply() {
        return contains && pointer.matches();
    }

    /** A JSON array, or plain values with commas between them. */
    private static List<Value> members(String typed) {
        JsonNode array = Value.of(typed).json();
        return array.isArray()
                ? array.valueStream()
                        .map(member -> new Value(member.toString(), member))
                        .toList()
                : Arrays.stream(typed.replaceFirst("(?s)^[\\[(](.*)[])]$", "$1").split(","))
                        .map(String::strip)
                        .map(Value::of)
                        .toList();
    }

    /**
     * Why the reply does not meet it, if it does not. A missing field fails a negated one too, so that a mistyped pointer
     * cannot pass. The value that was found stays out of the message, which is stored.
     */
    Optional<String> failure(ReplyFields reply) {
        JsonNode found = reply.at(pointer);
        if (contains && !found.isMissingNode()) {
            return (found.isString() ? found.asString() : found.toString())
                                    .contains(values.get(0).text())
                            != negated
                    ? Optional.empty()
                    : Optional.of(subject + (negated ? " contains " : " does not contain ") + written);
        } else if (!found.isMissingNode() && values.stream().anyMatch(value -> value.matches(found)) != negated) {
            return Optional.empty();
        }

        return Optional.of(
                subject + (found.isMissingNode() ? " is missing" : (negated ? " is " : " is not ") + written));
    }
}
