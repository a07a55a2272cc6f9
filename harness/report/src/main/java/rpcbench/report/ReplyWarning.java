package rpcbench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.Measurement;
import rpcbench.core.Units;
import rpcbench.model.ReportedFailures;

/**
 * Says that replies which counted as ok told of a failure themselves, or differ from what was recorded.
 *
 * @param leads whether that is so common that the figures are not those of the work that was meant
 */
public record ReplyWarning(String text, boolean leads) {
    public static final String ADVICE = "To count such replies as failed, give --expect; to see one, use --once.";

    /** A few differences are normal, since the service's data has changed since the recording. */
    private static final double MOST_CHANGED = 0.1;

    /** Empty if there is nothing to say of this many ok requests. */
    public static Optional<ReplyWarning> of(@Nullable ReportedFailures reported, long ok) {
        if (reported == null) {
            return Optional.empty();
        }
        boolean differs = reported.changed() > MOST_CHANGED * reported.compared();
        List<String> parts = new ArrayList<>();
        if (reported.failed() > 0) {
            parts.add("%s of the %s replies that count as ok say in %s that the call failed"
                    .formatted(Units.count(reported.failed()), Units.count(ok), reported.pointer()));
        }
        if (differs) {
            parts.add("%s of %s replies differ in %s from what was recorded"
                    .formatted(Units.count(reported.changed()), Units.count(reported.compared()), reported.pointer()));
        }
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new ReplyWarning(String.join(", and ", parts) + ".", differs || 2 * reported.failed() >= ok));
    }

    public static Optional<ReplyWarning> of(Measurement result) {
        return of(result.answers().reported(), result.requests().ok());
    }

    /** One for each cell that has any, which it names if there are several. */
    static List<ReplyWarning> of(Analysis analysis) {
        return analysis.cells().stream()
                .flatMap(cell -> of(cell.total())
                        .map(own -> new ReplyWarning(
                                (analysis.cells().size() > 1 ? cell.label() + ": " : "") + own.text(), own.leads()))
                        .stream())
                .toList();
    }

    /** What a report opens with, if any warning leads. */
    static Optional<Headline> headline(List<ReplyWarning> warnings) {
        List<String> leading = warnings.stream()
                .filter(ReplyWarning::leads)
                .map(ReplyWarning::text)
                .toList();
        return leading.isEmpty()
                ? Optional.empty()
                : Optional.of(new Headline(
                        "Did the service do the work?",
                        leading.get(0),
                        Stream.concat(
                                        leading.stream().skip(1),
                                        Stream.of("The figures below include these replies.", ADVICE))
                                .toList()));
    }
}
