package rpcbench.report;

import java.util.List;
import java.util.Map;

/**
 * One answer at the top of a report.
 *
 * @param statement the answer itself, in one sentence
 * @param details sentences that support it
 * @param tables what is best read beside it
 * @param snippets settings to paste, by what they are for
 */
public record Headline(
        String question, String statement, List<String> details, List<Table> tables, Map<String, String> snippets) {
    /** Empty details are left out. */
    public Headline {
        details = details.stream().filter(detail -> !detail.isEmpty()).toList();
    }

    public Headline(String question, String statement, List<String> details) {
        this(question, statement, details, List.of(), Map.of());
    }

    /** The question and its answer as one paragraph. */
    String paragraph() {
        return (question + " " + statement + " " + String.join(" ", details)).strip();
    }
}
