package rpcbench.model.secrets;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a table, to look for as whole words in a text. There may be millions, so only their hashes are kept, and
 * those are worked out when a text is first searched. Thread-safe.
 */
final class KnownCells {
    /** A longer cell is known by its start, and is taken to run to the end of its word. */
    private static final int LONGEST = 256;

    private final Supplier<Stream<String>> cells;
    private final BitSet lengths = new BitSet();
    private long @Nullable [] sortedHashes;

    KnownCells(Supplier<Stream<String>> cells) {
        this.cells = cells;
    }

    synchronized List<Span> find(String text) {
        long[] hashes = hashes();
        List<Span> found = new ArrayList<>();
        for (int start = 0; start < text.length(); start++) {
            int limit = isWithinWord(text, start) ? start : Math.min(text.length(), start + lengths.length());
            long hash = 0;
            for (int end = start + 1; end <= limit; end++) {
                hash = extend(hash, text.charAt(end - 1));
                boolean isLong = end - start == LONGEST;
                if (lengths.get(end - start)
                        && (isLong || !isWithinWord(text, end))
                        && Arrays.binarySearch(hashes, hash) >= 0) {
                    found.add(new Span("cell", start, isLong ? endOfValue(text, end) : end));
                }
            }
        }
        return found;
    }

    private long[] hashes() {
        if (sortedHashes == null) {
            // A stream that sorts would hold each hash twice.
            long[] hashes = new long[(int) longCells().count()];
            Iterator<String> each = longCells().iterator();
            Arrays.setAll(hashes, position -> index(each.next()));
            Arrays.sort(hashes);
            sortedHashes = hashes;
        }
        return sortedHashes;
    }

    private Stream<String> longCells() {
        return cells.get().map(String::strip).filter(cell -> cell.length() >= KnownValues.SHORTEST);
    }

    private long index(String cell) {
        int length = Math.min(cell.length(), LONGEST);
        lengths.set(length);
        long hash = 0;
        for (int at = 0; at < length; at++) {
            hash = extend(hash, cell.charAt(at));
        }
        return hash;
    }

    private static long extend(long hash, char letter) {
        return Long.rotateLeft((hash + (letter == ' ' ? '+' : letter) + 1) * 0x9e3779b97f4a7c15L, 29);
    }

    private static boolean isWithinWord(String text, int at) {
        return at > 0 && at < text.length() && isWordLetter(text.charAt(at - 1)) && isWordLetter(text.charAt(at));
    }

    /** Only ASCII, since Chinese puts no spaces between words. */
    private static boolean isWordLetter(char letter) {
        return letter < 0x80 && Character.isLetterOrDigit(letter);
    }

    private static int endOfValue(String text, int from) {
        int end = from;
        while (end < text.length() && " \n\"'".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        return end;
    }
}
