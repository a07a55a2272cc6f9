package rpcbench.load.saved;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import rpcbench.core.FailureKind;
import rpcbench.process.control.PeerException;

/**
 * How the requests of one ab run ended, for a run that rpcbench starts and for a saved one alike.
 *
 * <p>ab's "Failed requests" cannot be used as it is. It leaves out non-2xx replies, and it includes every reply whose
 * length differs from the first one's, even if the first one was the failure.
 */
public final class AbSummary {
    private static final long LENGTH_OF_TRUE = 4;

    private final ToolOutput text;
    private final boolean fromConsumer;

    private AbSummary(ToolOutput text, boolean fromConsumer) {
        this.text = text;
        this.fromConsumer = fromConsumer;
    }

    /** Reads what ab printed for a run against a consumer. */
    public static AbSummary ofConsumer(String output) {
        return ToolOutput.split("ab", output).stream()
                .filter(text -> text.has(OutputLine.AB_COMPLETE) && text.has(OutputLine.AB_SECONDS))
                .map(text -> new AbSummary(text, true))
                .findFirst()
                .orElseThrow(() -> new PeerException("ab printed no result"));
    }

    /** A saved run is known to be a consumer's if it has a consumer's route and the length of its answer. */
    static AbSummary ofSaved(ToolOutput text) {
        return new AbSummary(
                text,
                text.text(OutputLine.AB_PATH, 1).orElse("").startsWith("/consumer/stressTest/")
                        && text.has(OutputLine.AB_COMPLETE)
                        && text.count(OutputLine.AB_LENGTH, 1).equals(Optional.of(LENGTH_OF_TRUE)));
    }

    /** Requests that ended in any way after they had a connection, failed ones included. */
    public long complete() {
        return text.count(OutputLine.AB_COMPLETE, 1).orElse(Long.MAX_VALUE);
    }

    public long ok() {
        return complete() - completeButFailed();
    }

    /** Both the time and the rate are rounded. In a short, fast run the rate has more digits. */
    public double seconds() {
        double printed = text.figure(OutputLine.AB_SECONDS, 1).orElseThrow();
        double rate = text.figure(OutputLine.AB_RATE, 1).orElse(0.0);
        return rate * 100 > printed * 1000 ? complete() / rate : printed;
    }

    public long keptAlive() {
        return count(OutputLine.AB_KEPT_ALIVE, 1);
    }

    public long bytes() {
        return count(OutputLine.AB_BYTES, 1);
    }

    public Map<FailureKind, Long> errors() {
        // After an exception that is no receive error, ab starts the request again and does not count it as complete.
        long restarted = Math.max(0, count(OutputLine.AB_CAUSES, 4) - receiveErrors());
        Map<FailureKind, Long> errors = new EnumMap<>(Map.of(
                FailureKind.STATUS, non2xx(),
                FailureKind.REFUSED, count(OutputLine.AB_CAUSES, 1),
                FailureKind.RESET, cutOff() + restarted,
                FailureKind.BAD_REPLY, unexplained()));
        errors.values().removeIf(count -> count <= 0);
        return errors;
    }

    long completeButFailed() {
        return non2xx() + cutOff() + unexplained();
    }

    long otherLength() {
        return count(OutputLine.AB_CAUSES, 3);
    }

    /** Failures in a text from which the line of causes was removed. */
    long unexplained() {
        return text.has(OutputLine.AB_CAUSES)
                ? 0
                : Math.max(0, Math.min(count(OutputLine.AB_FAILED, 1), complete()) - non2xx());
    }

    /**
     * Complete requests whose connection closed before the reply. A consumer's only good reply is {@code true}, so there
     * the lengths show a silent close too, which ab otherwise takes for an empty reply.
     */
    private long cutOff() {
        long rest = Math.max(0, complete() - non2xx());
        if (!fromConsumer) {
            return Math.min(receiveErrors(), rest);
        }
        long firstLength = count(OutputLine.AB_LENGTH, 1);
        long good = firstLength == LENGTH_OF_TRUE
                ? complete() - otherLength()
                : firstLength == 0 ? otherLength() - non2xx() : otherLength();
        return rest - Math.max(0, Math.min(rest, good));
    }

    private long non2xx() {
        return count(OutputLine.AB_NON_2XX, 1);
    }

    private long receiveErrors() {
        return count(OutputLine.AB_CAUSES, 2);
    }

    private long count(OutputLine line, int group) {
        return text.count(line, group).orElse(0L);
    }
}
