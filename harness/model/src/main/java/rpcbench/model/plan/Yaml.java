package rpcbench.model.plan;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
import rpcbench.wire.BadInputException;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Units;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Keys;

/** One node of a user's YAML file, which knows its place. Problems are gathered, so that all are reported together. */
record Yaml(String file, Node node, Set<String> problems) {
    static final int MAX_BYTES = 256 << 10;

    static Yaml read(Path path, Set<String> problems) {
        String file = path.toString();
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(file + ": the file is past the limit of " + Units.formatSize(MAX_BYTES));
            }
            Node root = new Compose(LoadSettings.builder().build())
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
        } catch (IOException e) {
            throw new BadInputException(
                    file + ": cannot be read: " + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
        }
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

    /** In {@code [1,000]} YAML sees two items where the user may mean one. */
    boolean continuesNumber(Yaml previous) {
        return node instanceof ScalarNode digits
                && digits.getValue().matches("\\d{3}")
                && previous.node instanceof ScalarNode head
                && head.getValue().matches("(.*\\D)?\\d{1,3}")
                && index(node.getStartMark()) == index(head.getEndMark()) + 1
                && digits.getValue().startsWith("0");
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
