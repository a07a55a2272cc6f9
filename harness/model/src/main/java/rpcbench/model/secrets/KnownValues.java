package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Values to look for in a text: whole, in base64, or cut off where a message was shortened. Thread-safe. */
final class KnownValues {
    /** A shorter value would match ordinary words and figures, so it is removed only where it is named. */
    static final int SHORTEST = 6;

    private static final int SHORTEST_PART = 8;

    /** No message is shortened to less than this without "..." after it. */
    private static final int SHORTEST_CUT_LINE = 100;

    /** A login that is repeated adds values without end. */
    private static final int MAX_SPELLINGS = 20_000;

    private final Map<String, String> namesBySpelling = new LinkedHashMap<>();

    synchronized void add(String name, String value) {
        if (value.length() < SHORTEST) {
            return;
        }
        addSpelling(name, value);
        addSpelling(name, Unescaped.of(value));
        byte[] bytes = value.getBytes(UTF_8);
        addSpelling(name, Base64.getEncoder().withoutPadding().encodeToString(bytes));
        // Within a longer text, such as user:password, its base64 depends on where it starts in a group of three bytes.
        for (int skipped = 0; skipped < 3 && bytes.length - skipped >= SHORTEST; skipped++) {
            byte[] groups = new byte[(bytes.length - skipped) / 3 * 3];
            System.arraycopy(bytes, skipped, groups, 0, groups.length);
            addSpelling(name, Base64.getEncoder().encodeToString(groups));
        }
    }

    synchronized boolean isEmpty() {
        return namesBySpelling.isEmpty();
    }

    synchronized List<Span> find(String source) {
        String text = withPlusForSpace(source);
        List<Span> found = new ArrayList<>();
        namesBySpelling.forEach((value, name) -> {
            String start = value.substring(0, Math.min(value.length(), SHORTEST_PART));
            for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
                int length = start.length();
                while (length < value.length()
                        && at + length < text.length()
                        && text.charAt(at + length) == value.charAt(length)) {
                    length++;
                }
                if (length == value.length() ? !isWithinNumber(text, at, value) : isCutAt(text, at + length)) {
                    found.add(new Span(name, at, at + length));
                }
            }
        });
        return found;
    }

    private void addSpelling(String name, String spelling) {
        if (spelling.length() >= SHORTEST) {
            namesBySpelling.putIfAbsent(withPlusForSpace(spelling), name);
        }
        if (namesBySpelling.size() > MAX_SPELLINGS) {
            // The earliest values come from the plan and stay in use, so the oldest of the later half goes.
            namesBySpelling.remove(List.copyOf(namesBySpelling.keySet()).get(MAX_SPELLINGS / 2));
        }
    }

    /** A form writes a space as a plus. */
    private static String withPlusForSpace(String text) {
        return text.replace(' ', '+');
    }

    private static boolean isWithinNumber(String text, int at, String value) {
        int end = at + value.length();
        return CredentialNames.isFigure(value)
                && ((at > 0 && Character.isDigit(text.charAt(at - 1)))
                        || (end < text.length() && Character.isDigit(text.charAt(end))));
    }

    private static boolean isCutAt(String text, int end) {
        return text.startsWith("...", end)
                || text.startsWith("\u2026", end)
                || ((end == text.length() || text.charAt(end) == '\n')
                        && end - text.lastIndexOf('\n', end - 1) > SHORTEST_CUT_LINE);
    }
}
