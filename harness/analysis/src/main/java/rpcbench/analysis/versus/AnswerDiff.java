package rpcbench.analysis.versus;

import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import rpcbench.model.versus.AnswerComparison.Change;
import rpcbench.model.versus.AnswerComparison.Difference;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Finds where the new build's answers differ from the old one's. What differs between two answers of the old build is noise,
 * and a field that only the new build has is no fault. A difference counts only if every answer of the new build shows it.
 */
public final class AnswerDiff {
    private static final int MOST_DIFFERENCES = 10;

    /** The same sum, added up in another order, differs by this share. */
    private static final double ROUNDING = 1e-9;

    private final List<List<String>> ignored;
    private final Set<List<String>> noisy = new HashSet<>();
    private final Map<List<String>, Found> found = new LinkedHashMap<>();
    private int compared;

    /**
     * One reply.
     *
     * @param request the same for replies to the same request; absent if it cannot be sent twice, and only its shape is compared
     * @param status its HTTP status, or ok
     */
    public record Answer(String method, @Nullable Long request, String status, String body) {}

    /** A difference with its two values, which only the terminal may show. */
    public record Found(Difference difference, String oldValue, String newValue) {}

    /** @param ignored JSON pointers, in which {@code *} stands for any one name or index */
    public AnswerDiff(List<Answer> old, List<Answer> next, List<String> ignored) {
        this.ignored = ignored.stream().map(AnswerDiff::segments).toList();
        Map<List<Object>, List<Answer>> olds = byRequest(old);
        olds.values().stream()
                .filter(answers -> answers.get(0).request() != null)
                .forEach(answers -> learnNoise(answers.get(0).method(), JsonPointer.empty(), parse(answers)));
        byRequest(next).forEach((request, answers) -> {
            List<Answer> before = olds.getOrDefault(request, List.of());
            if (before.size() > 1 && answers.size() > 1) {
                compared += before.get(0).request() == null ? answers.size() : 1;
                compare(before, answers);
            }
        });
    }

    public List<Found> found() {
        return found.values().stream().limit(MOST_DIFFERENCES).toList();
    }

    /** How many requests had enough answers. */
    public int compared() {
        return compared;
    }

    private void compare(List<Answer> old, List<Answer> next) {
        Answer first = old.get(0);
        Set<String> statuses = old.stream().map(Answer::status).collect(Collectors.toSet());
        if (next.stream().noneMatch(answer -> statuses.contains(answer.status()))) {
            add(
                    first,
                    JsonPointer.empty(),
                    Change.STATUS,
                    first.status(),
                    next.get(0).status());
            return;
        }
        List<JsonNode> before = parse(old);
        List<JsonNode> after = parse(next);
        if (before.stream().noneMatch(JsonNode::isMissingNode) && after.stream().noneMatch(JsonNode::isMissingNode)) {
            compare(first, JsonPointer.empty(), before, after);
        }
        boolean lostItsFields = before.stream().allMatch(JsonNode::isContainer)
                && after.stream().allMatch(JsonNode::isMissingNode);
        boolean onlySizeTells =
                first.request() == null ? found.isEmpty() : before.stream().anyMatch(JsonNode::isMissingNode);
        IntSummaryStatistics sizes =
                old.stream().mapToInt(answer -> answer.body().length()).summaryStatistics();
        // More fields are no fault, so only a reply that has none may not grow.
        double largest = before.get(0).isMissingNode() ? 2.0 * sizes.getMax() + 100 : Double.MAX_VALUE;
        if (lostItsFields
                || (onlySizeTells
                        && next.stream()
                                .map(answer -> answer.body().length())
                                .allMatch(size -> size < 0.7 * sizes.getMin() || size > largest))) {
            add(
                    first,
                    JsonPointer.empty(),
                    next.get(0).body().isBlank() ? Change.EMPTIED : Change.SIZE,
                    first.body(),
                    next.get(0).body());
        }
    }

