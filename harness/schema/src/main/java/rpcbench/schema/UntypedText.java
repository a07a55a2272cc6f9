package rpcbench.schema;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;
import rpcbench.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.StringNode;

/**
 * The value of a variable within JSON data. It is text until an encoder knows which type is wanted in its place. An
 * encoder that does not know this class sees a string.
 */
public final class UntypedText extends StringNode {
    private static final long serialVersionUID = 1L;
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,100}");
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d{1,100}\\.?\\d{0,100}|\\.\\d{1,100})([eE][+-]?\\d{1,3})?");

    private static final ObjectReader EXACT =
            Json.MAPPER.reader().with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final String written;
    private final boolean quoted;

    /**
     * @param written the text with its placeholders. Messages show this, since the value may be a credential
     * @param quoted whether the user wrote it in quotes
     */
    public UntypedText(String value, String written, boolean quoted) {
        super(value);
        this.written = written;
        this.quoted = quoted;
    }

    public String written() {
        return written;
    }

    public boolean wasQuoted() {
        return quoted;
    }

    /** The number, boolean, object or array that it spells, as a spreadsheet may write one. Otherwise it stays a string. */
    public JsonNode asLiteral() {
        String text = stringValue().strip();
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (WHOLE.matcher(text).matches()) {
            BigInteger number = new BigInteger(text);
            return number.bitLength() < Integer.SIZE
                    ? nodes.numberNode(number.intValue())
                    : number.bitLength() < Long.SIZE ? nodes.numberNode(number.longValue()) : nodes.numberNode(number);
        } else if (DECIMAL.matcher(text).matches()) {
            return nodes.numberNode(new BigDecimal(text));
        } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return nodes.booleanNode(Boolean.parseBoolean(text));
        }
        return structure(text).orElseGet(() -> nodes.stringNode(text));
    }

    /** The object or array that a text holds, if it is exactly one in JSON. */
    public static Optional<JsonNode> structure(String text) {
        try {
            return text.startsWith("{") || text.startsWith("[") ? Optional.of(EXACT.readTree(text)) : Optional.empty();
        } catch (JacksonException plainText) {
            return Optional.empty();
        }
    }
}
