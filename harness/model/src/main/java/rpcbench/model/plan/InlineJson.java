package rpcbench.model.plan;

import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;

/** A request's data, written in a plan as YAML, as JSON text. Numbers keep every digit that was typed. */
final class InlineJson {
    private static final int MAX_DEPTH = 64;

    private final StringBuilder json = new StringBuilder();

    private InlineJson() {}

    static String of(Node node) {
        InlineJson inline = new InlineJson();
        inline.append(node, 0);
        return inline.json.toString();
    }

    /** Aliases can make a small file endless, hence the limits. */
    private void append(Node node, int depth) {
        if (depth > MAX_DEPTH || json.length() > Yaml.MAX_BYTES) {
            throw new BadInputException("the data is too large or too deep for a plan; put it in a file");
        } else if (node instanceof ScalarNode scalar) {
            boolean literal = scalar.isPlain()
                    && scalar.getValue().matches("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
            json.append(literal ? scalar.getValue() : Json.MAPPER.writeValueAsString(scalar.getValue()));
        } else if (placeholder(node).isPresent()) {
            json.append(placeholder(node).get());
        } else if (node instanceof MappingNode map) {
            json.append('{');
            for (NodeTuple entry : map.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw new BadInputException("a key in the data is not plain text");
                }
                separate();
                json.append(Json.MAPPER.writeValueAsString(key.getValue())).append(':');
                append(entry.getValueNode(), depth + 1);
            }
            json.append('}');
        } else {
            json.append('[');
            for (Node item : ((SequenceNode) node).getValue()) {
                separate();
                append(item, depth + 1);
            }
            json.append(']');
        }
    }

    /** Without quotes, YAML reads <code>{{name}}</code> as a map whose only key is a map whose only key is the name. */
    private static Optional<String> placeholder(Node node) {
        return onlyKey(node)
                .flatMap(InlineJson::onlyKey)
                .filter(ScalarNode.class::isInstance)
                .map(name -> "{{" + ((ScalarNode) name).getValue() + "}}");
    }

    private static Optional<Node> onlyKey(Node node) {
        return node instanceof MappingNode map
                        && map.getValue().size() == 1
                        && map.getValue().get(0).getValueNode() instanceof ScalarNode value
                        && value.getValue().isEmpty()
                ? Optional.of(map.getValue().get(0).getKeyNode())
                : Optional.empty();
    }

    private void separate() {
        json.append("{[".indexOf(json.charAt(json.length() - 1)) < 0 ? "," : "");
    }
}
