package rpcbench.model.secrets;

import java.util.ArrayList;
import java.util.List;

/** One word of a shell command without its quotes, which knows where each of its characters stands in the command. */
final class ShellWord {
    private final StringBuilder text = new StringBuilder();
    private final List<Letter> letters = new ArrayList<>();

    /**
     * Where a character was written.
     *
     * @param quote the quote that is open there; empty if none is
     * @param expands whether the shell starts an expansion at it
     */
    private record Letter(int start, int end, String quote, boolean expands) {}

    /** An operator or a line's end leaves an empty word, so that no flag seems to take the next command as its value. */
    static List<ShellWord> split(String command) {
        List<ShellWord> words = new ArrayList<>();
        ShellWord word = new ShellWord();
        String quote = "";
        int at = 0;
        while (at < command.length()) {
            char letter = command.charAt(at);
            char next = at + 1 < command.length() ? command.charAt(at + 1) : ' ';
            int end = at + 1;
            if (letter == '\\' && end < command.length() && escapes(quote, next)) {
                end++;
                if (next != '\n') {
                    word.add(next, new Letter(at, end, quote, false));
                }
            } else if (quote.isEmpty() ? letter == '\'' || letter == '"' : letter == quote.charAt(0)) {
                quote = quote.isEmpty() ? String.valueOf(letter) : "";
            } else if (quote.isEmpty() && " \t\n;&|<>()".indexOf(letter) >= 0) {
                if (!word.letters.isEmpty()) {
                    words.add(word);
                    word = new ShellWord();
                }
                if (letter != ' ' && letter != '\t') {
                    words.add(new ShellWord());
                }
            } else {
                boolean expands = letter == '`'
                        || (letter == '$' && (Character.isLetterOrDigit(next) || "_{($!#?@*".indexOf(next) >= 0));
                word.add(letter, new Letter(at, end, quote, expands && !quote.equals("'")));
            }
            at = end;
        }
        words.add(word);
        return words;
    }

    String text() {
        return text.toString();
    }

    /** Where the text that is written out ends, at an expansion or a plan's placeholder. */
    int endOfLiteral(int from, int until) {
        int end = from;
        while (end < until && !letters.get(end).expands() && text.indexOf("{{", end) != end) {
            end++;
        }
        return end;
    }

    /** Puts a variable in place of a part of this word, quoted so that its value stays within the word. */
    void replace(StringBuilder command, Span part, String reference) {
        Letter first = letters.get(part.start());
        Letter last = letters.get(part.end() - 1);
        if (first.quote().equals("\"") && last.quote().equals("\"")) {
            command.replace(first.start(), last.end(), reference);
            return;
        }
        boolean opensHere = !first.quote().isEmpty()
                && command.charAt(first.start() - 1) == first.quote().charAt(0);
        boolean closesHere = !last.quote().isEmpty() && command.indexOf(last.quote(), last.end()) == last.end();
        command.replace(
                first.start() - (opensHere ? 1 : 0),
                last.end() + (closesHere ? 1 : 0),
                (opensHere ? "" : first.quote()) + '"' + reference + '"' + (closesHere ? "" : last.quote()));
    }

    private void add(char letter, Letter place) {
        text.append(letter);
        letters.add(place);
    }

    private static boolean escapes(String quote, char next) {
        return quote.isEmpty() || (quote.equals("\"") && "$`\"\\\n".indexOf(next) >= 0);
    }
}
