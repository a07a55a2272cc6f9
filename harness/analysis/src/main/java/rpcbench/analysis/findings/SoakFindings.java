package rpcbench.analysis.findings;

import static rpcbench.analysis.findings.Findings.when;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.evidence.Evidence;
import rpcbench.analysis.studies.SoakTrend;
import rpcbench.core.Units;

/** What a soak shows to be wrong. */
final class SoakFindings {
    private SoakFindings() {}

    static Stream<Finding> growth(Evidence cell) {
        List<SoakTrend> worsening =
                SoakTrend.of(cell).stream().filter(SoakTrend::worsening).toList();
        return when(
                !worsening.isEmpty(),
                () -> FindingId.GROWTH.found(
                        worsening.stream()
                                .map(trend -> "%s went steadily from %s to %s %s"
                                        .formatted(
                                                trend.figure(),
                                                Units.figure(trend.start()),
                                                Units.figure(trend.end()),
                                                trend.unit())
                                        .strip())
                                .collect(Collectors.joining("; ")),
                        "look for what each call leaves behind; a longer soak shows whether it levels off"));
    }
}
