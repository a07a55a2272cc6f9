package rpcbench.report;

import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.analysis.Measurement;

/** What a reader must know about some kinds of call. */
public final class CallNotes {
    public static final String GENERIC =
            "Generic calls cost the provider more than typed ones, since it builds each argument from a map and turns the result back into one.";

    private CallNotes() {}

    /** Only a oneway call succeeds with no bytes of reply. */
    public static Optional<String> oneway(Measurement result) {
        return Stream.concat(
                        Stream.of(result),
                        Stream.ofNullable(result.methods()).flatMap(methods -> methods.values().stream()))
                .filter(each -> each.throughput() > 0
                        && each.bytesPerSecond() == 0
                        && each.statuses() == null
                        && each.unknown().isEmpty()
                        && result.statuses() == null
                        && result.addresses() != null)
                .findAny()
                .map(
                        any ->
                                "A oneway call has no reply: it counts as ok once it is sent, so its rate and latency are the sender's, not the server's.");
    }
}
