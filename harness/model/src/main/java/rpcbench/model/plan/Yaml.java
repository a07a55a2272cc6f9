package rpcbench.model.plan;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Workload;
import rpcbench.model.file.TextFile;

/** One node of a user's YAML file, which knows its place. Problems are gathered, so that all are reported together. */
record Yaml(String file, Node node, Set<String> problems) {
    static final int MAX_BYTES = 256 << 10;

    static Yaml read(Path path, Set<String> problems) {
        String file = path.toString();
        byte[] bytes = TextFile.bytes(path, MAX_BYTES);
        try {
            Node root = new Compose(
                            LoadSettings.builder().setAllowNonScalarKeys(true).build())
                    .composeInputStream(new ByteArrayInputStream(bytes))
                    .orElseThrow(() -> new BadInputException(file + ": the file is empty"));
            return new Yaml(file, root, problems);
        } catch (MarkedYamlEngineException e) {
            throw new BadInputException(place(file, e.getProblemMark()) + "this is not valid YAML: " + e.getProblem());
        } catch (YamlEngineException e) {
            throw new BadInputException(
                    file + ": this is not YAML text in UTF-8 or UTF-16: " + FailureKind.describe(e));
        } catch (StackOverflowError e) {
            throw new BadInputException(file + ": the YAML is nested too deeply");
        }
    }

    /** What the paths in the file are relative to. */
    Path folder() {
        return Path.of(file).resolveSibling("");
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    /** The entries of a map whose keys are among the known ones. Any other key, and any given twice, is a problem. */
    Map<String, Yaml> entries(Collection<String> known) {
        Map<String, Yaml> entries = new LinkedHashMap<>();
        if (!(node instanceof MappingNode map)) {
            problem("expected keys with values, such as \"" + known.iterator().next() + ": ...\"");
            return entries;
        }
        for (NodeTuple entry : map.getValue()) {
            Yaml key = child(entry.getKeyNode());
            key.value(typed -> knownKey(typed, known)).ifPresent(name -> {
                if (entries.put(name, child(entry.getValueNode())) != null) {
                    key.problem("key \"" + name + "\" is given twice");
                }
            });
        }
        return entries;
    }

    /** The entries of a map whose keys the user chooses. Their letter case counts. */
    Map<String, Yaml> namedEntries() {
        Map<String, Yaml> entries = new LinkedHashMap<>();
        if (!(node instanceof MappingNode map)) {
            problem("expected names with values, such as \"NAME: value\"");
            return entries;
        }
        for (NodeTuple entry : map.getValue()) {
            Yaml key = child(entry.getKeyNode());
            key.value(String::strip).ifPresent(name -> {
                if (entries.put(name, child(entry.getValueNode())) != null) {
                    key.problem(Words.quote(name) + " is given twice");
                }
            });
        }
        return entries;
    }

    /** The items of a list, or this node alone. */
    List<Yaml> items() {
        if (!(node instanceof SequenceNode list)) {
            return List.of(this);
        }
        if (list.getValue().isEmpty()) {
            problem("the list is empty");
        }
        return list.getValue().stream().map(this::child).toList();
    }

    /** Parses a single value; absent if that was a problem. */
    <T> Optional<T> value(Function<String, T> parser) {
        if (!(node instanceof ScalarNode scalar)) {
            problem(
                    isMap()
                            ? "expected a value, not keys; a value such as sum:10000 has no space after its colon"
                            : "expected one value, not a list");
            return Optional.empty();
        }
        try {
            return Optional.of(parser.apply(scalar.getValue()));
        } catch (BadInputException e) {
            problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** A map with any keys, as one text for each entry. */
    Stream<String> pairs(String separator) {
        return ((MappingNode) node)
                .getValue().stream()
                        .map(entry -> child(entry.getKeyNode()).textOrJson()
                                + separator
                                + child(entry.getValueNode()).textOrJson());
    }

    /** A single value as it was written; a map or a list as JSON. */
    String textOrJson() {
        return node instanceof ScalarNode scalar ? scalar.getValue() : InlineJson.of(node);
    }

    /** The items of a list, where one that starts like a workload's slow tail belongs to the one before it. */
    List<Yaml> workloads() {
        List<Yaml> joined = new ArrayList<>();
        for (Yaml item : items()) {
            Yaml last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
            if (last != null
                    && last.node instanceof ScalarNode head
                    && item.node instanceof ScalarNode tail
                    && tail.getValue().matches(Workload.TAIL + ".*")) {
                joined.set(
                        joined.size() - 1,
                        child(new ScalarNode(
                                head.getTag(),
                                true,
                                head.getValue() + "," + tail.getValue(),
                                head.getScalarStyle(),
                                head.getStartMark(),
                                tail.getEndMark())));
            } else {
                joined.add(item);
            }
        }
        return joined;
    }

    /** In {@code [1,000]} YAML sees two items where the user may mean one. */
    boolean continuesNumber(Yaml previous) {
        return typedAfter(previous).matches("(.*\\D)?\\d{1,3},0\\d\\d");
    }

    /** This item and the one before it as they were typed, if only a comma stands between them. Otherwise empty. */
    String typedAfter(Yaml previous) {
        return node instanceof ScalarNode own
                        && previous.node instanceof ScalarNode head
                        && index(node.getStartMark()) == index(head.getEndMark()) + 1
                ? head.getValue() + "," + own.getValue()
                : "";
    }

    /** Its file and line, to put before a message. */
    String place() {
        return place(file, node.getStartMark());
    }

    void problem(String message) {
        if (problems.size() < 20) {
            problems.add(place(file, node.getStartMark()) + message);
        }
    }

    private static String knownKey(String typed, Collection<String> known) {
        String word = Words.normalize(typed);
        if (known.contains(word)) {
            return word;
        }
        boolean misplaced = known.contains("matrix") && Keys.names().contains(word);
        throw new BadInputException(
                "key " + (misplaced ? Words.quote(typed) + " belongs under \"matrix:\"" : Words.unknown(typed, known)));
    }

    private Yaml child(Node child) {
        return new Yaml(file, child, problems);
    }

    private static int index(Optional<Mark> mark) {
        return mark.map(Mark::getIndex).orElse(-1);
    }

    private static String place(String file, Optional<Mark> mark) {
        return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("") + ": ";
    }
}
