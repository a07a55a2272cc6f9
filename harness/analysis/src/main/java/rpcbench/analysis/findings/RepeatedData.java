package rpcbench.analysis.findings;

import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.model.DataPosition;
import rpcbench.model.LoadResult;

/** Says when a run has passed the end of a data file, so that the service got the same requests again. */
final class RepeatedData {
    private RepeatedData() {}

    static Stream<Finding> find(Evidence cell) {
        return cell.traffic().details().stream()
                .map(LoadResult.Detail::position)
                .filter(Objects::nonNull)
                .max(Comparator.comparingLong(DataPosition::next))
                .filter(position -> !position.repeated().isEmpty())
                .map(
                        position -> FindingId.DATA_REPEATED.found(
                                String.join("; ", position.repeated()),
                                "a repeated request may hit a cache, or be refused as a duplicate; if that matters, use a longer file"))
                .stream();
    }
}
