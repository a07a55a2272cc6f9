package rpcbench.analysis.tune;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import rpcbench.analysis.versus.AnswerDiff;
import rpcbench.core.Json;

/**
 * Makes each word of a plain-text answer a field. Two builds may word a page differently, so a gate compares only its size.
 * One build under two settings may not.
 */
public final class TextAnswers {
    /** The last field holds all the rest. */
    private static final int MOST_FIELDS = 200;

    private TextAnswers() {}

    /** An answer in JSON stays as it is. */
    public static AnswerDiff.Answer withFields(AnswerDiff.Answer answer) {
        if (!AnswerDiff.parse(answer.body()).isMissingNode()) {
            return answer;
        }
        String[] words = answer.body().strip().split("\\s+", MOST_FIELDS);
        Map<String, Object> fields = new LinkedHashMap<>();
        IntStream.range(0, words.length).forEach(index -> fields.put("word-" + (index + 1), words[index]));
        fields.put("words", words.length);
        return new AnswerDiff.Answer(
                answer.method(), answer.request(), answer.status(), Json.MAPPER.writeValueAsString(fields));
    }
}