    private void compare(Answer sample, JsonPointer field, List<JsonNode> old, List<JsonNode> next) {
        JsonNode first = old.get(0);
        if (isIgnored(field)
                || old.stream().anyMatch(node -> node.getNodeType() != first.getNodeType() || node.isMissingNode())) {
            return;
        }
        boolean exact = sample.request() != null && !noisy.contains(pattern(sample.method(), field));
        Change change = null;
        if (next.stream().allMatch(JsonNode::isMissingNode)) {
            change = first.isNull() ? null : Change.MISSING;
        } else if (old.stream().noneMatch(AnswerDiff::isEmpty) && next.stream().allMatch(AnswerDiff::isEmpty)) {
            change = Change.EMPTIED;
        } else if (next.stream().allMatch(node -> node.getNodeType() != first.getNodeType())) {
            change = exact || !first.isNull() ? Change.CHANGED : null;
        } else if (exact && next.stream().allMatch(node -> differs(first, node))) {
            change = Change.CHANGED;
        }
        if (change != null) {
            add(
                    sample,
                    field,
                    change,
                    first.toString(),
                    next.get(0).isMissingNode() ? "(nothing)" : next.get(0).toString());
        } else if (first.isObject()) {
            first.propertyNames()
                    .forEach(name -> compare(sample, field.appendProperty(name), at(old, name), at(next, name)));
        } else if (first.isArray() && next.stream().noneMatch(node -> sameItems(first, node))) {
            int shortest = Stream.concat(old.stream(), next.stream())
                    .mapToInt(JsonNode::size)
                    .min()
                    .orElseThrow();
            IntStream.range(0, shortest)
                    .forEach(index -> compare(sample, field.appendIndex(index), at(old, index), at(next, index)));
        }
    }

    /** Marks each field that differs between the old build's answers to one request, for all the requests of that method. */
    private void learnNoise(String method, JsonPointer field, List<JsonNode> old) {
        JsonNode first = old.get(0);
        if (old.stream().allMatch(first::equals)) {
            return;
        } else if (old.stream().anyMatch(node -> node.getNodeType() != first.getNodeType() || differs(first, node))) {
            noisy.add(pattern(method, field));
        }
        if (first.isObject()) {
            first.propertyNames().forEach(name -> learnNoise(method, field.appendProperty(name), at(old, name)));
        } else {
            IntStream.range(0, first.size())
                    .forEach(index -> learnNoise(method, field.appendIndex(index), at(old, index)));
        }
    }

    /** In itself, and not in what it holds. */
    private static boolean differs(JsonNode old, JsonNode next) {
        if (old.isNumber() && next.isNumber() && !(old.isIntegralNumber() && next.isIntegralNumber())) {
            return Math.abs(old.doubleValue() - next.doubleValue()) > ROUNDING * Math.abs(old.doubleValue());
        }
        return old.isArray() ? old.size() != next.size() : !old.isObject() && !old.equals(next);
    }

    /** The order of a set can differ from one process to the next. */
    private static boolean sameItems(JsonNode old, JsonNode next) {
        Function<JsonNode, Map<JsonNode, Long>> counts =
                array -> array.valueStream().collect(Collectors.groupingBy(item -> item, Collectors.counting()));
        return counts.apply(old).equals(counts.apply(next));
    }

    private static boolean isEmpty(JsonNode node) {
        return node.isNull()
                || (node.isArray() && node.isEmpty())
                || (node.isString() && node.asString().isEmpty());
    }

    private void add(Answer sample, JsonPointer field, Change change, String old, String next) {
        if (!isIgnored(field)) {
            found.putIfAbsent(
                    pattern(sample.method(), field),
                    new Found(new Difference(sample.method(), field.toString(), change), old, next));
        }
    }

    private boolean isIgnored(JsonPointer field) {
        List<String> own = segments(field.toString());
        return ignored.stream()
                .anyMatch(pointer -> pointer.size() <= own.size()
                        && IntStream.range(0, pointer.size())
                                .allMatch(index -> pointer.get(index).equals("*")
                                        || pointer.get(index).equals(own.get(index))));
    }

    /** The same for every item of a list. */
    private static List<String> pattern(String method, JsonPointer field) {
        return List.of(method, field.toString().replaceAll("/\\d+(?=/|$)", "/*"));
    }

    private static List<String> segments(String pointer) {
        return List.of(pointer.split("/", -1));
    }

    private static List<JsonNode> at(List<JsonNode> nodes, String name) {
        return nodes.stream().map(node -> node.path(name)).toList();
    }

    private static List<JsonNode> at(List<JsonNode> nodes, int index) {
        return nodes.stream().map(node -> node.path(index)).toList();
    }

    private static Map<List<Object>, List<Answer>> byRequest(List<Answer> answers) {
        return answers.stream()
                .collect(Collectors.groupingBy(
                        answer -> List.<Object>of(answer.method(), Optional.ofNullable(answer.request())),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    /** A missing node stands for a body that is not JSON. */
    private static List<JsonNode> parse(List<Answer> answers) {
        return answers.stream().map(answer -> parse(answer.body())).toList();
    }

    /** A missing node if it is not JSON. */
    public static JsonNode parse(String body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (JacksonException notJson) {
            return Json.MAPPER.missingNode();
        }
    }
}
