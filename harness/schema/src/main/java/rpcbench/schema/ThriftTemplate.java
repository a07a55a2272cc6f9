package rpcbench.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.POJONode;

/**
 * Encodes a value once and leaves gaps in it, so that each request encodes only what goes in the gaps. This works
 * because a Thrift struct or container does not state its length in bytes.
 */
public final class ThriftTemplate {
    private ThriftTemplate() {}

    /**
     * A place that was left out of the encoded bytes.
     *
     * @param offset where its value goes in them
     * @param index as it was given to {@link #gap}
     */
    public record Gap(int offset, int index, Type type, List<String> path) {
        /** Writes the value as the type that is wanted here. A refusal shows the text as it was written, with its placeholders. */
        public void write(String value, String written, TProtocol out) throws TException {
            if (type == Type.Base.STRING) {
                out.writeString(value);
            } else if (type == Type.Base.I64 && isDigits(value, 18)) {
                out.writeI64(Long.parseLong(value));
            } else if (type == Type.Base.I32 && isDigits(value, 9)) {
                out.writeI32(Integer.parseInt(value));
            } else {
                JsonToThrift.writeAt(path, type, new UntypedText(value, written, true), out);
            }
        }

        private static boolean isDigits(String value, int most) {
            for (int i = 0; i < value.length(); i++) {
                if (value.charAt(i) < '0' || value.charAt(i) > '9') {
                    return false;
                }
            }
            return !value.isEmpty() && value.length() <= most;
        }
    }

    /** A node that stands for a value which is not yet known. */
    public static JsonNode gap(int index) {
        return JsonNodeFactory.instance.pojoNode(index);
    }

    /**
     * Writes all but the gaps, and returns them in order. Returns nothing if a gap is a boolean, which the compact
     * protocol writes into its field's header; the output is then of no use.
     *
     * @param written how many bytes the output has so far
     */
    public static Optional<List<Gap>> write(Type type, JsonNode value, TProtocol out, IntSupplier written)
            throws TException {
        List<Gap> gaps = new ArrayList<>();
        JsonToThrift.writeAround(
                type,
                value,
                out,
                (node, wanted, path) -> gaps.add(new Gap(written.getAsInt(), (Integer) node.getPojo(), wanted, path)));
        return gaps.stream().anyMatch(gap -> gap.type() == Type.Base.BOOL) ? Optional.empty() : Optional.of(gaps);
    }

    /** Told of each gap as the encoder reaches it. */
    interface Listener {
        void reached(POJONode gap, Type type, List<String> path);
    }
}
