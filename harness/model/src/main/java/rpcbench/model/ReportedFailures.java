package rpcbench.model;

/**
 * What the replies that counted as ok said of themselves, in a result code or a success flag.
 *
 * @param pointer where the first of them had it
 * @param failed how many said that they had failed
 * @param compared how many were to calls whose outcome had been recorded
 * @param changed how many of those had another outcome now
 */
public record ReportedFailures(String pointer, long failed, long compared, long changed) {
    public ReportedFailures plus(ReportedFailures other) {
        return new ReportedFailures(pointer, failed + other.failed, compared + other.compared, changed + other.changed);
    }
}
