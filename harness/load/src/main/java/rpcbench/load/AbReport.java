package rpcbench.load;

import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.wire.FailureKind;
import rpcbench.wire.control.PeerException;

/**
 * The summary that ab printed for a run against a consumer.
 *
 * @param complete requests that ended in any way once connected, failed ones included
 * @param firstLength the body length of the first of them, which ab compares all others with
 * @param otherLength how many differed from that
 * @param neverComplete requests that failed to connect, or met a socket error before any reply
 */
record AbReport(
        double seconds,
        long complete,
        long non2xx,
        long firstLength,
        long otherLength,
        long neverComplete,
        long keptAlive,
        long bytes) {
    private static final int LENGTH_OF_TRUE = 4;

    static AbReport parse(String output) {
        double complete = number(output, "Complete requests:", -1);
        double rate = number(output, "Requests per second:", 0);
        double printedSeconds = number(output, "Time taken for tests:", -1);
        if (complete < 0 || printedSeconds < 0) {
            throw new PeerException("ab printed no result");
        }
        return new AbReport(
                // Of the two rounded figures, the rate has the more digits in a short, fast run.
                rate * 100 > printedSeconds * 1000 ? complete / rate : printedSeconds,
                (long) complete,
                (long) number(output, "Non-2xx responses:", 0),
                (long) number(output, "Document Length:", 0),
                (long) number(output, ", Length:", 0),
                (long) (number(output, "(Connect:", 0)
                        + Math.max(0, number(output, "Exceptions:", 0) - number(output, "Receive:", 0))),
                (long) number(output, "Keep-Alive requests:", 0),
                (long) number(output, "Total transferred:", 0));
    }

    /**
     * "Failed requests" will not do: it leaves out non-2xx replies, and if the first reply was a failure it holds the
     * good ones. Only a success has the body {@code true}, and a connection closed with no reply has none.
     */
    long ok() {
        long twoHundredOrEmpty = complete - non2xx;
        if (firstLength == LENGTH_OF_TRUE) {
            return Math.min(twoHundredOrEmpty, complete - otherLength);
        }
        return Math.max(0, Math.min(twoHundredOrEmpty, firstLength == 0 ? otherLength - non2xx : otherLength));
    }

    Map<FailureKind, Long> errors() {
        Map<FailureKind, Long> errors = new EnumMap<>(
                Map.of(FailureKind.STATUS, non2xx, FailureKind.RESET, complete - ok() - non2xx + neverComplete));
        errors.values().removeIf(count -> count <= 0);
        return errors;
    }

    private static double number(String output, String label, double absent) {
        Matcher line = Pattern.compile(Pattern.quote(label) + "\\s*([\\d.]+)").matcher(output);
        return line.find() ? Double.parseDouble(line.group(1)) : absent;
    }
}
