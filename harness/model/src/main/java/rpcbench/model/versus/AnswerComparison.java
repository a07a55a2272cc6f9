package rpcbench.model.versus;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rpcbench.core.Words;
import rpcbench.model.Extras;
import rpcbench.model.Run;
import rpcbench.model.TrialRecord;

/**
 * What the two builds answered to the same requests. It holds no value from a reply, since replies hold users' data.
 *
 * @param requests how many were answered often enough to compare
 * @param provisional whether values changed that may only belong to one process, such as its start time; a fresh start will tell
 */
public record AnswerComparison(int requests, List<Difference> differences, boolean provisional) {
    public static final Extras.Field<AnswerComparison> FIELD = new Extras.Field<>("answers", AnswerComparison.class);

    /** How the new build's answer differs. */
    public enum Change {
        MISSING,
        EMPTIED,
        CHANGED,
        /** The HTTP status of the reply. */
        STATUS,
        /** Of a whole reply that has no fields. */
        SIZE;

        @JsonValue
        @Override
        public String toString() {
            return Words.of(this);
        }
    }

    /**
     * One field that differs.
     *
     * @param field a JSON pointer; empty for the whole reply
     */
    public record Difference(String method, String field, Change change) {
        public String describe() {
            String what = switch (change) {
                case STATUS -> "the status has changed";
                case SIZE -> "the reply has another size or kind of content";
                default ->
                    (field.isEmpty() ? "the reply" : field) + (change == Change.CHANGED ? " has " : " is ") + change;
            };
            return method.isEmpty() ? what : what + " in " + method;
        }
    }

    /** The latest of a run. */
    public static Optional<AnswerComparison> of(Run run) {
        return run.checkTrials().stream()
                .sorted(Comparator.comparingInt(TrialRecord::round))
                .flatMap(trial -> trial.extras().get(FIELD).stream())
                .reduce((earlier, later) -> later);
    }
}
