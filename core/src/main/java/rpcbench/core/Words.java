package rpcbench.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The fixed vocabulary of plans and flags: how its words are spelled, and what to suggest for a wrong one. */
public final class Words {
    private Words() {}

    /** {@code THREAD_POOL} is spelled {@code thread-pool}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String normalize(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT).replaceAll("[_\\s]+", "-");
    }

    public static <E extends Enum<E>> E parse(Class<E> type, String typed) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> words = constants.stream().map(Words::of).toList();
        return constants.get(words.indexOf(choose(typed, words)));
    }

    /** Returns the known word that was typed, or refuses with the nearest one. */
    public static String choose(String typed, Collection<String> known) {
        String word = normalize(typed);
        if (known.contains(word)) {
            return word;
        }
        throw new BadInputException(unknown(typed, known));
    }

    public static String unknown(String typed, Collection<String> known) {
        String word = normalize(typed);
        String nearest = known.stream()
                .min(Comparator.comparing((String each) -> distance(word, each))
                        .thenComparing(each -> distance(sorted(word), sorted(each))))
                .orElse("");
        return "%s is unknown; did you mean \"%s\"? Allowed: %s"
                .formatted(quote(typed), nearest, String.join(", ", known));
    }

    /** Quotes a user's text for a message, cut to a length that a terminal can show. */
    public static String quote(String typed) {
        String line = typed.replaceAll("\\p{Cntrl}", " ");
        return '"' + (line.length() > 80 ? line.substring(0, 80) + "..." : line) + '"';
    }

    private static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a, b);
    }

    private static String sorted(String word) {
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        return new String(letters);
    }
}
