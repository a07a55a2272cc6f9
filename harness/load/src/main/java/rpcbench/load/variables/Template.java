package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import rpcbench.core.BadInputException;
import rpcbench.model.service.Placeholders;

/** A text with <code>{{name}}</code> in it, split once, so that a request only escapes and copies. Immutable. */
public final class Template {
    private final String text;
    private final List<String> literals = new ArrayList<>();
    private final List<byte[]> literalBytes;
    private final List<Slot> slots = new ArrayList<>();

    /** One placeholder, and where it is in the text. */
    record Slot(Variable variable, Escape escape, boolean ofNumbers, int start, int end) {
        String fill(Values values) {
            try {
                String written = escape.apply(variable.value(values));
                if (ofNumbers && escape == Escape.JSON_VALUE && written.length() > 2 && written.startsWith("\"")) {
                    throw new BadInputException(
                            "is text in a column of numbers, as in a total or a row of units; mend it, or put quotes around the name to send every cell as text");
                }
                return written;
            } catch (BadInputException e) {
                throw e.at(variable + " ");
            }
        }
    }

    /** Chooses the escape of each placeholder. It is asked from left to right. */
    private interface Places {
        Escape at(MatchResult placeholder);
    }

    private Template(String text, Variables variables, UnaryOperator<String> names, Places places) {
        this.text = text;
        int done = 0;
        Matcher found = Placeholders.PATTERN.matcher(text);
        while (!variables.isEmpty() && found.find()) {
            Optional<Variable> variable =
                    variables.named(names.apply(found.group(1)).strip());
            if (variable.isPresent()) {
                literals.add(text.substring(done, found.start()));
                slots.add(new Slot(
                        variable.get(),
                        places.at(found),
                        variables.isColumnOfNumbers(variable.get()),
                        found.start(),
                        found.end()));
                done = found.end();
            }
        }
        literals.add(text.substring(done));
        literalBytes = literals.stream().map(literal -> literal.getBytes(UTF_8)).toList();
    }

    /** The same, for a text that has one character for each byte. */
    private Template(Template ofBytes) {
        text = ofBytes.text;
        literals.addAll(ofBytes.literals);
        slots.addAll(ofBytes.slots);
        literalBytes =
                literals.stream().map(literal -> literal.getBytes(ISO_8859_1)).toList();
    }

    /**
     * For a body that is not all UTF-8, such as an upload. {@link #fillBytes} keeps every byte around the placeholders.
     *
     * @param syntax makes the template of a text
     */
    public static Template ofBytes(ByteBuffer bytes, Variables variables, Function<String, Template> syntax) {
        String text = Placeholders.PATTERN
                .matcher(ISO_8859_1.decode(bytes.duplicate()))
                .replaceAll(found -> {
                    String name = new String(found.group(1).getBytes(ISO_8859_1), UTF_8);
                    return Matcher.quoteReplacement(
                            variables.named(name.strip()).isPresent() ? "{{" + name + "}}" : found.group());
                });
        return new Template(syntax.apply(text));
    }

    /** A name that is not declared stays in the text as it is. */
    public static Template of(String text, Variables variables, Escape escape) {
        return new Template(text, variables, name -> name, placeholder -> escape);
    }

    /** For a path and query, in which a name may have been percent-encoded. */
    public static Template ofUrl(String text, Variables variables) {
        return new Template(
                text,
                variables,
                name -> URLDecoder.decode(
                        name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8),
                placeholder -> text.equals("/" + placeholder.group())
                        ? Escape.WHOLE_PATH
                        : text.lastIndexOf('?', placeholder.start()) < 0 ? Escape.PATH : Escape.QUERY);
    }

    public static Template ofJson(String text, Variables variables) {
        return new Template(text, variables, name -> name, new JsonPlaces(text));
    }

    public List<Variable> variables() {
        return slots.stream().map(Slot::variable).toList();
    }

    public boolean isFixed() {
        return slots.isEmpty();
    }

    public String fill(Values values) {
        if (slots.isEmpty()) {
            return text;
        } else if (slots.get(0).end() - slots.get(0).start() == text.length()) {
            return slots.get(0).fill(values);
        }
        StringBuilder filled = new StringBuilder(text.length() + 32).append(literals.get(0));
        for (int i = 0; i < slots.size(); i++) {
            filled.append(slots.get(i).fill(values)).append(literals.get(i + 1));
        }
        return filled.toString();
    }

    /** The same in UTF-8, with only the values encoded again. */
    public byte[] fillBytes(Values values) {
        byte[][] pieces = new byte[2 * slots.size() + 1][];
        int length = 0;
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = i % 2 == 0
                    ? literalBytes.get(i / 2)
                    : slots.get(i / 2).fill(values).getBytes(UTF_8);
            length += pieces[i].length;
        }
        byte[] whole = new byte[length];
        int at = 0;
        for (byte[] piece : pieces) {
            System.arraycopy(piece, 0, whole, at, piece.length);
            at += piece.length;
        }
        return whole;
    }

    List<Slot> slots() {
        return slots;
    }

    @Override
    public String toString() {
        return text;
    }

    /** Follows the quotes of a JSON text, to tell a placeholder within a string from one outside. */
    private static final class JsonPlaces implements Places {
        private final String json;
        private int scanned;
        private boolean inString;

        JsonPlaces(String json) {
            this.json = json;
        }

        @Override
        public Escape at(MatchResult placeholder) {
            while (scanned < placeholder.start()) {
                char next = json.charAt(scanned);
                inString ^= next == '"';
                scanned += inString && next == '\\' ? 2 : 1;
            }
            scanned = placeholder.end();
            return inString
                    ? Escape.JSON_STRING
                    : isAny(placeholder.start() - 1, ":,[") && isAny(placeholder.end(), ",]}")
                            ? Escape.JSON_VALUE
                            : Escape.JSON_DIGITS;
        }

        private boolean isAny(int index, String delimiters) {
            return index < 0
                    || index >= json.length()
                    || Character.isWhitespace(json.charAt(index))
                    || delimiters.indexOf(json.charAt(index)) >= 0;
        }
    }
}
