package rpcbench.model.secrets;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Where a secret stands in a text, and what it is called. */
record Span(String name, int start, int end) {
    String in(String text) {
        return text.substring(start, end);
    }

    /** In order of position. Spans that overlap become one, with the name of the first. */
    static List<Span> merged(List<Span> spans) {
        List<Span> merged = new ArrayList<>();
        for (Span next :
                spans.stream().sorted(Comparator.comparingInt(Span::start)).toList()) {
            int last = merged.size() - 1;
            if (last >= 0 && next.start < merged.get(last).end) {
                Span before = merged.get(last);
                merged.set(last, new Span(before.name, before.start, Math.max(before.end, next.end)));
            } else {
                merged.add(next);
            }
        }
        return merged;
    }

    static String replace(String text, List<Span> spans, Function<Span, String> replacement) {
        StringBuilder changed = new StringBuilder();
        int from = 0;
        for (Span span : merged(spans)) {
            changed.append(text, from, span.start).append(replacement.apply(span));
            from = span.end;
        }
        return from == 0 ? text : changed.append(text, from, text.length()).toString();
    }
}
